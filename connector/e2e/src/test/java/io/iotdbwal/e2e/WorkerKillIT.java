package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.RowWriter.Row;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code kill -9} of the worker at seeded random moments under load. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class WorkerKillIT {
  private static final int KILLS = 20;
  private static final int TABLET_ROWS = 100_000;

  private final Random random = new Random(Long.getLong("seed", 6));

  @Test
  void atLeastOnce(Scenario s) {
    ConnectWorker worker = s.ownWorker().property("offset.flush.interval.ms", "100");
    killAgainAndAgain(s, worker, s.pipeline(s.name, worker, s.node));
  }

  @Test
  void exactlyOnce(Scenario s) {
    ConnectWorker worker = s.ownWorker().exactlyOnce();
    Pipeline pipeline =
        s.pipeline(
            s.name,
            worker,
            s.node,
            "exactly.once.support",
            "required",
            // A restarted worker waits for the transaction that its kill left open.
            "producer.override.transaction.timeout.ms",
            "15000");
    killAgainAndAgain(s, worker, pipeline);
    assertThat(pipeline.received.repeated()).isZero();
  }

  private void killAgainAndAgain(Scenario s, ConnectWorker worker, Pipeline pipeline) {
    s.pin(pipeline);
    worker.start().awaitReady();
    pipeline.start();
    s.closeAfter(new Load(s.node, Duration.ofSeconds(2), client -> client.execute("FLUSH")));
    ReceivedRows received = pipeline.received;
    int insideTablet = 0;
    for (int kill = 0; kill < KILLS; kill++) {
      if (kill % 4 == 1) {
        insideTablet += killInsideTablet(s, worker, pipeline) ? 1 : 0;
        worker.start().awaitReady();
        continue;
      }
      try (Load writes =
          new Load(
              s.node, Duration.ofMillis(30), client -> s.writer.write(client, s.database, 60))) {
        received.read();
        int before = received.distinct();
        pipeline.readUntil("rows to flow", () -> received.distinct() > before);
        Wait.pause(Duration.ofMillis(random.nextInt(2000)));
        worker.process().kill();
        worker.start().awaitReady();
        assertThat(writes.succeeded()).isPositive();
      }
    }

    pipeline.assertNothingLost(s.database);
    pipeline.awaitSlotDrained();
    received.read();
    s.report(received, "kills", KILLS, "inside a tablet", insideTablet);
    assertThat(insideTablet).as("kills with a tablet partly published").isGreaterThanOrEqualTo(3);
  }

  private boolean killInsideTablet(Scenario s, ConnectWorker worker, Pipeline pipeline) {
    pipeline.awaitAllRows();
    List<Row> tablet;
    try (IotdbClient client = s.node.tree()) {
      tablet = s.writer.write(client, s.database, TABLET_ROWS);
    }
    Row mark = tablet.get(random.nextInt(TABLET_ROWS / 3));
    pipeline.readUntil("a row inside the tablet", () -> pipeline.received.has(mark));
    worker.process().kill();
    pipeline.received.read();
    return pipeline.received.has(tablet.get(0))
        && !pipeline.received.has(tablet.get(TABLET_ROWS - 1));
  }
}
