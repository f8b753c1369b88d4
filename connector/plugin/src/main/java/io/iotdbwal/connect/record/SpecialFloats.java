package io.iotdbwal.connect.record;

import io.iotdbwal.io.Text;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Lists one record's NaNs, infinities and negative zeros in a header, because {@code JsonConverter}
 * reads each of them back as zero.
 */
final class SpecialFloats {
  static final String HEADER = "iotdbwal.special_floats";

  /** A note without its column's name, as a JSON string. */
  private static final int NOTE_BYTES = 70;

  private static final long NEGATIVE_ZERO = Double.doubleToRawLongBits(-0.0);

  private final boolean nullifies;
  private @Nullable StringBuilder notes;
  private long bytes;

  SpecialFloats(RecordSettings settings) {
    nullifies = settings.nullifiesFloats();
  }

  static boolean isSpecial(@Nullable Object cell) {
    return cell instanceof Double wide
        ? isSpecial(wide.doubleValue())
        : cell instanceof Float narrow && isSpecial(narrow.doubleValue());
  }

  private static boolean isSpecial(double value) {
    return !Double.isFinite(value) || Double.doubleToRawLongBits(value) == NEGATIVE_ZERO;
  }

  /** The most that one special cell adds to the header. The name may be escaped twice. */
  static long noteBytes(String column) {
    return NOTE_BYTES + (JsonSize.WIDEST_CHAR + 1L) * column.length();
  }

  /** Notes the cell if it is special, and returns what to publish for it. */
  @Nullable Object pass(@Nullable Object cell, int row, String column) {
    if (cell == null || !isSpecial(cell)) {
      return cell;
    }
    notes = notes == null ? new StringBuilder("[") : notes.append(',');
    notes.append("{\"row\":").append(row).append(",\"column\":").append(Text.quote(column));
    notes.append(",\"value\":\"").append(cell).append("\"}");
    bytes += noteBytes(column);
    // Every sink takes -0.0, so null would only lose more.
    return nullifies && !Double.isFinite(((Number) cell).doubleValue()) ? null : cell;
  }

  /** An upper bound on the header's value. */
  long bytes() {
    return bytes;
  }

  @Nullable Headers headers() {
    return notes == null ? null : new ConnectHeaders().addString(HEADER, notes + "]");
  }
}
