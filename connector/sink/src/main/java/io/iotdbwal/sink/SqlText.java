package io.iotdbwal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Ways to store text that may have a NUL, which PostgreSQL refuses. */
final class SqlText {
  private SqlText() {}

  /** For people to read: a NUL becomes U+FFFD. */
  static String readable(String text) {
    return text.replace('\0', '\uFFFD');
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  /** For the sink to read again with {@link #unescape}. */
  static String escape(String text) {
    return text.replace("\\", "\\\\").replace("\0", "\\000");
  }

  static String unescape(String text) {
    return text.translateEscapes();
  }
}
