package io.iotdbwal.connect.record;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.connect.record.FormatResult.RejectedRow;
import io.iotdbwal.connect.record.layout.Device;
import io.iotdbwal.io.Text;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile.Cause;
import java.util.Objects;
import java.util.stream.Collectors;

/** Says why no record can carry a cell, a row or a delete. */
final class Rejections {
  /** Gap events cut a reason at 4000 characters, and the problem comes after three names. */
  private static final int MAX_NAME = 1100;

  private Rejections() {}

  static RejectedRow invalid(InsertPart part, InvalidCellException error) {
    return reject(Cause.CORRUPT, part, error.column(), String.valueOf(error.getMessage()));
  }

  /** {@code recordBytes} is a lower bound if the record was too large to be worth building. */
  static RejectedRow oversized(InsertPart part, long recordBytes, int maxBytes) {
    Insert insert = part.insert();
    int column = part.wholeRow() ? largestCell(insert, part.row()) : part.at().column();
    int length = insert.columns().isEmpty() ? 0 : insert.length(part.row(), column);
    String problem =
        "has %s bytes, and its record needs %s or more, where record.max.bytes is %s"
            .formatted(length, recordBytes, maxBytes);
    return reject(Cause.OVERSIZED_RECORD, part, column, problem);
  }

  static RejectedRow oversizedDelete(Position at, Change delete, long recordBytes, int maxBytes) {
    return new RejectedRow(
        Cause.OVERSIZED_RECORD,
        at,
        "The delete of %s is skipped: its record needs %s bytes, where record.max.bytes is %s"
            .formatted(describe(delete), recordBytes, maxBytes));
  }

  private static RejectedRow reject(Cause cause, InsertPart part, int column, String problem) {
    Insert insert = part.insert();
    return new RejectedRow(
        cause,
        part.at(),
        "The %s of %s at time %s is skipped: column %s %s"
            .formatted(
                part.wholeRow() ? "row" : "cell",
                describe(part.device()),
                insert.time(part.row()),
                quote(insert.columns().isEmpty() ? "" : insert.columns().get(column).name()),
                problem));
  }

  private static int largestCell(Insert insert, int row) {
    int largest = 0;
    for (int column = 1; column < insert.columns().size(); column++) {
      if (insert.length(row, column) > insert.length(row, largest)) {
        largest = column;
      }
    }
    return largest;
  }

  private static String describe(Device device) {
    if (!device.table()) {
      return quote(device.target());
    }
    String tags =
        device.tags().entrySet().stream()
            .map(tag -> quote(tag.getKey()) + "=" + quote(tag.getValue()))
            .collect(Collectors.joining(", "));
    return "table " + quote(device.target()) + " with tags {" + clip(tags) + "}";
  }

  private static String describe(Change change) {
    if (change instanceof TreeDelete tree) {
      return "%s from time %s to %s".formatted(quote(tree.path()), tree.from(), tree.to());
    }
    TableDelete delete = (TableDelete) change;
    String match =
        delete.match().stream()
            .map(tag -> tag.tag() + "=" + Objects.requireNonNullElse(tag.value(), tag.test()))
            .collect(Collectors.joining(", "));
    return "table %s with tags %s from time %s to %s"
        .formatted(quote(delete.table()), quote(match), delete.from(), delete.to());
  }

  /** Clips twice, since escapes make a name longer. */
  private static String quote(String name) {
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
