package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Delivery.Position;
import io.iotdbwal.e2e.Delivery.RowId;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.TopicReader;
import io.iotdbwal.testing.servers.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code kill -9} of the worker at seeded moments of a snapshot. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class SnapshotKillIT {
  private static final int KILLS = 10;

  private final Random random = new Random(Long.getLong("seed", 8));
  private final List<Long> killedAt = new ArrayList<>();

  @Test
  void atLeastOnce(Scenario s) {
    ConnectWorker worker = s.ownWorker();
    killAgainAndAgain(s, worker, new ResyncRig(s, s.node, worker));
  }

  @Test
  void exactlyOnce(Scenario s) {
    ConnectWorker worker = s.ownWorker().exactlyOnce();
    ResyncRig rig =
        new ResyncRig(
            s,
            s.node,
            worker,
            "exactly.once.support",
            "required",
            // A restarted worker waits for the transaction that its kill left open.
            "producer.override.transaction.timeout.ms",
            "15000");
    assertThat(killAgainAndAgain(s, worker, rig)).as("repeated records of the log").isZero();
  }

  /** Gives the number of the log's records that were repeated. */
  private int killAgainAndAgain(Scenario s, ConnectWorker worker, ResyncRig rig) {
    rig.writeHistory(2000);
    s.pin(rig.pipeline);
    worker.start().awaitReady();
    rig.writer.start();
    rig.pipeline.start();
    for (int kill = 0; kill < KILLS; kill++) {
      int run = kill;
      rig.readUntil(
          "the snapshot to flow",
          () ->
              rig.mirror.resentRows("initial").stream().anyMatch(row -> run(row.sentAt()) == run));
      Wait.pause(Duration.ofMillis(random.nextInt(1500)));
      worker.process().kill();
      killedAt.add(System.currentTimeMillis());
      worker.start().awaitReady();
    }
    rig.awaitCompleted("initial", Plant.REGIONS);
    rig.assertEqualsSelect();

    List<Delivery> rows = rig.mirror.resentRows("initial");
    assertThat(rows.stream().map(row -> run(row.sentAt())).distinct())
        .as("runs of the worker that sent part of the snapshot")
        .hasSize(KILLS + 1);
    rig.assertOverlappedWrites("initial");
    rig.assertResyncedOnlyFor("history");
    int confirmed = assertConfirmedRowsAreNotRepeated(rows, storedEpochs(s));
    int repeated = assertFirstDeliveriesGrow(rig.mirror.deliveries);
    rig.report(
        "initial",
        "kills",
        KILLS,
        "rows confirmed before a kill",
        confirmed,
        "rows repeated",
        rows.size() - rows.stream().map(Delivery::row).distinct().count(),
        "log records repeated",
        repeated);
    return repeated;
  }

  /** Which run of the worker, counted from 0, made a record with this timestamp. */
  private int run(long timestamp) {
    return (int) killedAt.stream().filter(kill -> kill < timestamp).count();
  }

  /** For each run of the worker, the last epoch that it stored for each region. */
  private Map<Integer, Map<String, Long>> storedEpochs(Scenario s) {
    Map<Integer, Map<String, Long>> epochs = new HashMap<>();
    try (TopicReader offsets = s.broker.read("connect-" + s.name + "-offset")) {
      offsets.drain(
          record -> {
            String partition = JsonText.parse(record.key()).at("/1/wal").asText();
            epochs
                .computeIfAbsent(run(record.timestamp()), run -> new HashMap<>())
                .put(
                    partition.substring(partition.lastIndexOf('/') + 1),
                    JsonText.parse(record.value()).path("epoch").asLong());
          });
    }
    return epochs;
  }

  /** A chunk is confirmed if the run that sent it has stored a later epoch. */
  private int assertConfirmedRowsAreNotRepeated(
      List<Delivery> rows, Map<Integer, Map<String, Long>> stored) {
    Map<RowId, Delivery> confirmed = new HashMap<>();
    for (Delivery row : rows) {
      assertThat(confirmed.get(row.row())).as("the confirmed delivery before %s", row).isNull();
      long epoch = stored.getOrDefault(run(row.sentAt()), Map.of()).getOrDefault(row.region(), -1L);
      if (row.position().epoch() < epoch) {
        confirmed.put(row.row(), row);
      }
    }
    int beforeAKill =
        (int) confirmed.values().stream().filter(r -> run(r.sentAt()) < KILLS).count();
    assertThat(beforeAKill).as("rows confirmed before a kill").isPositive();
    return beforeAKill;
  }

  /** A repeat from the log may have a higher epoch. A chunk that is sent again is a new chunk. */
  private static int assertFirstDeliveriesGrow(List<Delivery> deliveries) {
    Map<String, Position> highest = new HashMap<>();
    Set<List<Object>> logged = new HashSet<>();
    int repeated = 0;
    for (Delivery delivery : deliveries) {
      Position at = delivery.position();
      if (!delivery.isResync()
          && !logged.add(List.of(delivery.region(), at.file(), at.entry(), at.row()))) {
        repeated++;
        continue;
      }
      Position before = highest.put(delivery.region(), at);
      if (before != null) {
        assertThat(at).as("%s", delivery).isGreaterThan(before);
      }
    }
    return repeated;
  }
}
