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

  /** Larger tags are not loaded to be quoted, since they may not fit the heap a second time. */
  private static final int MAX_TAG_BYTES = 1 << 20;

  private Rejections() {}

  static RejectedRow invalid(InsertPart part, InvalidCellException error) {
    return reject(
        Cause.CORRUPT, part, name(part.insert(), error.column()) + " " + error.getMessage());
  }

  /** {@code recordBytes} is a lower bound if the record was too large to be worth building. */
  static RejectedRow oversized(InsertPart part, long recordBytes, int maxBytes) {
    Insert insert = part.insert();
    int column = part.wholeRow() ? largestCell(insert, part.row()) : part.at().column();
    int length = insert.columns().isEmpty() ? 0 : insert.length(part.row(), column);
    // In a wide row of small cells, the names take the room.
    String blame =
        part.wholeRow() && length < insert.columns().size()
            ? "it has %s columns, and its record needs %s bytes"
                .formatted(insert.columns().size(), recordBytes)
            : "%s has %s bytes, and its record needs %s"
                .formatted(name(insert, column), length, recordBytes);
    return reject(
        Cause.OVERSIZED_RECORD, part, blame + " or more, where record.max.bytes is " + maxBytes);
  }

  static RejectedRow oversizedDelete(Position at, Change delete, long recordBytes, int maxBytes) {
    return new RejectedRow(
        Cause.OVERSIZED_RECORD,
        at,
        "The delete of %s is skipped: its record needs %s bytes, where record.max.bytes is %s"
            .formatted(describe(delete), recordBytes, maxBytes));
  }

  private static RejectedRow reject(Cause cause, InsertPart part, String problem) {
    return new RejectedRow(
        cause,
        part.at(),
        "The %s of %s at time %s is skipped: %s"
            .formatted(
                part.wholeRow() ? "row" : "cell",
                describe(part.device()),
                part.insert().time(part.row()),
                problem));
  }

  private static String name(Insert insert, int column) {
    return "column " + quote(insert.columns().isEmpty() ? "" : insert.columns().get(column).name());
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
    if (device.tagBytes() > MAX_TAG_BYTES) {
      return "table %s with %s bytes of tags".formatted(quote(device.target()), device.tagBytes());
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
