package io.iotdbwal.connect.offset;

import io.iotdbwal.connect.config.CatalogTopic;
import io.iotdbwal.io.Text;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Source partitions. One key, because Connect looks offsets up by their JSON text. */
public final class Partitions {
  /** The same for every DataNode, so that a task can tell that it has landed on another. */
  public static final Map<String, String> NODE = of("node");

  private static final String KEY = "wal";

  private Partitions() {}

  public static Map<String, String> of(String value) {
    return Map.of(KEY, value);
  }

  public static Map<String, String> of(CatalogTopic topic) {
    return of(Text.label(topic));
  }

  /**
   * Checks the shape of offsets that an operator has written. A null offset is a reset.
   *
   * @throws ConnectException naming what is wrong
   */
  static void check(@Nullable Map<String, ?> partition, @Nullable Map<String, ?> offset) {
    if (offset == null) {
      return; // Any partition may be erased, a mistyped one too.
    }
    if (NODE.equals(partition)) {
      NodeOffset.parse(offset);
    } else if (Stream.of(CatalogTopic.values()).anyMatch(topic -> of(topic).equals(partition))) {
      CatalogOffset.parse(offset);
    } else if (regionName(partition) != null) {
      RegionOffset.parse(offset);
    } else {
      throw new ConnectException(
          "The partition must be {\"wal\": \"<cluster_id>/<data_node_id>/<region folder>\"}, not "
              + Text.quote(String.valueOf(partition)));
    }
  }

  /** The value of a partition that has the form of a region's, or null. */
  static @Nullable String regionName(@Nullable Map<String, ?> partition) {
    return partition != null
            && partition.size() == 1
            && partition.get(KEY) instanceof String value
            && value.matches("(?s)[^/]+/\\d+/[^/]+-\\d+")
        ? value
        : null;
  }

  static void checkVersion(Map<String, ?> offset) {
    Object version = offset.get("v");
    if (version != null && !(version instanceof Number number && number.doubleValue() == 1)) {
      throw new ConnectException(
          "The offset has format version " + version + ", and this release reads 1");
    }
  }
}
