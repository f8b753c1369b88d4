package io.iotdbwal.connect.record;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Legal Avro names that are distinct for distinct columns, whatever other columns there are. */
final class AvroNames {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final Pattern ESCAPE = Pattern.compile("_u[0-9A-F]{4}");

  /** Stands for the empty name. No other name gives an escaped underscore and nothing else. */
  private static final String EMPTY = "_u005F";

  private AvroNames() {}

  static String escape(String name) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      boolean legal =
          c == '_'
              ? !ESCAPE.matcher(name).region(i, name.length()).lookingAt()
              : c < 0x80 && (Character.isLetter(c) || (i > 0 && Character.isDigit(c)));
      if (legal) {
        escaped.append(c);
      } else {
        escaped.append("_u").append(HEX.toHexDigits(c));
      }
    }
    return name.isEmpty() ? EMPTY : escaped.toString();
  }
}
