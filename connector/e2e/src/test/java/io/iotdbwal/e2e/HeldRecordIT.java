package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.TopicReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Some records are not acknowledged, although Kafka is up. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class HeldRecordIT {
  private static final String STALLED = "iotdb_wal_seconds_stalled";

  @Test
  void heartbeatPartitionOffline(Scenario s) throws Exception {
    Admin admin = s.closeAfter(s.broker.admin());
    KafkaBroker second = s.servers.sandbox.broker(KafkaRelease.V4).join(s.broker, 2).heap("256m");
    s.closeAfter(() -> admin.unregisterBroker(2).all().get());
    s.closeAfter(second.process()::stop);
    second.start().awaitReady();
    await("the second broker").until(() -> admin.describeCluster().nodes().get().size() == 2);
    String heartbeats = s.name + "-heartbeat";
    List<NewTopic> topics =
        List.of(
            new NewTopic(heartbeats, Map.of(0, List.of(2))),
            new NewTopic(s.name + "." + s.database, Map.of(0, List.of(1))));
    admin.createTopics(topics).all().get();
    s.write(1, 10);
    Pipeline pipeline = s.pipeline("heartbeat.interval.ms", "500");
    pipeline.start().awaitSettled(s.database);

    second.process().stop();
    await("the region to count as stalled")
        .until(
            () -> {
              s.write(1, 10);
              return pipeline.gauge(STALLED) > 0;
            });
    s.write(40, 5000);
    pipeline.readUntil(
        "the warning and the pause",
        () ->
            pipeline.gauge(STALLED) >= 20
                && s.worker.process().log().contains("topic \"" + heartbeats + "\" has waited"));
    long polled = pipeline.gauge("iotdb_wal_records");
    assertThat(polled).as("rows read of over 200,000").isLessThan(60_000);

    second.start().awaitReady();
    pipeline.assertNothingLost(s.database);
    assertThat(pipeline.gauge(STALLED)).isZero();
    s.report(pipeline.received, "rows read while offline", polled);
  }

  /** The producer writes the records after a refused one, and the restart repeats them. */
  @Test
  void brokerRefusesOneRecord(Scenario s) throws Exception {
    String topic = s.name + "." + s.database;
    Admin admin = s.closeAfter(s.broker.admin());
    NewTopic small =
        new NewTopic(topic, 1, (short) 1).configs(Map.of("max.message.bytes", "50000"));
    admin.createTopics(List.of(small)).all().get();
    try (IotdbClient client = s.node.tree()) {
      client.execute(
          "INSERT INTO %s.d(time,a) VALUES (1,'x'),(2,'x'),(3,'%s'),(4,'x'),(5,'x')"
              .formatted(s.database, "x".repeat(100_000)));
    }
    Pipeline pipeline = s.pipeline("producer.override.enable.idempotence", "true");
    pipeline.rest().put(s.name, pipeline.config);
    await("the task to fail").until(() -> !pipeline.rest().failures(s.name).isEmpty());

    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    ConfigEntry limit = new ConfigEntry("max.message.bytes", "1000000");
    AlterConfigOp raise = new AlterConfigOp(limit, AlterConfigOp.OpType.SET);
    admin.incrementalAlterConfigs(Map.of(resource, List.of(raise))).all().get();
    TopicReader reader = s.closeAfter(s.broker.read(topic));
    List<Long> times = new ArrayList<>();
    await("the refused row and those after it")
        .untilAsserted(
            () -> {
              pipeline.rest().restartFailed(s.name);
              reader.drain(
                  record -> times.add(JsonText.parse(record.value()).path("time").asLong()));
              assertThat(times).containsSequence(3L, 4L, 5L);
            });

    assertThat(times).startsWith(1L, 2L).endsWith(3L, 4L, 5L);
    assertThat(pipeline.received.gaps()).isEmpty();
    s.report("the partition holds", times);
  }

  @Test
  void exactlyOnceWithHeartbeatsDroppedByATransformation(Scenario s) {
    ConnectWorker worker = s.ownWorker().exactlyOnce().start();
    s.write(10, 500);
    Pipeline pipeline = s.pipeline(s.name, worker.awaitReady(), s.node);
    pipeline.config.putAll(
        Map.of(
            "max.unacknowledged.bytes", "1",
            "transforms", "drop",
            "transforms.drop.type", "org.apache.kafka.connect.transforms.Filter"));
    pipeline.start();

    await("the warnings")
        .untilAsserted(
            () ->
                assertThat(worker.process().log())
                    .contains("The transformation \"drop\" also applies to")
                    .contains("a transformation drops the heartbeats for \"" + s.name));
    assertThat(pipeline.gauge(STALLED)).isPositive();

    pipeline.config.remove("transforms");
    pipeline.start().assertNothingLost(s.database);
    assertThat(pipeline.received.repeated()).isZero();
    s.report(pipeline.received);
  }
}
