package io.iotdbwal.e2e;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbCluster;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.Sandbox;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.Tuning;
import java.nio.file.Path;

/** The IoTDB, broker and worker that all tests share. Their logs stay in {@code target/servers}. */
final class Servers implements AutoCloseable {
  final Sandbox sandbox;
  final IotdbNode node;
  final KafkaBroker broker;
  final ConnectWorker worker;

  Servers() {
    Path dir = Checkout.root().resolve("connector/e2e/target/servers");
    SandboxFiles.deleteTree(dir);
    sandbox = new Sandbox(dir, Tuning.QUICK_START);
    IotdbCluster iotdb = iotdb(1).start();
    node = iotdb.node(0);
    broker =
        sandbox
            .broker(KafkaRelease.V4)
            .property("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000")
            .start();
    worker =
        sandbox
            .worker(broker, "shared")
            .withJmxAgent()
            .withSink()
            .property("config.providers", "file")
            .property(
                "config.providers.file.class",
                "org.apache.kafka.common.config.provider.FileConfigProvider")
            .start();

    iotdb.awaitReady();
    worker.awaitReady();
  }

  /**
   * A cluster in which an acknowledged row is in the WAL, files roll at 4 KiB and are deleted only
   * at a FLUSH or a shutdown, and a database has one region. A few files are enough for a
   * compaction, which is looked for each second. {@code -Diotdb.home} selects a release.
   */
  IotdbCluster iotdb(int dataNodes) {
    IotdbCluster cluster =
        sandbox
            .iotdb(dataNodes)
            .property("wal_mode", "SYNC")
            .property("wal_file_size_threshold_in_byte", "4096")
            .property("delete_wal_files_period_in_ms", "1000000000")
            .property("compaction_schedule_interval_in_ms", "1000")
            .property("inner_compaction_candidate_file_num", "3")
            .property("min_cross_compaction_unseq_file_level", "0")
            .property("data_region_group_extension_policy", "CUSTOM")
            .property("default_data_region_group_num_per_database", "1");
    String home = System.getProperty("iotdb.home");
    return home == null ? cluster : cluster.release(Path.of(home));
  }

  /** Starts whatever a test has left down. */
  void revive() {
    if (!node.process().isRunning()) {
      node.start().awaitReady();
    }
    if (!broker.process().isRunning()) {
      broker.start().awaitReady();
    }
    if (!worker.process().isRunning()) {
      worker.start();
    }
    worker.awaitReady();
  }

  @Override
  public void close() {
    sandbox.close();
  }
}
