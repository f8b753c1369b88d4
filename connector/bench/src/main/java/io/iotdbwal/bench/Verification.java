package io.iotdbwal.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.SandboxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The {@code verify} command in a small heap, on rows that a snapshot has sent. */
final class Verification {
  private static final int ROWS = 20_000_000;
  private static final Duration LIMIT = Duration.ofHours(1);

  private final Rig rig;
  private final Source format;
  private final Workload workload;
  private final IotdbNode node;

  private Verification(Rig rig, Source format, Workload workload) {
    this.rig = rig;
    this.format = format;
    this.workload = workload;
    node = rig.iotdb().node(0);
  }

  static void run(Rig rig) {
    int rows = rig.scaled(ROWS);
    new Verification(rig, Source.ROW, Workload.tablets(rig.newName(), rows)).run();
    Workload table = Workload.tablets(rig.newName(), rows).over(20_000).inTable();
    new Verification(rig, Source.TABLET, table).run();
  }

  private void run() {
    String name = workload.name();
    rig.report.progress("Writing %,d rows to %s", workload.rows(), workload.database());
    Loader.load(node, workload);
    node.flushAwayWal(workload.database());
    ConnectWorker worker = rig.newWorkerWithGauges("512m");
    try (Topic topic = new Topic(rig.broker(), workload.topic(name));
        Topic notifications = new Topic(rig.broker(), name + "-notifications")) {
      Map<String, String> config =
          ConnectorSetup.shipped(format).snapshotConfig(name, node, workload, notifications);
      rig.report.progress("Sending them to %s", topic.name());
      worker.rest().put(name, config);
      new SnapshotWatch(worker, name, notifications, node.walFolders(workload.database()).get(0))
          .await("COMPLETED");
      ConnectRun.remove(worker, name);
      worker.process().kill();
      config.putAll(rig.iotdb().reader().connectorConfig());
      measure(config);
    } finally {
      worker.process().kill();
    }
    try (IotdbClient client = workload.table() ? node.table(null) : node.tree()) {
      client.execute("DROP DATABASE " + workload.database());
    }
  }

  private void measure(Map<String, String> config) {
    rig.report.progress("Verifying");
    JavaProcess verify =
        rig.sandbox.command(
            List.of("-Xmx256m", "-Xlog:gc:file=" + Heap.LOG),
            "verify",
            config,
            "--json",
            "--bootstrap-server=" + rig.broker().address());
    verify.handle().onExit().orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS).join();
    JsonNode result =
        JsonText.parse(
            verify.log().lines().filter(line -> line.startsWith("{")).findAny().orElse(""));
    long cells = workload.rows() * workload.columns();
    if (verify.awaitExit() != 0 || result.path("equal").asLong() != cells) {
      throw new SandboxException("verify should find " + cells + " equal cells: " + verify.log());
    }
    double seconds = result.path("elapsed_ms").asLong() / 1000.0;
    rig.report.line(
        "verify, %s model, %,d devices, %,d records: %,d rows in %.0f s, %,.0f rows a second",
        workload.table() ? "table" : "tree",
        workload.devices(),
        result.path("records").asLong(),
        workload.rows(),
        seconds,
        workload.rows() / seconds);
    rig.report.line("  heap: %s", Heap.describe(verify));
  }
}
