package io.iotdbwal.connect.record;

import io.iotdbwal.change.Insert;
import io.iotdbwal.io.Text;
import io.iotdbwal.source.SkippedFile.Cause;
import java.util.stream.Collectors;

/** A cell that no record can carry. */
final class UnfitException extends Exception {
  /** Gap events cut a reason at 4000 characters, and it has three names before its finding. */
  private static final int MAX_NAME = 1100;

  private final Cause reason;
  private final int column;

  private UnfitException(Cause reason, int column, String finding) {
    super(finding, null, false, false);
    this.reason = reason;
    this.column = column;
  }

  static UnfitException corrupt(int column, String finding) {
    return new UnfitException(Cause.CORRUPT, column, finding);
  }

  /** {@code recordBytes} may be a lower bound, where the record was not worth building. */
  static UnfitException oversized(
      Insert insert, int row, int column, long recordBytes, int maxBytes) {
    int length = column < insert.columns().size() ? insert.length(row, column) : 0;
    return new UnfitException(
        Cause.OVERSIZED_RECORD,
        column,
        "has %s bytes, and its record needs %s or more, where record.max.bytes is %s"
            .formatted(length, recordBytes, maxBytes));
  }

  /** Throws, blaming a column, if the record that was made of a row is too large. */
  static void check(
      FormatResult.RecordData message, Insert insert, int row, int column, RecordSettings settings)
      throws UnfitException {
    long bytes = JsonSize.measure(message);
    if (bytes > settings.maxBytes()) {
      throw oversized(insert, row, column, bytes, settings.maxBytes());
    }
  }

  /** Refuses the {@code unit}, a row or a cell, at which the walk stands. */
  FormatResult.RejectedRow refuse(String unit, RowCursor walk, Insert insert) {
    String device = quote(insert.target());
    if (insert.table()) {
      String tags =
          walk.tags(insert).entrySet().stream()
              .map(tag -> quote(tag.getKey()) + "=" + quote(tag.getValue()))
              .collect(Collectors.joining(", "));
      device = "table " + device + " with tags {" + clip(tags) + "}";
    }
    String name = column < insert.columns().size() ? insert.columns().get(column).name() : "";
    return new FormatResult.RejectedRow(
        reason,
        walk.position(),
        "The %s of %s at time %s is skipped: column %s %s"
            .formatted(unit, device, insert.time(walk.row), quote(name), getMessage()));
  }

  /** A name as a reason gives it. */
  static String quote(String name) {
    return clip(Text.quote(clip(name)));
  }

  private static String clip(String text) {
    if (text.length() <= MAX_NAME) {
      return text;
    }
    boolean splitsPair = Character.isLowSurrogate(text.charAt(MAX_NAME));
    return text.substring(0, splitsPair ? MAX_NAME - 1 : MAX_NAME) + "...";
  }
}
