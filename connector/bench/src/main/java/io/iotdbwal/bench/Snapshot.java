package io.iotdbwal.bench;

import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An initial snapshot in a small heap, while live rows go to the same region. */
final class Snapshot {
  private static final int ROWS = 20_000_000;
  private static final List<Integer> DEVICES = List.of(100, 20_000);

  /** One insert in so many comes after the flush. In all, more than a resync holds in memory. */
  private static final int UNFLUSHED_ONE_IN = 40;

  private static final long PAUSE_MAX_MILLIS = 10_000;

  /** About two WAL files. The one that is being read counts whole once IoTDB has deleted it. */
  private static final long SLOT_MAX_BYTES = 64_000_000;

  private final Rig rig;
  private final ConnectorSetup setup;
  private final String name;
  private final Workload workload;
  private final IotdbNode node;

  private Snapshot(Rig rig, Source format, int devices) {
    this.rig = rig;
    setup = ConnectorSetup.shipped(format);
    name = rig.newName();
    workload = Workload.tablets(name, rig.scaled(ROWS)).over(devices);
    node = rig.iotdb().node(0);
  }

  static void run(Rig rig, Source format) {
    DEVICES.forEach(devices -> new Snapshot(rig, format, devices).run());
  }

  private void run() {
    ConnectWorker worker = rig.newWorkerWithGauges("256m");
    try (Topic topic = new Topic(rig.broker(), workload.topic(name));
        Topic notifications = new Topic(rig.broker(), name + "-notifications")) {
      SnapshotWatch watch = new SnapshotWatch(worker, name, notifications, load());
      rig.report.progress("Sending the snapshot");
      worker.rest().put(name, config(notifications));
      measure(worker, watch, topic);
    } finally {
      worker.process().kill();
      rig.setWalDelay(Rig.DEFAULT_WAL_DELAY_MILLIS);
    }
    rig.execute("DELETE DATABASE " + workload.database());
  }

  /** Gives the region's WAL folder. */
  private Path load() {
    rig.report.progress("Writing %,d rows to %s", workload.rows(), workload.database());
    int flushed = workload.inserts() - workload.inserts() / UNFLUSHED_ONE_IN;
    Loader.createDatabase(node, workload);
    Loader.load(node, workload, 0, flushed);
    node.flushAwayWal(workload.database());
    rig.setWalDelay(1);
    Loader.load(node, workload, flushed, workload.inserts());
    List<Path> folders = node.walFolders(workload.database());
    if (folders.size() != 1) {
      throw new SandboxException(workload.database() + " should have one region: " + folders);
    }
    return folders.get(0);
  }

  private Map<String, String> config(Topic notifications) {
    Map<String, String> config = setup.snapshotConfig(name, node, workload, notifications);
    config.put("snapshot.pause.max.ms", String.valueOf(PAUSE_MAX_MILLIS));
    config.put("slot.max.bytes", String.valueOf(SLOT_MAX_BYTES));
    return config;
  }

  private void measure(ConnectWorker worker, SnapshotWatch watch, Topic topic) {
    // Until then the connector reads the log's backlog, for which live rows wait in any mode.
    long startMillis = watch.await("STARTED");
    List<Long> acknowledged;
    try (LiveWriter writer = new LiveWriter(node, workload)) {
      watch.await("COMPLETED");
      acknowledged = writer.finish();
    }
    rig.report.progress("Checking its rows");
    SnapshotDelivery delivery = new SnapshotDelivery(workload, acknowledged);
    topic.drain(delivery::addAll);
    Wait.until(
        "the last live rows",
        () -> {
          worker.requireHealthy(name);
          topic.drain(delivery::addAll);
          return delivery.hasAllLiveRows();
        });
    ConnectRun.remove(worker, name);
    SnapshotDelivery.Checked result = delivery.check();

    reportSnapshot(result, startMillis);
    reportLiveRows(result, acknowledged);
    rig.report.line(
        "  slot: at most %.1f MB of %.1f MB, while %.1f MB of WAL passed through it",
        watch.slotPeak() / 1e6, SLOT_MAX_BYTES / 1e6, watch.walBytes() / 1e6);
    rig.report.line("  heap: %s", Heap.describe(worker.process()));
    result.requireDelaysWithin(PAUSE_MAX_MILLIS);
    if (watch.slotPeak() > SLOT_MAX_BYTES) {
      throw new SandboxException("The slot held " + watch.slotPeak() + " bytes, over its limit");
    }
  }

  private void reportSnapshot(SnapshotDelivery.Checked result, long startMillis) {
    double seconds = (result.endMillis() - startMillis) / 1000.0;
    rig.report.line(
        "A snapshot of %,d rows over %,d devices in a heap of 256 MB (%s):",
        workload.rows(), Math.min(workload.devices(), workload.inserts()), setup.label());
    rig.report.line(
        "  %,.0f rows/s: %.1f s, in %d chunks",
        workload.rows() / seconds, seconds, result.chunks());
  }

  private void reportLiveRows(SnapshotDelivery.Checked result, List<Long> acknowledged) {
    long rows = (long) acknowledged.size() * workload.rowsPerInsert();
    double seconds = (acknowledged.get(acknowledged.size() - 1) - acknowledged.get(0)) / 1000.0;
    rig.report.line(
        "  live: p50 %,d ms, p99 %,d ms, most %,d ms, over %,d rows in %.1f s",
        result.delayAt(50), result.delayAt(99), result.delayAt(100), rows, seconds);
  }
}
