package io.iotdbwal.client.apply;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows that the changes of one origin leave, or those of one region's owners. The deletions
 * that it takes name all their tags.
 */
final class OriginRows {
  /** {@code arrival} counts the inserts of all origins. */
  record Cell(Object value, Source source, long arrival) {
    Cell later(Cell other) {
      return other.arrival > arrival ? other : this;
    }
  }

  /** A row, with the source of its last insert. */
  static final class Row {
    final Map<String, Cell> cells = new HashMap<>();
    private Source source;
    private long arrival;

    private Row(Source source) {
      this.source = source;
    }

    Source source() {
      return source;
    }

    long arrival() {
      return arrival;
    }
  }

  private record Applied(Deletion deletion, Source source) {}

  private final boolean byPosition;
  private final @Nullable OriginRows owned;
  private final Map<Device, NavigableMap<Long, Row>> rows = new HashMap<>();
  private final DeviceIndex devices = new DeviceIndex();
  private final DeleteIndex<Applied> deletes = new DeleteIndex<>();
  private @Nullable Source lastDelete;

  /**
   * Creates an empty set of rows.
   *
   * @param byPosition whether positions and not arrival tell which inserts precede a delete
   * @param owned the owners' rows, whose deletes cover these too. Null if these are the owners'
   */
  OriginRows(boolean byPosition, @Nullable OriginRows owned) {
    this.owned = owned;
    this.byPosition = byPosition;
  }

  Set<Device> devices() {
    return rows.keySet();
  }

  NavigableMap<Long, Row> of(Device device) {
    return rows.getOrDefault(device, Collections.emptyNavigableMap());
  }

  void insert(Insert insert, long arrival) {
    List<Deletion> early = List.of();
    for (int i = 0; i < insert.rows(); i++) {
      if (i == 0 || !insert.device(i).equals(insert.device(i - 1))) {
        early = new ArrayList<>(arrivedEarly(insert.device(i), insert.source()));
        if (owned != null) {
          early.addAll(owned.arrivedEarly(insert.device(i), insert.source()));
        }
      }
      long time = insert.time(i);
      List<Deletion> covering = new ArrayList<>(early);
      covering.removeIf(deletion -> time < deletion.from() || time > deletion.to());
      if (covering.stream().noneMatch(Deletion::wholeRows)) {
        insertRow(insert, i, covering, arrival);
      }
    }
  }

  /** IoTDB also logs a delete in regions that have no row of its table. */
  boolean canBeReachedBy(Delete delete) {
    return byPosition || devices.hasAny(delete.database(), delete.table());
  }

  void delete(Deletion deletion, Source source) {
    if (deletion.from() > deletion.to()) {
      return;
    }
    for (Device device : devices.matching(deletion, List.of())) {
      of(device)
          .subMap(deletion.from(), true, deletion.to(), true)
          .values()
          .removeIf(row -> clear(device, row, deletion, source));
      if (of(device).isEmpty()) {
        rows.remove(device);
        devices.remove(device);
      }
    }
    if (byPosition) {
      deletes.add(deletion, new Applied(deletion, source));
      if (lastDelete == null || precedes(lastDelete, source)) {
        lastDelete = source;
      }
    }
  }

  /** The deletions of a device that follow an insert in the log, but have arrived before it. */
  private List<Deletion> arrivedEarly(Device device, Source insert) {
    if (lastDelete == null || !precedes(insert, lastDelete)) {
      return List.of();
    }
    return deletes.candidates(device, List.of()).stream()
        .filter(applied -> precedes(insert, applied.source()))
        .map(Applied::deletion)
        .toList();
  }

  private void insertRow(Insert insert, int index, List<Deletion> covering, long arrival) {
    Device device = insert.device(index);
    Map<String, Cell> cells = new HashMap<>();
    for (int field = 0; field < insert.fields().size(); field++) {
      String name = insert.fields().get(field);
      Object value = insert.value(index, field);
      if (value != null && covering.stream().noneMatch(each -> each.covers(device, name))) {
        cells.put(name, new Cell(value, insert.source(), arrival));
      }
    }
    if (cells.isEmpty() && device.table() == null) {
      return;
    }
    if (!rows.containsKey(device)) {
      devices.add(device);
    }
    Row row =
        rows.computeIfAbsent(device, key -> new TreeMap<>())
            .computeIfAbsent(insert.time(index), time -> new Row(insert.source()));
    if (!isOfOlderTerm(insert.source(), row.source)) {
      row.source = insert.source();
      row.arrival = arrival;
    }
    cells.forEach(
        (name, cell) ->
            row.cells.merge(
                name, cell, (old, late) -> isOfOlderTerm(late.source, old.source) ? old : late));
  }

  /** Where only arrival counts, {@link Terms} has left out what must not overwrite. */
  private boolean isOfOlderTerm(Source insert, Source stored) {
    return byPosition && Source.BY_TERM.compare(insert, stored) < 0;
  }

  /** Returns whether the row is gone. A table's row outlives its cells, and a tree's does not. */
  private boolean clear(Device device, Row row, Deletion deletion, Source source) {
    row.cells
        .entrySet()
        .removeIf(
            cell ->
                precedes(cell.getValue().source(), source)
                    && deletion.covers(device, cell.getKey()));
    return row.cells.isEmpty()
        && (device.table() == null || (deletion.wholeRows() && precedes(row.source, source)));
  }

  /** Where only arrival counts, all that a delete finds precedes it. */
  private boolean precedes(Source first, Source second) {
    return !byPosition || Source.BY_POSITION.compare(first, second) < 0;
  }
}
