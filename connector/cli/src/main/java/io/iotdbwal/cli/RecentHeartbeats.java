package io.iotdbwal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.verify.HeartbeatJson;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Which nodes of a cluster have lately sent heartbeats for which regions. */
final class RecentHeartbeats {

  /** For a slow worker, and for its clock's difference from ours. */
  private static final long MARGIN_MILLIS = 15_000;

  private final String cluster;
  private final long windowMillis;
  private final long since;
  private final Map<Integer, SortedSet<Integer>> senders = new HashMap<>();
  private final Set<Integer> withoutOwners = new HashSet<>();
  private boolean sawJson;
  private boolean sawOther;

  /** One heartbeat may be missed. */
  RecentHeartbeats(String cluster, long intervalMillis, long now) {
    this.cluster = cluster;
    windowMillis = 2 * intervalMillis + MARGIN_MILLIS;
    since = now - windowMillis;
  }

  /** The wall clock from which a heartbeat counts. */
  long since() {
    return since;
  }

  long windowSeconds() {
    return windowMillis / 1000;
  }

  /** Takes the value of a record of the heartbeat topic, with or without its schema. */
  void accept(byte @Nullable [] bytes) {
    JsonNode value = HeartbeatJson.parse(bytes);
    if (!value.has("cluster")) {
      sawOther = true;
      return;
    }
    sawJson = true;
    Region region = Region.parse(value.path("region").asText(""));
    if (region == null
        || !cluster.equals(value.path("cluster").asText())
        || value.path("sent_at").asLong() < since) {
      return;
    }
    int node = value.path("node").asInt();
    if (value.path("term").isNumber()) {
      withoutOwners.remove(node);
    } else {
      withoutOwners.add(node);
    }
    if (!value.path("term").isNumber() || value.path("removed").asBoolean()) {
      senders(region.id()).remove(node);
    } else {
      senders(region.id()).add(node);
    }
  }

  /** False if the topic has recent records, but all from another converter than JSON's. */
  boolean areReadable() {
    return sawJson || !sawOther;
  }

  /** Whether a node's last heartbeat had no term, as under {@code skip} and {@code publish}. */
  boolean runsWithoutOwners(int node) {
    return withoutOwners.contains(node);
  }

  /** The nodes that publish a region as its owner. */
  SortedSet<Integer> senders(int regionId) {
    return senders.computeIfAbsent(regionId, none -> new TreeSet<>());
  }
}
