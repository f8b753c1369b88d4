package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbCluster;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.Sandbox;
import io.iotdbwal.testing.servers.SandboxException;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.json.JsonFactory;

/** The servers and backlogs of one run. Each is made when a part first asks for it. */
final class Rig {
  static final int DEFAULT_WAL_DELAY_MILLIS = 1000;

  final Sandbox sandbox;
  final Report report;
  final int rounds;

  private final double scale;
  private final Map<Workload, RecordedBacklog> backlogs = new HashMap<>();
  private @Nullable IotdbCluster iotdb;
  private @Nullable KafkaBroker broker;
  private @Nullable ConnectWorker worker;
  private int names;

  Rig(Sandbox sandbox, Report report, double scale, int rounds) {
    this.sandbox = sandbox;
    this.report = report;
    this.scale = scale;
    this.rounds = rounds;
  }

  int scaled(int full) {
    return (int) Math.max(1, Math.round(full * scale));
  }

  /** A name that no connector, topic or group of this run has had. */
  String newName() {
    return "run" + ++names;
  }

  RecordedBacklog usual() {
    return backlog(Workload.tablets("bench", scaled(2_000_000)));
  }

  RecordedBacklog warmUp() {
    return backlog(Workload.tablets("warmup", scaled(1_000_000)));
  }

  RecordedBacklog fullPrecision() {
    return backlog(Workload.tablets("precise", scaled(2_000_000)).atFullPrecision());
  }

  /** At full scale, one segment of nearly the largest size that IoTDB writes. */
  RecordedBacklog oneSegment() {
    return backlog(Workload.tablets("segment", scaled(100_000)));
  }

  RecordedBacklog singleRows() {
    return backlog(Workload.singleRows("single", scaled(30_000)));
  }

  RecordedBacklog wideTable() {
    return backlog(Workload.wideTable("wide", scaled(50_000)));
  }

  IotdbCluster iotdb() {
    if (iotdb == null) {
      report.progress("Starting IoTDB");
      iotdb =
          sandbox
              .iotdb(1)
              .heap("3g")
              .property("data_region_group_extension_policy", "CUSTOM")
              .property("default_data_region_group_num_per_database", "1")
              // Files are then deleted only by FLUSH, when the backlog has its links.
              .property("delete_wal_files_period_in_ms", "86400000")
              .start()
              .awaitReady();
    }
    return iotdb;
  }

  void setWalDelay(int millis) {
    execute("SET CONFIGURATION 'wal_async_mode_fsync_delay_in_ms' = '" + millis + "'");
  }

  void execute(String sql) {
    try (IotdbClient client = iotdb().node(0).tree()) {
      client.execute(sql);
    }
  }

  KafkaBroker broker() {
    if (broker == null) {
      report.progress("Starting Kafka");
      broker =
          sandbox
              .broker(KafkaRelease.V4)
              .heap("1g")
              // Every run is timed by the broker's clock.
              .property("log.message.timestamp.type", "LogAppendTime")
              .property("log.segment.delete.delay.ms", "0")
              .start()
              .awaitReady();
    }
    return broker;
  }

  /** The worker for whatever does not test a small heap. */
  ConnectWorker worker() {
    if (worker == null) {
      worker = newWorker("1g", Map.of());
    }
    return worker;
  }

  /**
   * A worker that ends at its first OutOfMemoryError.
   *
   * @param changes settings that differ from those of {@code config/}
   */
  ConnectWorker newWorker(String heap, Map<String, String> changes) {
    ConnectWorker started = unstartedWorker(heap);
    changes.forEach(started::property);
    return started.start().awaitReady();
  }

  /** The same, with an agent that serves its gauges. */
  ConnectWorker newWorkerWithGauges(String heap) {
    return unstartedWorker(heap).withJmxAgent().start().awaitReady();
  }

  ConnectWorker unstartedWorker(String heap) {
    KafkaBroker kafka = broker();
    report.progress("Starting a worker with a heap of " + heap);
    return sandbox
        .worker(kafka, newName())
        .heap(heap)
        .jvmOption("-Xms" + heap)
        .jvmOption("-Xlog:gc:file=" + Heap.LOG)
        .plugin(memoryPlugin())
        .property("offset.flush.interval.ms", ShippedSettings.worker("offset.flush.interval.ms"))
        // Kafka's defaults, where the sandbox has shorter ones.
        .property("session.timeout.ms", "10000")
        .property("heartbeat.interval.ms", "3000");
  }

  RecordedBacklog backlog(Workload workload) {
    RecordedBacklog backlog = backlogs.get(workload);
    if (backlog == null) {
      IotdbCluster cluster = iotdb();
      report.progress("Writing %,d rows to %s", workload.rows(), workload.database());
      Path home = sandbox.dir().resolve("backlogs").resolve(workload.name());
      backlog = RecordedBacklog.ingest(cluster.node(0), workload, home);
      backlogs.put(workload, backlog);
      report.line(
          "WAL of %s: %,d rows of %d columns, %d an insert, in %d sealed files of %.1f MB in all",
          workload.database(),
          workload.rows(),
          workload.columns(),
          workload.rowsPerInsert(),
          RecordedBacklog.sealed(backlog.region()).size(),
          backlog.bytes() / 1e6);
    }
    return backlog;
  }

  /** A plugin path with the jars that {@link MemoryConnector} needs. */
  private Path memoryPlugin() {
    Path path = sandbox.dir().resolve("memory-plugin");
    try {
      Path plugin = Files.createDirectories(path.resolve("memory"));
      for (Class<?> type : List.of(MemoryConnector.class, JsonFactory.class)) {
        Path jar = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
        if (Files.notExists(plugin.resolve(jar.getFileName()))) {
          Files.copy(jar, plugin.resolve(jar.getFileName()));
        }
      }
      return path;
    } catch (IOException | URISyntaxException e) {
      throw new SandboxException("Cannot copy the benchmark's jars to " + path, e);
    }
  }
}
