package io.iotdbwal.tsfile;

import io.iotdbwal.change.DeviceId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Consecutive times of one device, which its sources fill from the lowest rank up. */
final class Window {
  static final int MAX_ROWS = 1024;
  static final int MAX_BYTES = 1 << 20;

  private static final int[] EVERY_ROW = IntStream.range(0, MAX_ROWS).toArray();

  private final DeviceId device;
  private final long[] times;
  private final SortedMap<String, Cells> columns = new TreeMap<>();

  /** For a table: the tags' names in each row's source, or null where every source deleted it. */
  private final List<@Nullable List<String>> tags;

  Window(DeviceId device, long[] times) {
    this.device = device;
    this.times = times;
    this.tags = new ArrayList<>(Collections.nCopies(device.table() ? times.length : 0, null));
  }

  DeviceId device() {
    return device;
  }

  boolean isTable() {
    return device.table();
  }

  long time(int row) {
    return times[row];
  }

  long lastTime() {
    return times[times.length - 1];
  }

  /** The rows that have these times, which must all be in the window. */
  int[] rowsOf(long[] wanted, int from, int count) {
    if (count == times.length) {
      return EVERY_ROW;
    }
    int[] rows = new int[count];
    int row = Times.firstFrom(times, 0, times.length, wanted[from]);
    for (int i = 0; i < count; i++) {
      while (times[row] != wanted[from + i]) {
        row++;
      }
      rows[i] = row;
    }
    return rows;
  }

  Cells column(String name) {
    return columns.computeIfAbsent(name, unused -> new Cells(times.length));
  }

  /** By name. */
  SortedMap<String, Cells> columns() {
    return columns;
  }

  /** Notes that a table's row exists, even if it has no field. */
  void keepRow(int row, List<String> tagNames) {
    List<String> known = tags.get(row);
    if (known == null || !startsWith(known, tagNames)) {
      tags.set(row, tagNames);
    }
  }

  /** A table gains tags only at the end, unless it was dropped and created again. */
  @SuppressWarnings("ReferenceEquality") // Only a shortcut.
  static boolean startsWith(List<String> tagNames, List<String> start) {
    return tagNames == start
        || (tagNames.size() >= start.size() && tagNames.subList(0, start.size()).equals(start));
  }

  List<String> tags(int row) {
    return isTable() ? Objects.requireNonNull(tags.get(row)) : List.of();
  }

  /** The rows that deletions have left. */
  int[] remainingRows() {
    Cells[] cells = columns.values().toArray(Cells[]::new);
    int[] rows = new int[times.length];
    int count = 0;
    for (int row = 0; row < times.length; row++) {
      if (isTable() ? tags.get(row) != null : hasCell(cells, row)) {
        rows[count++] = row;
      }
    }
    return Arrays.copyOf(rows, count);
  }

  private static boolean hasCell(Cells[] cells, int row) {
    for (Cells column : cells) {
      if (!column.isNull(row)) {
        return true;
      }
    }
    return false;
  }
}
