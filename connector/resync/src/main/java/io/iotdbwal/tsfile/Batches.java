package io.iotdbwal.tsfile;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Cuts windows into inserts of limited size, in which each column has one type. */
final class Batches {
  private static final int MAX_CACHED_COLUMNS = 1 << 14;

  private final Map<Columns, Columns> cache = new HashMap<>();
  private int cachedColumns;
  private int[] rows = {};
  private int position;

  void start(Window window) {
    rows = window.remainingRows();
    position = 0;
  }

  boolean hasNext() {
    return position < rows.length;
  }

  /** The next rows of the window that was last started. */
  Insert next(Window window) {
    int end = endByTags(window, endBySize(window));
    for (Cells column : window.columns().values()) {
      end = endByType(column, end);
    }
    List<String> tags = List.of();
    for (int i = position; i < end; i++) {
      tags = window.tags(rows[i]).size() > tags.size() ? window.tags(rows[i]) : tags;
    }
    List<Column> columns = new ArrayList<>();
    tags.forEach(name -> columns.add(new Column(name, DataType.STRING, Column.Category.TAG)));
    List<Cells> fields = new ArrayList<>();
    for (Map.Entry<String, Cells> column : window.columns().entrySet()) {
      int first = firstValue(column.getValue(), end);
      if (first < end) {
        DataType type = column.getValue().type(rows[first]);
        columns.add(new Column(column.getKey(), type, Column.Category.FIELD));
        fields.add(column.getValue());
      }
    }
    int[] taken = Arrays.copyOfRange(rows, position, end);
    position = end;
    return new MergedInsert(window, taken, shared(columns), fields.toArray(Cells[]::new));
  }

  /** A window has few enough rows for its cells of fixed width. */
  private int endBySize(Window window) {
    Cells[] variable =
        window.columns().values().stream().filter(Cells::hasBytes).toArray(Cells[]::new);
    if (variable.length == 0) {
      return rows.length;
    }
    long fixedBytes = (long) Long.BYTES * (window.columns().size() - variable.length);
    long bytes = 0;
    for (int i = position; i < rows.length; i++) {
      bytes += fixedBytes;
      for (Cells column : variable) {
        bytes += column.length(rows[i]);
      }
      if (bytes > Window.MAX_BYTES) {
        return Math.max(i, position + 1);
      }
    }
    return rows.length;
  }

  private int endByTags(Window window, int end) {
    List<String> longest = window.tags(rows[position]);
    for (int i = position + 1; window.isTable() && i < end; i++) {
      List<String> tags = window.tags(rows[i]);
      if (Window.startsWith(tags, longest)) {
        longest = tags;
      } else if (!Window.startsWith(longest, tags)) {
        return i;
      }
    }
    return end;
  }

  private int endByType(Cells column, int end) {
    int first = firstValue(column, end);
    for (int i = first + 1; i < end; i++) {
      if (!column.hasSameType(rows[i], rows[first]) && !column.isNull(rows[i])) {
        return i;
      }
    }
    return end;
  }

  private int firstValue(Cells column, int end) {
    int first = position;
    while (first < end && column.isNull(rows[first])) {
      first++;
    }
    return first;
  }

  private Columns shared(List<Column> list) {
    Columns columns = new Columns(list.toArray(Column[]::new));
    Columns known = cache.get(columns);
    if (known != null) {
      return known;
    } else if (cachedColumns > MAX_CACHED_COLUMNS) {
      cache.clear();
      cachedColumns = 0;
    }
    cachedColumns += columns.size();
    cache.put(columns, columns);
    return columns;
  }
}
