package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.IotdbClient;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** 4 KiB files, a FLUSH every 200 ms, and databases that come and go. */
@ExtendWith(EndToEnd.class)
class ChurnIT {
  /** Files live for milliseconds here. With {@code pin}, a pause of one JVM misses none. */
  @Test
  void connectorAndPin(Scenario s) {
    Pipeline pipeline = s.pipeline("tasks.max", "2").start();
    s.pin(pipeline);
    churn(s, pipeline, 6);
  }

  @Test
  @Tag("faults")
  void connectorAlone(Scenario s) {
    churn(s, s.pipeline("tasks.max", "2").start(), 30);
  }

  private static void churn(Scenario s, Pipeline pipeline, int dropped) {
    Random random = new Random(4);
    Load writes =
        s.closeAfter(
            new Load(
                s.node,
                Duration.ofMillis(10),
                client -> s.writer.write(client, s.database, 1 + random.nextInt(150))));
    writes.awaitMore(1);
    Load flushes =
        s.closeAfter(new Load(s.node, Duration.ofMillis(200), client -> client.execute("FLUSH")));
    try (IotdbClient client = s.node.tree()) {
      for (int i = 0; i < dropped; i++) {
        // Names come back, each time with a new region.
        String database = s.database + "x" + i % 3;
        for (int request = 0; request < 1 + i % 6 * 8; request++) {
          s.writer.write(client, database, 100);
        }
        client.execute("DROP DATABASE " + database);
      }
    }
    writes.close();
    flushes.close();

    pipeline.assertNothingLost(s.database);
    pipeline.awaitSlotDrained();
    assertThat(pipeline.received.repeated()).isZero();
    assertThat(pipeline.gauge("iotdb_wal_unproven_files")).isZero();
    assertThat(flushes.succeeded()).isGreaterThan(dropped);
    s.report(
        pipeline.received,
        "files of the lasting database",
        pipeline.offset(s.database).path("file"),
        "flushes",
        flushes.succeeded(),
        "databases dropped",
        dropped);
  }
}
