package io.iotdbwal.connect.offset;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.InitialPosition;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/**
 * Which DataNode the connector serves, and where each of its regions began. A task cannot list
 * stored partitions, so only this shows that a region was created or removed during downtime.
 */
public record NodeOffset(String dataNode, Map<Region, InitialPosition> regions) {
  private static final String REGION = "region:";

  /** Null before the connector's very first start. */
  public static @Nullable NodeOffset read(OffsetStorageReader store, DataNode node) {
    Map<String, Object> stored = store.offset(Partitions.NODE);
    NodeOffset offset = stored == null ? null : parse(stored);
    if (offset != null && !offset.dataNode.equals(node.identity())) {
      throw new ConnectException(
          ("This connector serves DataNode %s, but %s on this worker belongs to DataNode %s. Run it"
                  + " only on workers that see its node's folder. If the node was replaced, create"
                  + " a new connector, or reset this one's offsets and delete its slot")
              .formatted(
                  Text.quote(offset.dataNode),
                  Text.quote(node.dir()),
                  Text.quote(node.identity())));
    }
    return offset;
  }

  static NodeOffset parse(Map<String, ?> offset) {
    Partitions.checkVersion(offset);
    if (!(offset.get("datanode") instanceof String dataNode)) {
      throw new ConnectException("The node's offset needs datanode: <cluster_id>/<data_node_id>");
    }
    Map<Region, InitialPosition> regions = new HashMap<>();
    offset.forEach(
        (key, value) -> {
          if (key.equals("v") || key.equals("datanode")) {
            return;
          }
          Region region =
              key.startsWith(REGION) ? Region.parse(key.substring(REGION.length())) : null;
          InitialPosition start = InitialPosition.parse(String.valueOf(value));
          if (region == null || start == null) {
            throw new ConnectException(
                "The node's offset must have region:<folder> = <file>:<entry>:<start index>, not "
                    + Text.quote(key + " = " + value));
          }
          regions.put(region, start);
        });
    return new NodeOffset(dataNode, regions);
  }

  public Map<String, Object> toMap() {
    Map<String, Object> offset = new TreeMap<>(Map.of("v", 1L, "datanode", dataNode));
    regions.forEach((region, start) -> offset.put(REGION + region.folder(), start.format()));
    return Collections.unmodifiableMap(offset);
  }
}
