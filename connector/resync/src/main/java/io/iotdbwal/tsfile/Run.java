package io.iotdbwal.tsfile;

import io.iotdbwal.change.TimeRange;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;

/** Rows of one source with rising times, which the merge takes from the front. */
final class Run {
  /** Where runs have the same cell, the last in this order wins. */
  static final Comparator<Run> RANK =
      Comparator.comparingInt((Run run) -> run.origin.source())
          .thenComparingLong(run -> run.origin.offset());

  /**
   * Where the rows are from.
   *
   * @param source the rank of their file or memtable
   * @param offset their chunk's place in its file
   * @param tags the names that the source has for the device's tags
   * @param bytes the memory that was taken to read them
   */
  record Origin(int source, long offset, List<String> tags, long bytes) {}

  /** One column of a run. */
  interface Values {
    String name();

    /** Copies the cells at some of the run's times to these rows. {@code from} only rises. */
    void copy(int from, int count, int[] rows, Cells into) throws IOException;
  }

  private final Origin origin;
  private final long[] times;
  private final int end;
  private final DeletedTimes deletedRows;
  private final List<? extends Values> columns;
  private int position;

  /** Takes the wanted ones among the first {@code size} times. */
  Run(
      Origin origin,
      long[] times,
      int size,
      TimeRange wanted,
      DeletedTimes deletedRows,
      List<? extends Values> columns) {
    this.origin = origin;
    this.times = times;
    this.position = Times.firstFrom(times, 0, size, wanted.from());
    this.end = Times.firstAfter(times, 0, size, wanted.to());
    this.deletedRows = deletedRows;
    this.columns = columns;
  }

  long bytes() {
    return origin.bytes();
  }

  List<? extends Values> columns() {
    return columns;
  }

  boolean isDone() {
    return position == end;
  }

  void addTimesTo(TimeUnion union) {
    union.add(times, position, end);
  }

  /** Writes its rows up to the window's last time over what the window has. */
  void moveTo(Window window) throws IOException {
    int count = Times.firstAfter(times, position, end, window.lastTime()) - position;
    if (count == 0) {
      return;
    }
    int[] rows = window.rowsOf(times, position, count);
    if (window.isTable()) {
      for (int i = 0; i < count; i++) {
        if (!deletedRows.contains(times[position + i])) {
          window.keepRow(rows[i], origin.tags());
        }
      }
    }
    for (Values column : columns) {
      column.copy(position, count, rows, window.column(column.name()));
    }
    position += count;
  }
}
