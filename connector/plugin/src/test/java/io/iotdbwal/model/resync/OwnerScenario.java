package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.ManualThreads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A task on node 1 under {@code replicated.inserts=owner}. Every other node outranks it. */
abstract class OwnerScenario extends ResyncScenario {
  static final Map<Integer, String> OWNER = Map.of(1, "Running");
  static final Map<Integer, String> STANDBY = Map.of(1, "Running", 2, "Running");

  /** Longer than a poll of the catalog can be overdue. */
  static final long OUTAGE_MILLIS = 60_000;

  Feed feed;

  ResyncRig cluster(boolean table, Map<Integer, String> replicas) {
    feed = connected(table);
    feed.regions = Set.of(1);
    feed.replicas = replicas;
    rig.task.connectWith(
        (settings, cluster) -> {
          throw new AssertionError("The feed stands in for the connection");
        });
    return rig.set("replicated.inserts", "owner");
  }

  /** Changes the replicas, and lets the task see that. */
  void becomes(Map<Integer, String> replicas) {
    feed.replicas = replicas;
    feed.read();
    settle();
  }

  /** Runs until nothing more comes, with the routine polls of the catalog and the slot's limits. */
  void settle() {
    for (boolean news = true; news; news = rig.run(8000)) {
      if (feed.reachable) {
        feed.read();
      }
    }
    rig.task.jobs.turn(ManualThreads.LIMIT);
  }

  /** Starts a task, which has no reading yet. */
  void start() {
    feed.forget();
    rig.start();
  }

  long ownership(String attribute) {
    return (Long) rig.task.attribute("ownership", "", attribute);
  }

  List<Long> terms() {
    return rig.task.records().stream()
        .map(record -> record.at("/source/term").asLong())
        .distinct()
        .toList();
  }

  long slotFiles() {
    rig.task.time.advance(5000);
    return (Long) rig.task.attribute("slot", "", "Files");
  }

  List<String> inSlot(String folder) {
    try {
      Path path = ResyncRig.SLOT.resolve(folder);
      return rig.task.disk.stat(path) == null ? List.of() : rig.task.disk.list(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void assertSentNothingOfTheRegion() {
    assertThat(rig.task.records()).isEmpty();
    assertThat(rig.task.gaps()).isEmpty();
    assertThat(rig.task.notifications()).isEmpty();
    assertThat(rig.task.heartbeats()).allMatch(heartbeat -> heartbeat.get("region").isNull());
  }

  void assertRepairedHandovers(int count) {
    assertThat(rig.task.gaps())
        .extracting(gap -> gap.at("/files/0/cause").asText())
        .containsOnly("handover");
    assertThat(rig.gapIds()).hasSize(count).isEqualTo(rig.gapsIn("repaired_gaps"));
    assertExactCopy();
  }

  JsonNode lastHeartbeat() {
    List<JsonNode> all = rig.task.heartbeats();
    return all.get(all.size() - 1);
  }
}
