package io.iotdbwal.cli;

import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.resync.ExpiryBounds;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the DataNode's folder and the slot tell {@code verify}, where it runs beside them. */
record LocalNode(DataNode node, Map<Origin, Region> regions, ExpiryBounds expiry) {
  static LocalNode read(ConnectorConfig config) throws IOException {
    DataNode node = config.dataNode(Disk.LOCAL);
    Map<Origin, Region> regions = new LinkedHashMap<>();
    for (Region region : node.regions(Disk.LOCAL).keySet()) {
      regions.put(new Origin(node.cluster(), node.id(), region.folder()), region);
    }
    SlotSettings slot = config.slot();
    return new LocalNode(
        node,
        regions,
        slot == null
            ? ExpiryBounds.NONE
            : ExpiryBounds.read(Disk.LOCAL, slot.dirsFor(node).get(0)));
  }

  /** The time in milliseconds below which a TTL that the connector saw can have expired rows. */
  @Nullable Long expiredBefore(Device device, long now) {
    String path = device.path();
    return path != null
        ? expiry.ofDevice(path).at(now)
        : expiry.ofTable(device.database(), Objects.requireNonNull(device.table())).at(now);
  }
}
