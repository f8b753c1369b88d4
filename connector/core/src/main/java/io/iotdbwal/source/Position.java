package io.iotdbwal.source;

import java.util.Comparator;

/**
 * A place in a region's stream. It counts what the source gives, before filters and record formats.
 *
 * @param epoch raised each time the folder is recreated or the log is cut back, and by each resync
 *     chunk
 * @param file the version id
 * @param entry the entry's number in the file, from 0
 * @param row the row of an insert, or the alternative of a delete
 */
public record Position(long epoch, long file, long entry, int row, int column) {
  private static final Comparator<Position> BY_ENTRY =
      Comparator.comparingLong(Position::epoch)
          .thenComparingLong(Position::file)
          .thenComparingLong(Position::entry);

  public static Position ofEntry(long epoch, long file, long entry) {
    return new Position(epoch, file, entry, 0, 0);
  }

  /** Whether this lies in an earlier entry. */
  public boolean isBefore(Position other) {
    return BY_ENTRY.compare(this, other) < 0;
  }

  public Position at(int newRow, int newColumn) {
    return new Position(epoch, file, entry, newRow, newColumn);
  }
}
