package io.iotdbwal.connect.record;

import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Reads the cells of an insert as Connect's values. */
final class CellReader {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  private CellReader() {}

  @SuppressWarnings("JavaUtilDate") // Connect requires this class.
  static @Nullable Object read(Insert insert, int row, int column) throws InvalidCellException {
    Object value = insert.value(row, column);
    if (value instanceof Integer day && insert.columns().get(column).type() == DataType.DATE) {
      try {
        LocalDate date = LocalDate.of(day / 10_000, day / 100 % 100, day % 100);
        return new java.util.Date(date.toEpochDay() * DAY_MILLIS);
      } catch (DateTimeException e) {
        throw new InvalidCellException(column, "holds " + day + ", which is no date");
      }
    }
    return value;
  }
}
