package io.iotdbwal.connect.offset;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Spelling;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks the offsets that an operator sends, against the folders that this worker sees. Connect
 * does not show the stored offsets here, so any that a task can have written must pass: its region
 * or its file may be gone since.
 */
public final class AlteredOffsets {
  private static final Logger LOG = LoggerFactory.getLogger(AlteredOffsets.class);

  /** IoTDB makes a cluster's id from a random UUID. */
  private static final Pattern ANY_NODE =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}/\\d+");

  private final Disk disk;
  private final DataNode node;

  /** Null if it is off, or does not exist on this host. */
  private final @Nullable Slot slot;

  private final Set<Region> regions;

  private AlteredOffsets(Disk disk, ConnectorConfig config) throws IOException {
    this.disk = disk;
    this.node = config.dataNode(disk);
    SlotSettings settings = config.slot();
    this.slot = settings == null ? null : Slot.find(disk, node, settings);
    this.regions = new HashSet<>(node.regions(disk).keySet());
    if (slot != null) {
      regions.addAll(slot.regions());
    }
  }

  /**
   * Warns of what it cannot check. Any partition may be erased.
   *
   * @throws ConnectException for a malformed offset, or an edited one that names nothing
   */
  public static void check(
      Disk disk, Map<String, String> settings, Map<Map<String, ?>, Map<String, ?>> offsets) {
    Map<String, RegionOffset> ofRegions = new TreeMap<>();
    offsets.forEach(
        (partition, offset) -> {
          Partitions.check(partition, offset);
          String name = Partitions.regionName(partition);
          if (name != null && offset != null) {
            ofRegions.put(name, RegionOffset.parse(offset));
          }
        });
    if (ofRegions.isEmpty()) {
      return;
    }
    try {
      AlteredOffsets here = new AlteredOffsets(disk, new ConnectorConfig(settings));
      ofRegions.forEach(here::check);
    } catch (IOException | SetupException | ConfigException e) {
      warnUnchecked(ofRegions.keySet(), Text.quote(Text.describe(e)));
    }
  }

  private void check(String partition, RegionOffset offset) {
    String problem;
    boolean edited;
    try {
      problem = problem(partition, offset);
      edited = offset.isEdited() || (problem != null && hasEditedEntry(partition, offset));
    } catch (IOException e) {
      warnUnchecked(Set.of(partition), Text.quote(Text.describe(e)));
      return;
    }
    if (problem != null && edited) {
      throw new ConnectException(problem + ". No offset was changed: see docs/offsets.md");
    }
    if (problem != null) {
      LOG.warn(
          "The offset of {} is accepted, since it has the form of one that a task stored. If you"
              + " have edited it, correct it before you resume the connector. {}",
          Text.quote(partition),
          problem);
    }
  }

  private @Nullable String problem(String partition, RegionOffset offset) throws IOException {
    String identity = partition.substring(0, partition.lastIndexOf('/'));
    String folder = partition.substring(identity.length() + 1);
    Region region = Region.parse(folder);
    if (!identity.equals(node.identity())) {
      // Without our slot, the folder at this path may be that of another host's DataNode.
      if (slot == null && ANY_NODE.matcher(identity).matches()) {
        warnUnchecked(Set.of(partition), "It sees DataNode " + Text.quote(node.identity()));
        return null;
      }
      return "The partition %s does not name DataNode %s, which is the one in %s. %s"
          .formatted(
              Text.quote(partition),
              Text.quote(node.identity()),
              Text.quote(node.dir()),
              suggestion(folder));
    }
    if (region == null || !regions.contains(region)) {
      return "DataNode %d has no region %s. %s"
          .formatted(node.id(), Text.quote(folder), suggestion(folder));
    }
    return positions(region).problem(offset.checkpoint());
  }

  private boolean hasEditedEntry(String partition, RegionOffset offset) throws IOException {
    for (Region region : regions) {
      if (partition.equals(node.identity() + "/" + region.folder())) {
        return positions(region).isPastIntactFile(offset.checkpoint());
      }
    }
    return false;
  }

  private PositionCheck positions(Region region) {
    WalStore store = slot == null ? WalStore.inPlace(node, region, disk) : slot.store(region);
    return new PositionCheck(disk, region, store);
  }

  private String suggestion(String folder) {
    if (regions.isEmpty()) {
      return "It has no region yet";
    }
    String nearest = Spelling.nearest(folder, regions.stream().map(Region::folder).toList());
    return "The nearest partition is " + Text.quote(node.identity() + "/" + nearest);
  }

  private static void warnUnchecked(Set<String> partitions, String reason) {
    LOG.warn(
        "This worker cannot check the offsets of {}. A wrong file or entry will fail the task, and"
            + " an offset for a wrong cluster, node or region will have no effect. {}",
        Text.quote(partitions),
        reason);
  }
}
