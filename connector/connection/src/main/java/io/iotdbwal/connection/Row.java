package io.iotdbwal.connection;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of an answer. It is valid only during the call that it is given to. */
public interface Row {
  /** The columns, without the tree model's Time. All rows of an answer give the same list. */
  List<String> names();

  /** The row's time, in an answer of the tree model that has times. */
  long time();

  /**
   * The exact value of a column, counted as in {@link #names}: a Boolean, Integer, Long, Float or
   * Double, or the bytes of a TEXT, STRING or BLOB. A DATE is the Integer yyyymmdd.
   */
  @Nullable Object value(int column);

  /**
   * A column's value as text.
   *
   * @throws ConnectionException if the answer has no such column
   */
  default @Nullable String text(String name) {
    int column = names().indexOf(name);
    if (column < 0) {
      throw new ConnectionException(
          ConnectionException.Kind.QUERY_FAILED,
          "IoTDB's answer has no column %s, only %s. This release of IoTDB may not be supported"
              .formatted(name, String.join(", ", names())));
    }
    Object value = value(column);
    if (value instanceof byte[] bytes) {
      return new String(bytes, StandardCharsets.UTF_8);
    }
    return value == null ? null : value.toString();
  }
}
