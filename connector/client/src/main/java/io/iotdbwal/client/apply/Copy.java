package io.iotdbwal.client.apply;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A copy of IoTDB's data in memory. Give it every change, repeats included, in the order of each
 * Kafka partition.
 *
 * <p>A delete covers only its own origin. Where several origins have a cell, as replicas can, the
 * value that was applied last counts. What the methods return is a snapshot. A copy is not
 * thread-safe.
 */
public final class Copy {
  private final TagOrder tagOrder;
  private final boolean byPosition;
  private final Map<Origin, OriginRows> origins = new HashMap<>();
  private final Map<Device, Map<String, String>> attributes = new HashMap<>();
  private long inserts;

  private Copy(TagOrder tagOrder, boolean byPosition) {
    this.tagOrder = tagOrder;
    this.byPosition = byPosition;
  }

  /** A copy of topics with {@code record.key=region}, where Kafka's order is all that counts. */
  public static Copy forRegionKeys(TagOrder tagOrder) {
    return new Copy(tagOrder, false);
  }

  /**
   * A copy of topics with {@code record.key=device}, where a delete covers the inserts with lower
   * positions whenever they arrive. It therefore keeps every delete.
   */
  public static Copy forDeviceKeys(TagOrder tagOrder) {
    return new Copy(tagOrder, true);
  }

  /**
   * Applies one change.
   *
   * @throws UnknownTagException if neither a delete nor the tag order names one of its tags. The
   *     copy is then unchanged. Under region keys, a delete needs no names if its origin has no row
   *     of the table.
   */
  public void apply(Change change) {
    OriginRows rows =
        origins.computeIfAbsent(change.source().origin(), origin -> new OriginRows(byPosition));
    if (change instanceof Insert insert) {
      rows.insert(insert, inserts++);
      setAttributes(insert);
    } else if (change instanceof Delete delete && rows.canBeReachedBy(delete)) {
      List<Deletion> named = delete.alternatives().stream().map(d -> d.named(tagOrder)).toList();
      named.forEach(deletion -> rows.delete(deletion, delete.source()));
    }
  }

  /** The devices that have rows. */
  public Set<Device> devices() {
    Set<Device> devices = new HashSet<>();
    origins.values().forEach(rows -> devices.addAll(rows.devices()));
    return devices;
  }

  /**
   * A device's rows by time. Each has the fields that are not null, with values as {@link
   * Insert#value} gives them. A table's row may have none.
   */
  public NavigableMap<Long, Map<String, Object>> rows(Device device) {
    Map<Long, Map<String, OriginRows.Cell>> latest = new HashMap<>();
    for (OriginRows origin : origins.values()) {
      origin
          .of(device)
          .forEach(
              (time, row) -> {
                var cells = latest.computeIfAbsent(time, key -> new HashMap<>());
                row.cells.forEach(
                    (field, cell) -> cells.merge(field, cell, OriginRows.Cell::later));
              });
    }
    NavigableMap<Long, Map<String, Object>> rows = new TreeMap<>();
    latest.forEach(
        (time, cells) -> {
          Map<String, Object> values = new TreeMap<>();
          cells.forEach((field, cell) -> values.put(field, cell.value()));
          rows.put(time, values);
        });
    return rows;
  }

  /** The origins that have a row. Without replicas there is at most one. */
  public Set<Origin> origins(Device device, long time) {
    return origins.entrySet().stream()
        .filter(origin -> origin.getValue().of(device).containsKey(time))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /** The attributes that inserts have left on a device. No delete removes them. */
  public Map<String, String> attributes(Device device) {
    return new TreeMap<>(attributes.getOrDefault(device, Map.of()));
  }

  private void setAttributes(Insert insert) {
    for (int row = 0; row < insert.rows(); row++) {
      Device device = insert.device(row);
      insert
          .attributes(row)
          .forEach(
              (name, value) ->
                  attributes
                      .computeIfAbsent(device, key -> new HashMap<>())
                      .compute(name, (key, old) -> value));
    }
  }
}
