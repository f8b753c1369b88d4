package io.iotdbwal.connect.record;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Reads the cells of an insert as Connect's values. */
final class CellReader {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final char REPLACEMENT = 0xFFFD;

  private final boolean keepsTextBytes;

  /** {@code keepsTextBytes} says that text that is not UTF-8 is published as Base64. */
  CellReader(boolean keepsTextBytes) {
    this.keepsTextBytes = keepsTextBytes;
  }

  /** Whether a text has the character that decoding puts in place of bytes that are not UTF-8. */
  static boolean hasReplacement(String text) {
    return text.indexOf(REPLACEMENT) >= 0;
  }

  /** A value of the column's schema, or an {@link InvalidText}. */
  @SuppressWarnings("JavaUtilDate") // Connect requires this class.
  @Nullable Object read(Insert insert, int row, int column) throws InvalidCellException {
    Object value = insert.value(row, column);
    if (value instanceof Integer day && insert.columns().get(column).type() == DataType.DATE) {
      try {
        LocalDate date = LocalDate.of(day / 10_000, day / 100 % 100, day % 100);
        return new java.util.Date(date.toEpochDay() * DAY_MILLIS);
      } catch (DateTimeException e) {
        throw new InvalidCellException(column, "holds " + day + ", which is no date");
      }
    }
    if (value instanceof String text && hasReplacement(text)) {
      byte[] bytes = insert.textBytes(row, column);
      if (!Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8))) {
        // IoTDB itself stores a tag with U+FFFD, and its deletes name the tag in that form.
        return keepsTextBytes && insert.columns().get(column).category() != Column.Category.TAG
            ? new InvalidText(Base64.getEncoder().encodeToString(bytes), true)
            : new InvalidText(text, false);
      }
    }
    return value;
  }
}
