package io.iotdbwal.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.client.GapAwareConsumer;
import io.iotdbwal.client.GapEvent;
import io.iotdbwal.client.WalGapException;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.ConnectRest;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.Metrics;
import io.iotdbwal.testing.servers.Sandbox;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.Tuning;
import io.iotdbwal.testing.servers.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows the manual: the packaged plugin on a stock worker, set up by the files of {@code config/}
 * with only addresses and paths changed. It reads a corpus copy in which one region lacks a file.
 * The corpus has no data files, so {@code snapshot.mode} is {@code no_data}.
 */
abstract class ShippedConfigurationScenario {
  private static final String CASE = "iotdb-2.0.10/fragments";
  private static final String WHOLE_DATABASE = "root.mast24.press25";
  private static final String DAMAGED_REGION = "kiln43-3";
  private static final String FILE_GAP = "subscription_consensus_wal_file_gap";

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path dir;

  /** Returns its address. */
  abstract String startBroker(Sandbox sandbox);

  @Test
  void recordsGapAndMetricsArriveAsTheManualSays() throws Exception {
    Map<String, String> connector = ExampleConnector.fromJson();
    connector.put("iotdb.datanode.dir", damagedCopy().toString());
    connector.put("snapshot.mode", "no_data");
    try (Sandbox sandbox = new Sandbox(dir.resolve("sandbox"), Tuning.QUICK_START)) {
      String broker = startBroker(sandbox);
      ConnectWorker worker = startWorker(sandbox, broker);
      worker.rest().put("plant", connector);
      worker.rest().awaitRunning("plant");

      consumerGetsTheWholeRegionAndTheGap(broker);
      gapTopicNeverExpires(broker);
      countersCanBeReset(worker);
      failureIsVisibleToTheAlerts(worker, connector);
      standaloneWorkerPublishesToo(sandbox, broker);
    }
  }

