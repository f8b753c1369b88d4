package io.iotdbwal.cli;

import io.iotdbwal.io.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Small text files as editors and shells save them. */
final class SavedText {
  private static final int MAX_BYTES = 1 << 20;
  private static final String BLANKS = "[\\s\\h\\u200b\\ufeff]+";
  private static final Pattern MARGINS = Pattern.compile("\\A" + BLANKS + "|" + BLANKS + "\\z");

  private SavedText() {}

  static String read(Path file) throws IOException {
    return decode(file, bytes(file));
  }

  static byte[] bytes(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new Refusal(Text.quote(file) + " is a folder, not a file of settings");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new Refusal(Text.quote(file) + " is too large to be a file of settings");
      }
      return bytes;
    }
  }

  static String decode(Path file, byte[] bytes) {
    String text = new String(bytes, charsetOf(bytes));
    if (text.indexOf(0) >= 0) {
      throw new Refusal(Text.quote(file) + " is not text. Save it as UTF-8");
    }
    // Files that were joined have a byte order mark in the middle.
    return text.replaceAll("(?m)^\\ufeff+|\\x1a\\z", "");
  }

  /** Also takes off the no-break spaces that come with text copied from a web page. */
  static String strip(String text) {
    return MARGINS.matcher(text).replaceAll("");
  }

  private static Charset charsetOf(byte[] bytes) {
    if (bytes.length >= 2) {
      int first = bytes[0] & 0xff;
      int second = bytes[1] & 0xff;
      if ((first == 0xff && second == 0xfe) || (first != 0 && second == 0)) {
        return StandardCharsets.UTF_16LE;
      }
      if ((first == 0xfe && second == 0xff) || (first == 0 && second != 0)) {
        return StandardCharsets.UTF_16BE;
      }
    }
    try {
      StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
      return StandardCharsets.UTF_8;
    } catch (CharacterCodingException e) {
      return StandardCharsets.ISO_8859_1; // What Java, and so Connect, takes properties to be in.
    }
  }
}
