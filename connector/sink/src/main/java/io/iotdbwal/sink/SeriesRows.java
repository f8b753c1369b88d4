package io.iotdbwal.sink;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Unwritten rows of one series from one origin, at most one for each time. */
final class SeriesRows {
  /** The elements of a row's fields, in the order of {@link FieldSlots#columns}. */
  static final class Row {
    final long time;
    private @Nullable Object[] elements;

    private Row(long time, int width) {
      this.time = time;
      elements = new Object[width];
    }

    @Nullable Object get(int slot) {
      return slot < elements.length ? elements[slot] : null;
    }

    void set(int slot, @Nullable Object element) {
      if (slot >= elements.length) {
        elements = Arrays.copyOf(elements, 2 * slot + 1);
      }
      elements[slot] = element;
    }
  }

  final Series series;
  final String id;
  final int origin;
  private final List<Row> rows = new ArrayList<>(1);
  private long first = Long.MAX_VALUE;
  private long last = Long.MIN_VALUE;

  /** Null while the times ascend, since only the last row can then be met again. */
  private @Nullable Map<Long, Row> byTime;

  SeriesRows(Series series, String id, int origin) {
    this.series = series;
    this.id = id;
    this.origin = origin;
  }

  List<Row> rows() {
    return rows;
  }

  long first() {
    return first;
  }

  long last() {
    return last;
  }

  @Nullable Row find(long time) {
    if (time < first || time > last) {
      return null;
    }
    return byTime == null && time == last ? rows.get(rows.size() - 1) : byTime().get(time);
  }

  /** Adds a row for a time that has none. */
  Row add(long time, int width) {
    Row row = new Row(time, width);
    add(row);
    return row;
  }

  /** The rows in a range of times, both ends included. */
  SeriesRows between(long from, long to) {
    SeriesRows some = new SeriesRows(series, id, origin);
    rows.stream().filter(row -> row.time >= from && row.time <= to).forEach(some::add);
    return some;
  }

  private void add(Row row) {
    if (byTime != null || row.time < last) {
      byTime().put(row.time, row);
    }
    rows.add(row);
    first = Math.min(first, row.time);
    last = Math.max(last, row.time);
  }

  private Map<Long, Row> byTime() {
    if (byTime == null) {
      byTime = new HashMap<>();
      for (Row row : rows) {
        byTime.put(row.time, row);
      }
    }
    return byTime;
  }
}
