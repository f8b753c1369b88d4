package io.iotdbwal.cli;

import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.node.Region;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * What a node can tell of one published region.
 *
 * @param owner null if it is not known, or if regions have no owners
 * @param replicas the ids of their DataNodes, as far as they are known
 * @param listed null unless IoTDB has just listed the region
 */
record RegionStatus(
    Region region,
    Role role,
    @Nullable Integer owner,
    SortedSet<Integer> replicas,
    @Nullable ReplicaSet listed) {

  /** What this node is to a region. */
  enum Role {
    OWNER,
    /** It has a replica, and publishes nothing of it. */
    STANDBY,
    /** It has no replica. */
    NONE,
    /** It publishes its replica, since regions have no owners. */
    PUBLISHER
  }

  int id() {
    return region.id();
  }

  /** IoTDB's word for a replica's state, or null if IoTDB has not listed the region. */
  @Nullable String state(int node) {
    return listed == null ? null : listed.statuses().get(node);
  }

  boolean isPublishedHere() {
    return role == Role.OWNER || role == Role.PUBLISHER;
  }
}
