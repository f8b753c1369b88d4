package io.iotdbwal.tsfile;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TimeRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** The rows that one memtable has for one device. */
final class MemtableDevice {
  /** The object, its maps, and its share of the device's key. */
  private static final int OVERHEAD_BYTES = 512;

  private final Map<String, MemtableSeries> fields = new HashMap<>();

  /** The times of a table's rows, which outlive their fields. Empty for a tree. */
  private final MemtableSeries rows = new MemtableSeries("");

  private List<String> tags = List.of();
  private long fieldBytes;

  long bytes() {
    return OVERHEAD_BYTES + rows.bytes() + fieldBytes;
  }

  boolean isEmpty() {
    return fields.isEmpty() && rows.size() == 0;
  }

  /** Takes an insert's rows from {@code from} to before {@code to}, if their times are wanted. */
  void add(Insert insert, int from, int to, TimeRange wanted, List<String> tagNames) {
    for (int row = from; insert.table() && row < to; row++) {
      if (wanted.contains(insert.time(row))) {
        tags = tagNames;
        rows.add(insert.time(row));
      }
    }
    for (int column = 0; column < insert.columns().size(); column++) {
      if (insert.columns().get(column).category() == Column.Category.FIELD) {
        addColumn(insert, column, from, to, wanted);
      }
    }
  }

  private void addColumn(Insert insert, int column, int from, int to, TimeRange wanted) {
    String name = insert.columns().get(column).name();
    MemtableSeries series = fields.get(name);
    long before = series == null ? 0 : series.bytes();
    for (int row = from; row < to; row++) {
      if (!insert.isNull(row, column) && wanted.contains(insert.time(row))) {
        if (series == null) {
          series = new MemtableSeries(name);
          fields.put(name, series);
        }
        series.add(insert, row, column);
      }
    }
    fieldBytes += series == null ? 0 : series.bytes() - before;
  }

  void delete(DeviceDeletes deletes) {
    deletes.ofRows(TimeRange.ALL).ranges().forEach(rows::delete);
    changeFields(
        series ->
            deletes.ofCells(series.name(), 0, TimeRange.ALL).ranges().forEach(series::delete));
  }

  void delete(TimeRange range) {
    rows.delete(range);
    changeFields(series -> series.delete(range));
  }

  /** Frees the cells that later ones have replaced. */
  void sort() {
    rows.sort();
    changeFields(MemtableSeries::sort);
  }

  private void changeFields(Consumer<MemtableSeries> change) {
    fields.values().forEach(change);
    fields.values().removeIf(series -> series.size() == 0);
    fieldBytes = fields.values().stream().mapToLong(MemtableSeries::bytes).sum();
  }

  /** The time of every cell, in no order. */
  LongStream times() {
    return LongStream.concat(
        rows.times(), fields.values().stream().flatMapToLong(MemtableSeries::times));
  }

  List<Run> runs(int source, TimeRange wanted) {
    Run.Origin origin = new Run.Origin(source, 0, tags, 0);
    List<Run> runs = new ArrayList<>();
    runs.add(rows.run(origin, wanted, false));
    fields.values().forEach(series -> runs.add(series.run(origin, wanted, true)));
    return runs;
  }
}
