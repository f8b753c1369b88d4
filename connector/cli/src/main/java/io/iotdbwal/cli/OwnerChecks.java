package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.SetupException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Checks that each region has a running owner, for {@code doctor} and {@code status}. */
final class OwnerChecks {
  /** A warning for whoever names Kafka to a connector without owners. */
  static final String KAFKA_UNUSED = "Kafka is read only under replicated.inserts=owner";

  private static final String TOPIC = "owners";
  private static final String HEARTBEATS = "heartbeats";
  private static final String CONNECTORS_UNCHECKED =
      "Whether the owners' connectors run is unknown";

  private final Findings findings;
  private final ConnectorConfig config;
  private final Set<Integer> unowned = new HashSet<>();

  OwnerChecks(Findings findings, ConnectorConfig config) {
    this.findings = findings;
    this.config = config;
  }

  /** Null, with a finding that says why, if they cannot be read. */
  @Nullable RecentHeartbeats readHeartbeats(String cluster, @Nullable Map<String, Object> kafka) {
    if (kafka == null) {
      findings.unchecked(
          HEARTBEATS,
          CONNECTORS_UNCHECKED + ", since only their heartbeats show it",
          "Give --bootstrap-server HOST:PORT");
      return null;
    }
    RecentHeartbeats recent =
        new RecentHeartbeats(cluster, config.heartbeatMillis(), Time.SYSTEM.wallMillis());
    try {
      TopicTail.read(
          kafka, config.heartbeatTopic(), recent.since(), record -> recent.accept(record.value()));
    } catch (KafkaException e) {
      SetupException failure = KafkaOptions.explain(e, kafka);
      findings.warn(
          HEARTBEATS,
          CONNECTORS_UNCHECKED + ". " + failure.problem(),
          failure.remedy().orElse("Check --bootstrap-server and --command-config"));
      return null;
    }
    return recent;
  }

  /** Returns the ids of the regions that have no running owner. */
  Set<Integer> run(List<RegionStatus> regions, @Nullable RecentHeartbeats read) {
    RecentHeartbeats heartbeats = read != null && isUsable(read) ? read : null;
    for (RegionStatus region : regions) {
      check(region, heartbeats);
    }
    long stored = regions.stream().filter(each -> each.listed() == null).count();
    if (stored > 0) {
      findings.unchecked(
          TOPIC,
          ("IoTDB has not listed %s of %s regions. Their owners are as the slot has stored them,"
                  + " which may be out of date, and their replicas' states are unknown")
              .formatted(stored, regions.size()),
          "Fix the connection");
    } else if (unowned.isEmpty() && !regions.isEmpty()) {
      findings.ok(
          TOPIC,
          heartbeats == null
              ? "Each region's owner has its replica in service"
              : "Each region's owner has its replica in service, and sends heartbeats");
    }
    return unowned;
  }

  private boolean isUsable(RecentHeartbeats heartbeats) {
    if (!heartbeats.areReadable()) {
      findings.unchecked(
          HEARTBEATS,
          "%s, since the records of %s are not JSON"
              .formatted(CONNECTORS_UNCHECKED, Text.quote(config.heartbeatTopic())),
          "Rely on the alert IoTDBWalRegionUnowned");
    }
    return heartbeats.areReadable();
  }

  private void check(RegionStatus region, @Nullable RecentHeartbeats heartbeats) {
    Integer owner = region.owner();
    if (owner == null && region.listed() == null) {
      findings.warn(
          TOPIC,
          "The slot has stored no owner of %s, so this node does not publish it"
              .formatted(region.region()),
          "Fix the connection, from which the connector learns the owner");
    } else if (owner == null) {
      fail(region, "no replica is fully copied", "See in IoTDB's log why they are still Adding");
    } else if (region.listed() != null && !region.listed().isInService(owner)) {
      failOutOfService(region, owner);
    } else if (heartbeats != null) {
      checkHeartbeats(region, owner, heartbeats);
    }
  }

  private void failOutOfService(RegionStatus region, int owner) {
    String state = String.valueOf(region.state(owner));
    fail(
        region,
        "the replica of its owner, DataNode %s, is %s".formatted(owner, Text.quote(state)),
        state.equals("Removing")
            ? "Wait for the handover, which comes when IoTDB has removed that replica"
            : ("Start DataNode %s. If it is lost for good, remove it from the cluster: see"
                    + " docs/cluster-operations.md")
                .formatted(owner));
  }

  private void checkHeartbeats(RegionStatus region, int owner, RecentHeartbeats heartbeats) {
    SortedSet<Integer> senders = heartbeats.senders(region.id());
    if (senders.contains(owner)) {
      return;
    }
    if (region.listed() == null && !senders.isEmpty()) {
      findings.warn(
          TOPIC,
          "The slot names DataNode %s as the owner of %s, but its heartbeats come from DataNode %s"
              .formatted(
                  owner,
                  region.region(),
                  senders.stream().map(String::valueOf).collect(Collectors.joining(" and "))),
          "Fix the connection, from which the connector learns of a handover");
      return;
    }
    if (heartbeats.runsWithoutOwners(owner)) {
      fail(
          region,
          "its owner, DataNode %s, does not run under replicated.inserts=owner".formatted(owner),
          "Give that node's connector the same settings as this one");
      return;
    }
    fail(
        region,
        "its owner, DataNode %s, has sent no heartbeat to %s for %s s"
            .formatted(owner, Text.quote(config.heartbeatTopic()), heartbeats.windowSeconds()),
        "Start the connector on DataNode %s, or see in its worker's log why it waits"
            .formatted(owner));
  }

  private void fail(RegionStatus region, String cause, String remedy) {
    unowned.add(region.id());
    findings.fail(TOPIC, "No running owner for %s: %s".formatted(region.region(), cause), remedy);
  }
}
