package io.iotdbwal.connection;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the cells of IoTDB's own listings, and fails on one that is not understood. */
final class Rows {
  private Rows() {}

  static String text(Row row, String column) {
    String text = row.text(column);
    if (text == null) {
      throw unexpected(column, null);
    }
    return text;
  }

  static <T> T parse(Row row, String column, Function<String, T> parser) {
    String text = text(row, column);
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw unexpected(column, text);
    }
  }

  static ConnectionException unexpected(String what, @Nullable String text) {
    return new ConnectionException(
        ConnectionException.Kind.QUERY_FAILED,
        "IoTDB gives %s for %s. This release of IoTDB may not be supported"
            .formatted(text == null ? "nothing" : text, what));
  }
}
