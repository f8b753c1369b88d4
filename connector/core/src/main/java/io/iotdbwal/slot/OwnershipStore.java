package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.slot.Ownership.Takeover;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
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

  /** The ids of the regions that have a record. */
  public Set<Integer> regionIds() throws IOException {
    return SlotMetadata.list(disk, folder).stream()
        .filter(name -> name.matches("\\d{1,9}\\" + SUFFIX))
        .map(name -> Integer.valueOf(name.replace(SUFFIX, "")))
        .collect(Collectors.toSet());
  }

  /** Null if there is no record, or if it names no owner. */
  public @Nullable Ownership read(int regionId) throws IOException {
    Properties stored = SlotMetadata.read(disk, file(regionId));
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
        Boolean.parseBoolean(stored.getProperty("unconfirmed")),
        count(stored, "handovers"),
        from == null ? null : new Takeover(from.intValue(), count(stored, "takeover.epoch")),
        keys(stored, TABLE).collect(Collectors.toSet()));
  }

  /** Returns once the record is on disk. */
  public void write(int regionId, Ownership ownership) throws IOException {
    Map<String, Object> values = new HashMap<>();
    values.put("owner", ownership.owner());
    values.put("term", ownership.term());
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
    SlotMetadata.write(disk, file(regionId), values);
  }

  public void delete(int regionId) throws IOException {
    disk.delete(file(regionId));
  }

  private Path file(int regionId) {
    return folder.resolve(regionId + SUFFIX);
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
