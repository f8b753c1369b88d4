package io.iotdbwal.connect.record;

import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import java.time.DateTimeException;
import java.time.LocalDate;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** IoTDB's values as Connect's. */
final class Cells {
  private static final long DAY_MILLIS = 86_400_000;
  private static final Schema OPTIONAL_DATE = Date.builder().optional().build();

  private Cells() {}

  static Schema schema(DataType type) {
    return switch (type) {
      case BOOLEAN -> Schema.OPTIONAL_BOOLEAN_SCHEMA;
      case INT32 -> Schema.OPTIONAL_INT32_SCHEMA;
      case INT64, TIMESTAMP -> Schema.OPTIONAL_INT64_SCHEMA;
      case FLOAT -> Schema.OPTIONAL_FLOAT32_SCHEMA;
      case DOUBLE -> Schema.OPTIONAL_FLOAT64_SCHEMA;
      case TEXT, STRING -> Schema.OPTIONAL_STRING_SCHEMA;
      case BLOB, OBJECT -> Schema.OPTIONAL_BYTES_SCHEMA;
      case DATE -> OPTIONAL_DATE;
    };
  }

  /** The cell's value for {@link #schema}. */
  @SuppressWarnings("JavaUtilDate") // Connect requires this class.
  static @Nullable Object value(Insert insert, int row, int column) throws UnfitException {
    Object value = insert.value(row, column);
    if (value instanceof Integer day && insert.columns().get(column).type() == DataType.DATE) {
      try {
        LocalDate date = LocalDate.of(day / 10_000, day / 100 % 100, day % 100);
        return new java.util.Date(date.toEpochDay() * DAY_MILLIS);
      } catch (DateTimeException e) {
        throw UnfitException.corrupt(column, "holds " + day + ", which is no date");
      }
    }
    return value;
  }

  /** The column whose cell takes the most bytes. */
  static int largest(Insert insert, int row) {
    int largest = 0;
    for (int column = 1; column < insert.columns().size(); column++) {
      if (insert.length(row, column) > insert.length(row, largest)) {
        largest = column;
      }
    }
    return largest;
  }
}
