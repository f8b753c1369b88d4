package io.iotdbwal.catalog;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A data region and its replicas, as {@code SHOW REGIONS} lists them.
 *
 * @param statuses IoTDB's word for the state of each replica, by the id of its DataNode
 */
public record ReplicaSet(int regionId, String database, Map<Integer, String> statuses) {
  public ReplicaSet {
    statuses = Map.copyOf(statuses);
  }

  /** The region's name in records and metrics, which is that of its WAL folder. */
  public String region() {
    return database + "-" + regionId;
  }

  /**
   * The DataNode that publishes the region under {@code replicated.inserts=owner}, or null if no
   * replica is fully copied.
   *
   * <p>This is rendezvous hashing, so a region changes hands only if its owner leaves or a new
   * replica outranks it. A replica that is being removed still counts, so that one migration causes
   * at most one handover. Nodes that run different releases must agree, so the rule cannot change.
   */
  public @Nullable Integer owner() {
    return statuses.keySet().stream()
        .filter(node -> !"Adding".equals(statuses.get(node)))
        .max(Comparator.comparing(this::rank))
        .orElse(null);
  }

  /** Whether a node has a whole replica that is up, and is not being removed. */
  public boolean isInService(int node) {
    String status = statuses.get(node);
    return "Running".equals(status) || "ReadOnly".equals(status);
  }

  private String rank(int node) {
    byte[] name = (regionId + "/" + node).getBytes(StandardCharsets.UTF_8);
    return UUID.nameUUIDFromBytes(name).toString();
  }
}
