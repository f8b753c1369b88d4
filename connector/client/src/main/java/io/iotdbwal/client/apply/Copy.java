package io.iotdbwal.client.apply;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A copy of IoTDB's data in memory. Give it every change, repeats included, in the order of each
 * Kafka partition.
 *
 * <p>A delete without a term covers only its own origin. Where several origins have a cell, as
 * replicas can, the value that was applied last counts. A change with a term reaches what any node
 * has sent of its region, and an old owner's late changes do not undo it. What the methods return
 * is a snapshot. A copy is not thread-safe.
 */
public final class Copy {
  private record Region(String cluster, String name) {
    static Region of(Source source) {
      return new Region(source.origin().cluster(), source.origin().region());
    }
  }

  /** A null value was cleared, which an older term must not undo either. */
  private record Attribute(@Nullable String value, Source source) {}

  private final TagOrder tagOrder;
  private final boolean byPosition;
  private final Terms terms = new Terms();
  private final Map<Region, RegionRows> regions = new HashMap<>();
  private final Map<Device, Map<String, Attribute>> attributes = new HashMap<>();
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
   * terms or positions whenever they arrive. It therefore keeps every delete.
   */
  public static Copy forDeviceKeys(TagOrder tagOrder) {
    return new Copy(tagOrder, true);
  }

  /**
   * Applies one change, unless the keys are regions and {@link Terms} ignores it.
   *
   * @throws UnknownTagException if neither a delete nor the tag order names one of its tags. The
   *     copy is then unchanged. Under region keys, a delete needs no names if it can reach no row
   *     of the table.
   */
  public void apply(Change change) {
    if (terms.ignores(change)) {
      return;
    }
    RegionRows rows =
        regions.computeIfAbsent(Region.of(change.source()), key -> new RegionRows(byPosition));
    if (change instanceof Insert insert) {
      rows.insert(insert, inserts++);
      setAttributes(insert);
    } else {
      rows.delete((Delete) change, tagOrder);
    }
    if (!byPosition) {
      terms.admit(change);
    }
  }

  /** The devices that have rows. */
  public Set<Device> devices() {
    Set<Device> devices = new HashSet<>();
    regions.values().forEach(rows -> devices.addAll(rows.devices()));
    return devices;
  }

  /**
   * A device's rows by time. Each has the fields that are not null, with values as {@link
   * Insert#value} gives them. A table's row may have none.
   */
  public NavigableMap<Long, Map<String, Object>> rows(Device device) {
    Map<Long, Map<String, OriginRows.Cell>> latest = new HashMap<>();
    for (RegionRows region : regions.values()) {
      region.cells(device).forEach((time, row) -> RegionRows.addLater(latest, time, row));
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

  /**
   * The origins that have a row. Without replicas, or with an owner, a region gives at most one.
   */
  public Set<Origin> origins(Device device, long time) {
    return regions.values().stream()
        .flatMap(region -> region.origins(device, time))
        .collect(Collectors.toSet());
  }

  /** The attributes that inserts have left on a device. No delete removes them. */
  public Map<String, String> attributes(Device device) {
    Map<String, String> values = new TreeMap<>();
    attributes
        .getOrDefault(device, Map.of())
        .forEach((name, attribute) -> values.compute(name, (key, none) -> attribute.value()));
    return values;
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
                      .merge(name, new Attribute(value, insert.source()), this::standing));
    }
  }

  private Attribute standing(Attribute stored, Attribute arrived) {
    boolean ofOlderTerm =
        byPosition
            && Region.of(arrived.source()).equals(Region.of(stored.source()))
            && Source.BY_TERM.compare(arrived.source(), stored.source()) < 0;
    return ofOlderTerm ? stored : arrived;
  }
}
