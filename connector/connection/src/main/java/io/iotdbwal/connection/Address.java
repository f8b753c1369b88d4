package io.iotdbwal.connection;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A DataNode's client port. */
public record Address(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("(?:([\\w.-]+)|\\[([\\p{XDigit}:.]+)]):([1-9]\\d{0,4})");

  /**
   * Parses {@code host:port}, with an IPv6 address in brackets.
   *
   * @throws IllegalArgumentException if the text has another form
   */
  public static Address parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
      throw new IllegalArgumentException(
          "Each address must be host:port, such as localhost:6667 or [::1]:6667");
    }
    String host = parts.group(1) == null ? parts.group(2) : parts.group(1);
    return new Address(host, Integer.parseInt(parts.group(3)));
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
