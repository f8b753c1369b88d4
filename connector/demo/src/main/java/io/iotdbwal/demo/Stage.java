package io.iotdbwal.demo;

import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbCluster;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.Metrics;
import io.iotdbwal.testing.servers.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The demo's servers and its source connector. */
final class Stage {
  static final String CONNECTOR = "demo";
  static final int SLOT_BYTES = 1 << 20;

  /** The connector's settings that are not defaults, apart from its folder and its connection. */
  static final Map<String, String> SETTINGS =
      Map.of(
          "snapshot.mode", "when_needed",
          "record.types", "true",
          "heartbeat.interval.ms", "1000",
          "notification.enabled.channels", "log,sink",
          "slot.max.bytes", String.valueOf(SLOT_BYTES));

  private final Sandbox sandbox;
  private final IotdbCluster iotdb;
  private final KafkaBroker broker;
  private final ConnectWorker worker;
  private final long startNanos = System.nanoTime();

  Stage(Sandbox sandbox, @Nullable Path iotdbHome) {
    this.sandbox = sandbox;
    iotdb =
        sandbox
            .iotdb(1)
            .property("wal_async_mode_fsync_delay_in_ms", "1")
            // Small files, so that a short outage spans several.
            .property("wal_file_size_threshold_in_byte", String.valueOf(SLOT_BYTES / 8))
            .property("data_region_group_extension_policy", "CUSTOM")
            .property("default_data_region_group_num_per_database", "1");
    if (iotdbHome != null) {
      iotdb.release(iotdbHome);
    }
    broker = sandbox.broker(KafkaRelease.V4);
    worker = sandbox.worker(broker, CONNECTOR).withJmxAgent().withSink();
  }

  void start() {
    progress("Starting IoTDB, a Kafka broker and a Connect worker in " + sandbox.dir());
    iotdb.start();
    broker.start();
    worker.start();
    iotdb.awaitReady();
    progress("IoTDB is up");
    broker.awaitReady();
    progress("Kafka is up");
    progress("Connect " + worker.awaitReady().rest().version() + " is up");
  }

  void startConnector() {
    worker.rest().put(CONNECTOR, config());
    worker.rest().awaitRunning(CONNECTOR);
  }

  JavaProcess startVerify() {
    return sandbox.command(List.of(), "verify", config(), "--bootstrap-server", broker.address());
  }

  Path dir() {
    return sandbox.dir();
  }

  IotdbNode node() {
    return iotdb.node(0);
  }

  KafkaBroker broker() {
    return broker;
  }

  ConnectWorker worker() {
    return worker;
  }

  Metrics gauges() {
    return worker.scrape().of(CONNECTOR);
  }

  /** Fails, with the reason, if a server has ended or the connector has failed. */
  void requireHealthy() {
    node().process().requireRunning();
    broker.process().requireRunning();
    worker.requireHealthy(CONNECTOR);
  }

  String addresses() {
    return """
      IoTDB    %s:%d, user root, password %s
               (2.0.1-beta listens on every interface, so the default password was replaced)
      Kafka    %s
      Connect  %s/connectors/%s/status
      Metrics  %s
      WAL      %s
      Logs     %s
    """
        .formatted(
            node().host(),
            node().rpcPort(),
            iotdb.password(),
            broker.address(),
            worker.rest().url(),
            CONNECTOR,
            worker.metricsUrl(),
            node().dataDir().resolve("wal"),
            sandbox.dir());
  }

  private Map<String, String> config() {
    Map<String, String> config = node().connectorConfig();
    config.put("name", CONNECTOR);
    config.putAll(SETTINGS);
    config.putAll(iotdb.root().connectorConfig());
    return config;
  }

  private void progress(String text) {
    long seconds = Duration.ofNanos(System.nanoTime() - startNanos).toSeconds();
    System.err.printf("[%3d s] %s%n", seconds, text);
  }
}