  private static void consumerGetsTheWholeRegionAndTheGap(String broker) throws IOException {
    List<String> expected =
        Files.readAllLines(Corpus.ROOT.resolve(CASE).resolve("expected.jsonl")).stream()
            .map(JsonText::parse)
            .filter(change -> change.path("database").asText().equals(WHOLE_DATABASE))
            .map(ShippedConfigurationScenario::summary)
            .toList();
    List<String> changes = new ArrayList<>();
    List<GapEvent> gaps = new ArrayList<>();
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            broker,
            "group.id",
            "warehouse",
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false,
            "metadata.max.age.ms",
            500);
    try (var consumer =
        new GapAwareConsumer<>(
            config, new StringDeserializer(), new StringDeserializer(), "iotdb-gaps")) {
      consumer.subscribe(Pattern.compile("iotdb\\.root\\..*"));
      Wait.until(
          "the records and the gap",
          () -> {
            try {
              consumer
                  .poll(Duration.ofMillis(100))
                  .forEach(r -> changes.add(summary(JsonText.parse(r.value()))));
            } catch (WalGapException gap) {
              gaps.add(gap.event().orElseThrow(() -> gap));
            }
            return changes.size() >= expected.size() && !gaps.isEmpty();
          });
    }
    assertThat(changes).isNotEmpty().isEqualTo(expected);
    assertThat(gaps).extracting(GapEvent::region).containsExactly(DAMAGED_REGION);
    assertThat(gaps.get(0).files())
        .extracting(GapEvent.FileDetail::cause)
        .containsExactly("missing");
  }

  private static void gapTopicNeverExpires(String broker) throws Exception {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, "iotdb-gaps");
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker))) {
      var config = admin.describeConfigs(List.of(topic)).all().get().get(topic);
      assertThat(config.get("retention.ms").value()).isEqualTo("-1");
    }
  }

  private static void countersCanBeReset(ConnectWorker worker) {
    eventually(() -> assertThat(damagedRegion(worker).sum(FILE_GAP)).hasValue(1));
    ConnectRest rest = worker.rest();
    // From an offset before the gap, the task would rightly find it again.
    eventually(
        () ->
            assertThat(rest.offsets("plant").values())
                .anyMatch(offset -> offset.path("file_gap").asLong() == 1));
    rest.stop("plant");
    JsonNode offsets = rest.call("GET", "/connectors/plant/offsets", "");
    for (JsonNode stored : offsets.path("offsets")) {
      ((ObjectNode) stored.path("offset"))
          .remove(List.of("file_gap", "file_gap_entries", "wal_gap", "unproven_files"));
    }
    rest.call("PATCH", "/connectors/plant/offsets", offsets.toString());
    rest.resume("plant");
    eventually(
        () -> {
          Metrics region = damagedRegion(worker);
          assertThat(region.sum("iotdb_wal_position_file").orElse(0)).isGreaterThan(5);
          assertThat(region.sum(FILE_GAP)).hasValue(0);
          assertThat(region.sum("subscription_consensus_wal_gap")).hasValue(0);
        });
  }

  private void failureIsVisibleToTheAlerts(ConnectWorker worker, Map<String, String> connector) {
    // The worker fails a task whose transformation cannot handle a record.
    String name = "odd \"温度\", *";
    connector.put("name", name);
    connector.put("record.encoding", "struct");
    connector.remove("value.converter");
    connector.put("transforms", "broken");
    connector.put(
        "transforms.broken.type", "org.apache.kafka.connect.transforms.ExtractField$Value");
    connector.put("transforms.broken.field", "absent");
    worker.rest().put(name, connector);
    eventually(
        () -> {
          Metrics metrics = worker.scrape().of(name);
          assertThat(metrics.where("status", "failed").sum("kafka_connect_task_status"))
              .hasValue(1);
          assertThat(metrics.where("status", "running").sum("kafka_connect_connector_status"))
              .hasValue(1);
          assertThat(
                  metrics
                      .where("class", connector.get("connector.class"))
                      .sum("kafka_connect_connector_class"))
              .hasValue(1);
        });
  }

  private void standaloneWorkerPublishesToo(Sandbox sandbox, String broker) {
    Path offsets = dir.resolve("standalone.offsets");
    Map<String, String> worker = Checkout.configProperties("connect-standalone.properties");
    worker.put("bootstrap.servers", broker);
    worker.put("listeners", "http://127.0.0.1:0");
    worker.put("plugin.path", sandbox.dir().resolve("plugins").toString());
    worker.put("plugin.discovery", "service_load");
    worker.put("offset.storage.file.filename", offsets.toString());
    Map<String, String> connector = Checkout.configProperties("connector.properties");
    connector.put("name", "standalone");
    connector.put("snapshot.mode", "no_data");
    connector.put("iotdb.datanode.dir", dir.resolve("data/datanode").toString());

    JavaProcess process = sandbox.process("standalone");
    process.start(
        List.of("-Xmx512m"),
        KafkaRelease.V4.classPath(),
        "org.apache.kafka.connect.cli.ConnectStandalone",
        SandboxFiles.writeProperties(dir.resolve("worker.properties"), worker).toString(),
        SandboxFiles.writeProperties(dir.resolve("connector.properties"), connector).toString());
    // An offset is stored only once Kafka has acknowledged its record.
    await()
        .atMost(Duration.ofMinutes(1))
        .failFast(() -> !process.isRunning())
        .untilAsserted(() -> assertThat(offsets).content(ISO_8859_1).contains(WHOLE_DATABASE));
  }

  private static ConnectWorker startWorker(Sandbox sandbox, String broker) {
    // The sandbox's broker is never started: it only picks the worker's release.
    ConnectWorker worker =
        sandbox.worker(sandbox.broker(KafkaRelease.V4), "shipped").withJmxAgent();
    Map<String, String> shipped = Checkout.configProperties("connect-distributed.properties");
    shipped.keySet().removeAll(List.of("listeners", "plugin.path"));
    shipped.forEach(worker::property);
    return worker.property("bootstrap.servers", broker).start().awaitReady();
  }

  private Path damagedCopy() throws IOException {
    Path node = Corpus.copy(CASE, dir.resolve("data"));
    Files.delete(node.resolve("wal/" + DAMAGED_REGION + "/_5-10-1.wal"));
    return node;
  }

  private static Metrics damagedRegion(ConnectWorker worker) {
    return worker.scrape().of("plant").where("region", DAMAGED_REGION);
  }

  private static String summary(JsonNode change) {
    return change.path("op").asText()
        + " "
        + change.path("device").asText("")
        + " "
        + change.path("time").asLong();
  }

  private static void eventually(ThrowingRunnable assertions) {
    await().atMost(Duration.ofMinutes(1)).untilAsserted(assertions);
  }
}
