package io.iotdbwal.client.apply;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a change comes from, and its position there. */
public final class Source {
  static final Comparator<Source> BY_TERM =
      Comparator.comparingLong(source -> source.term == null ? Long.MIN_VALUE : source.term);

  /**
   * Orders changes by term, with those that have none first, and then by position. That is the
   * order of one origin's changes, and of those of a region's owners. It means nothing for others.
   */
  public static final Comparator<Source> BY_POSITION =
      BY_TERM
          .thenComparingLong(Source::epoch)
          .thenComparingLong(Source::file)
          .thenComparingLong(Source::entry)
          .thenComparingInt(Source::row)
          .thenComparingInt(Source::column);

  static final int NO_COLUMN = -1;

  private final Origin origin;
  private final @Nullable Long term;
  private final long epoch;
  private final long file;
  private final long entry;
  private final int row;
  private final int column;
  private final @Nullable String snapshot;
  private final @Nullable String timeUnit;

  Source(
      Origin origin,
      @Nullable Long term,
      long epoch,
      long file,
      long entry,
      int row,
      int column,
      @Nullable String snapshot,
      @Nullable String timeUnit) {
    this.origin = origin;
    this.term = term;
    this.epoch = epoch;
    this.file = file;
    this.entry = entry;
    this.row = row;
    this.column = column;
    this.snapshot = snapshot;
    this.timeUnit = timeUnit;
  }

  public Origin origin() {
    return origin;
  }

  /**
   * The owner's term under {@code replicated.inserts=owner}, or else null. A new owner has a higher
   * one than all before it: see {@link Terms}.
   */
  public @Nullable Long term() {
    return term;
  }

  public long epoch() {
    return epoch;
  }

  public long file() {
    return file;
  }

  public long entry() {
    return entry;
  }

  /** The position of the record's first row. Row {@code i} of an insert has this plus {@code i}. */
  public int row() {
    return row;
  }

  /** The position of a point's cell in its row, or 0 in the other formats. */
  public int column() {
    return Math.max(column, 0);
  }

  /** Why a resync sent the record, or null if it comes from the log. */
  public @Nullable String snapshot() {
    return snapshot;
  }

  /** {@code ms}, {@code us} or {@code ns}, or null if the connector could not learn it. */
  public @Nullable String timeUnit() {
    return timeUnit;
  }

  /** Every record of the point format has {@code source.column}, even a delete. No other has. */
  boolean ofPoint() {
    return column != NO_COLUMN;
  }

  @Override
  public String toString() {
    String inTerm = term == null ? "" : " in term " + term;
    return origin + inTerm + " at " + List.of(epoch, file, entry, row, column());
  }
}
