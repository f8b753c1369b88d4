package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.ConnectWorker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Kafka acknowledges records more slowly than a backlog can be read. */
@ExtendWith(EndToEnd.class)
class SlowKafkaIT {
  private static final int ROWS = 300_000;

  /** The producer's buffer has room for all these rows, and the heap has not. */
  @Test
  void throttledProducerInASmallHeap(Scenario s) throws Exception {
    ConnectWorker worker = s.ownWorker().heap("256m").start();
    s.write(ROWS / 5000, 5000);
    throttle(s, 100_000.0);
    Pipeline pipeline =
        s.pipeline(
            s.name,
            worker.awaitReady(),
            s.node,
            "producer.override.compression.type",
            "lz4",
            "producer.override.batch.size",
            "131072");
    pipeline.start();

    await("the task to wait for Kafka")
        .during(Duration.ofSeconds(3))
        .until(
            () -> {
              worker.process().requireRunning();
              long polled = pipeline.gauge("iotdb_wal_records");
              pipeline.received.read();
              long ahead = polled - pipeline.received.distinct();
              assertThat(ahead).as("rows that are not yet in Kafka").isLessThan(60_000);
              return ahead > 20_000;
            });
    throttle(s, null);

    pipeline.assertNothingLost(s.database);
    s.report(pipeline.received);
  }

  /** Connect acknowledges these records only with a transaction, and begins none for them. */
  @Test
  void exactlyOnceWithEveryRowDroppedByATransformation(Scenario s) {
    ConnectWorker worker = s.ownWorker().exactlyOnce().start();
    s.write(20, 500);
    Pipeline pipeline = s.pipeline(s.name, worker.awaitReady(), s.node);
    pipeline.config.putAll(
        Map.of(
            "max.unacknowledged.bytes", "1",
            "transforms", "drop",
            "transforms.drop.type", "org.apache.kafka.connect.transforms.Filter",
            "transforms.drop.predicate", "data",
            "predicates", "data",
            "predicates.data.type",
                "org.apache.kafka.connect.transforms.predicates.TopicNameMatches",
            "predicates.data.pattern", s.name + "\\..*"));

    pipeline.start().awaitSettled(s.database);
    assertThat(pipeline.gauge("iotdb_wal_records")).isEqualTo(10_000);
    assertThat(pipeline.received.distinct()).isZero();
  }

  /** Connect acknowledges these records only when their interval has passed. */
  @Test
  void transactionsByIntervalContinueWhileTheTaskWaits(Scenario s) {
    ConnectWorker worker = s.ownWorker().exactlyOnce().start();
    s.write(10, 500);
    Pipeline pipeline =
        s.pipeline(
            s.name,
            worker.awaitReady(),
            s.node,
            "transaction.boundary",
            "interval",
            "transaction.boundary.interval.ms",
            "1000",
            "max.unacknowledged.bytes",
            "1");

    pipeline.start().assertNothingLost(s.database);
    assertThat(pipeline.received.repeated()).isZero();
    s.report(pipeline.received);
  }

  /** Sets the quota of the task's producer, or lifts it for null. */
  private static void throttle(Scenario s, Double bytesPerSecond) throws Exception {
    ClientQuotaEntity producer =
        new ClientQuotaEntity(
            Map.of(ClientQuotaEntity.CLIENT_ID, "connector-producer-" + s.name + "-0"));
    ClientQuotaAlteration.Op rate =
        new ClientQuotaAlteration.Op("producer_byte_rate", bytesPerSecond);
    try (Admin admin = s.broker.admin()) {
      admin
          .alterClientQuotas(List.of(new ClientQuotaAlteration(producer, List.of(rate))))
          .all()
          .get();
    }
  }
}
