package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Ownership.Takeover;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The slot's record of who owns each of the cluster's regions: one file for each region id. */
public final class OwnershipStore {
  private static final String SUFFIX = ".properties";
  private static final String REPLICA = "replica.";
  private static final String TABLE = "table.";

  private final Disk disk;
  private final Path folder;

  /** {@code root} is the first of the slot's folders. */
  public OwnershipStore(Disk disk, Path root) {
    this.disk = disk;
    this.folder = root.resolve(SlotLayout.OWNERS);
  }

  /** Whether the connector has never run with owners. */
  public boolean isEmpty() throws IOException {
    return fileNames().isEmpty();
  }

  /** The regions that have a record. */
  public Set<Region> regions() throws IOException {
    Set<Region> regions = new HashSet<>();
    for (String name : fileNames()) {
      Properties stored = SlotMetadata.read(disk, folder.resolve(name));
      Region region = stored == null ? null : Region.parse(stored.getProperty("region", ""));
      if (region != null) {
        regions.add(region);
      }
    }
    return regions;
  }

  /** Null if there is no record, or if it names no owner. */
  public @Nullable Ownership read(Region region) throws IOException {
    Properties stored = SlotMetadata.read(disk, file(region));
    Long owner = stored == null ? null : SlotMetadata.number(stored, "owner");
    if (stored == null || owner == null) {
      return null;
    }
    Long from = SlotMetadata.number(stored, "takeover.from");
    return new Ownership(
        owner.intValue(),
        keys(stored, REPLICA)
            .filter(node -> node.matches("\\d{1,9}"))
            .map(Integer::valueOf)
            .collect(Collectors.toSet()),
        count(stored, "term"),
        count(stored, "generation"),
        Boolean.parseBoolean(stored.getProperty("unconfirmed")),
        count(stored, "handovers"),
        from == null ? null : new Takeover(from.intValue(), count(stored, "takeover.epoch")),
        keys(stored, TABLE).collect(Collectors.toSet()));
  }

  /** Returns once the record is on disk. */
  public void write(Region region, Ownership ownership) throws IOException {
    Map<String, Object> values = new HashMap<>();
    values.put("region", region.folder());
    values.put("owner", ownership.owner());
    values.put("term", ownership.term());
    values.put("generation", ownership.generation());
    values.put("unconfirmed", ownership.unconfirmed());
    values.put("handovers", ownership.handovers());
    ownership.replicas().forEach(node -> values.put(REPLICA + node, ""));
    ownership.tables().forEach(table -> values.put(TABLE + table, ""));
    Takeover takeover = ownership.takeover();
    if (takeover != null) {
      values.put("takeover.from", takeover.from());
      values.put("takeover.epoch", takeover.epoch());
    }
    disk.createFolders(folder);
    SlotMetadata.write(disk, file(region), values);
  }

  public void delete(Region region) throws IOException {
    disk.delete(file(region));
  }

  private List<String> fileNames() throws IOException {
    return SlotMetadata.list(disk, folder).stream().filter(name -> name.endsWith(SUFFIX)).toList();
  }

  private Path file(Region region) {
    return folder.resolve(region.id() + SUFFIX);
  }

  private static long count(Properties stored, String key) {
    return Objects.requireNonNullElse(SlotMetadata.number(stored, key), 0L);
  }

  /** What follows a prefix in the keys that have it. */
  private static Stream<String> keys(Properties stored, String prefix) {
    return stored.stringPropertyNames().stream()
        .filter(key -> key.startsWith(prefix))
        .map(key -> key.substring(prefix.length()));
  }
}
