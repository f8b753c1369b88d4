package io.iotdbwal.model.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.PathPattern;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.change.TreeDelete;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Cells by device, time and column. A table's row can exist with no cell. */
final class Rows {
  final Map<Key, Map<String, Long>> cells = new TreeMap<>(Comparator.comparing(Key::toString));

  record Key(DeviceId device, long time) {
    @Override
    public String toString() {
      return device.target() + (device.table() ? device.tags() : "") + "@" + time;
    }
  }

  Rows put(DeviceId device, long time, Map<String, Long> values) {
    cells.computeIfAbsent(new Key(device, time), key -> new TreeMap<>()).putAll(values);
    return this;
  }

  Rows putAll(Rows later) {
    later.cells.forEach((key, values) -> put(key.device(), key.time(), values));
    return this;
  }

  Rows delete(Delete delete) {
    cells.entrySet().removeIf(row -> deletesRow(delete, row.getKey(), row.getValue()));
    return this;
  }

  /** Null if there is no row. */
  TimeRange span() {
    return cells.keySet().stream()
        .map(key -> new TimeRange(key.time(), key.time()))
        .reduce(TimeRange::span)
        .orElse(null);
  }

  /** A line for each cell, and for each row of a table. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    cells.forEach(
        (key, values) -> {
          if (key.device().table()) {
            lines.add(key.toString());
          }
          values.forEach((column, value) -> lines.add(key + " " + column + "=" + value));
        });
    return lines;
  }

  private static boolean deletesRow(Delete delete, Key key, Map<String, Long> values) {
    if (key.time() < delete.from() || key.time() > delete.to()) {
      return false;
    }
    if (delete instanceof TreeDelete tree) {
      PathPattern pattern = PathPattern.of(tree.path());
      values.keySet().removeIf(column -> pattern.matches(key.device().target(), column));
      return values.isEmpty();
    }
    TableDelete table = (TableDelete) delete;
    if (table.covers(key.device())) {
      values.keySet().removeAll(table.columns());
    }
    return table.covers(key.device()) && table.columns().isEmpty();
  }
}
