package io.iotdbwal.io;

import java.util.Collection;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Collectors;

/** Keeps users' text from passing for anything else in a log line. */
public final class Text {
  private Text() {}

  /** The value as a JSON string, which is one line whatever the value holds. */
  public static String quote(Object value) {
    String text = value.toString();
    StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        quoted.append('\\').append(c);
      } else if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029) {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('"').toString();
  }

  /** Each value as a JSON string, with commas between them. */
  public static String quote(Collection<?> values) {
    return values.stream().map(Text::quote).collect(Collectors.joining(", "));
  }

  /** A constant's name in records and logs. */
  public static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** An exception in the form that gap events carry. */
  public static String describe(Throwable error) {
    return error.getClass().getSimpleName() + ": " + error.getMessage();
  }
}
