package io.iotdbwal.cli;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;

/** The text of a settings file: the connector's or IoTDB's. */
final class SettingsText {
  private static final int MAX_BYTES = 1 << 20;

  /** ICU gives up to this much to an encoding for which it has no evidence, or evidence against. */
  private static final int WEAK_CONFIDENCE = 25;

  /** Byte order marks, which joined files have on later lines too, and the Ctrl-Z of DOS. */
  private static final Pattern FILE_MARKS = Pattern.compile("(?m)^\\ufeff+|\\x1a\\z");

  private static final String BLANKS = "[\\s\\h\\u200b\\ufeff]+";
  private static final Pattern MARGINS = Pattern.compile("\\A" + BLANKS + "|" + BLANKS + "\\z");

  private SettingsText() {}

  /** Reads the file once, since it may be a pipe. */
  static byte[] bytes(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new SetupException(Text.quote(file) + " is a folder, not a file of settings");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new SetupException(Text.quote(file) + " is too large to be a file of settings");
      }
      return bytes;
    }
  }

  /**
   * Decodes Unicode, or else ISO-8859-1, which is the default of properties files. ICU's other
   * candidates are left out: it ranks them by language, and so takes a UTF-8 file with English
   * comments and one umlaut for something else.
   */
  static String decode(Path file, byte[] bytes) throws IOException {
    String charset =
        Arrays.stream(new CharsetDetector().setText(bytes).detectAll())
            .filter(match -> match.getConfidence() > WEAK_CONFIDENCE)
            .map(CharsetMatch::getName)
            .filter(name -> name.startsWith("UTF-"))
            .findFirst()
            .orElse("ISO-8859-1");
    String text = new String(bytes, charset);
    if (text.indexOf(0) >= 0) {
      throw new SetupException(Text.quote(file) + " is not text", "Save it as UTF-8");
    }
    return FILE_MARKS.matcher(text).replaceAll("");
  }

  /** Trims a key or value, also of the no-break spaces that text copied from a web page has. */
  static String strip(String text) {
    return MARGINS.matcher(text).replaceAll("");
  }
}
