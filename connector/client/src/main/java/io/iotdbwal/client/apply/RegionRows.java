package io.iotdbwal.client.apply;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rows that one region's changes leave. Its owners share one set of rows, whose cells hide
 * those that any node sent without a term.
 */
final class RegionRows {
  private final boolean byPosition;
  private final OriginRows owned;
  private final Map<Origin, OriginRows> withoutTerm = new HashMap<>();
  private boolean hasOwner;

  /** With {@code byPosition}, positions and not arrival tell which inserts precede a delete. */
  RegionRows(boolean byPosition) {
    this.byPosition = byPosition;
    owned = new OriginRows(byPosition, null);
  }

  void insert(Insert insert, long arrival) {
    hasOwner |= insert.source().term() != null;
    rowsOf(insert.source()).insert(insert, arrival);
  }

  /** Changes nothing if a tag is unknown. */
  void delete(Delete delete, TagOrder tagOrder) {
    Source source = delete.source();
    List<OriginRows> reached =
        (source.term() == null ? Stream.of(rowsOf(source)) : all())
            .filter(rows -> rows.canBeReachedBy(delete))
            .toList();
    if (!reached.isEmpty()) {
      List<Deletion> named = delete.alternatives().stream().map(d -> d.named(tagOrder)).toList();
      reached.forEach(rows -> named.forEach(deletion -> rows.delete(deletion, source)));
    }
    hasOwner |= source.term() != null;
  }

  Set<Device> devices() {
    return all().flatMap(rows -> rows.devices().stream()).collect(Collectors.toSet());
  }

  /** A device's cells by time and field. */
  Map<Long, Map<String, OriginRows.Cell>> cells(Device device) {
    Map<Long, Map<String, OriginRows.Cell>> cells = new HashMap<>();
    for (OriginRows rows : withoutTerm.values()) {
      rows.of(device).forEach((time, row) -> addLater(cells, time, row.cells));
    }
    owned
        .of(device)
        .forEach(
            (time, row) -> cells.computeIfAbsent(time, key -> new HashMap<>()).putAll(row.cells));
    return cells;
  }

  /** Adds a row's cells to those of a device, except where these have arrived later. */
  static void addLater(
      Map<Long, Map<String, OriginRows.Cell>> device, long time, Map<String, OriginRows.Cell> row) {
    Map<String, OriginRows.Cell> cells = device.computeIfAbsent(time, key -> new HashMap<>());
    row.forEach((field, cell) -> cells.merge(field, cell, OriginRows.Cell::later));
  }

  /** The origins that have a row. Once the region has an owner, only the last that wrote it. */
  Stream<Origin> origins(Device device, long time) {
    return all()
        .flatMap(rows -> Stream.ofNullable(rows.of(device).get(time)))
        .sorted(
            Comparator.comparing(OriginRows.Row::source, Source.BY_TERM)
                .thenComparingLong(OriginRows.Row::arrival)
                .reversed())
        .limit(hasOwner ? 1 : Long.MAX_VALUE)
        .map(row -> row.source().origin());
  }

  private OriginRows rowsOf(Source source) {
    return source.term() != null
        ? owned
        : withoutTerm.computeIfAbsent(source.origin(), key -> new OriginRows(byPosition, owned));
  }

  private Stream<OriginRows> all() {
    return Stream.concat(Stream.of(owned), withoutTerm.values().stream());
  }
}
