package io.iotdbwal.bench;

import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.client.ResyncNotification;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Flushed rows: a snapshot against IoTDB's own ways to read them, while nothing is written. */
final class History {
  static final String LABEL = "iotdb-wal tablet snapshot";
  private static final String TENFOLD = LABEL + ", 10x the rows";

  private History() {}

  static void againstSubscription(Rig rig) {
    Workload tenfold =
        Workload.tablets(rig.newName(), Math.toIntExact(10 * rig.usual().workload().rows()));
    IotdbNode node = rig.iotdb().node(0);
    rig.report.progress("Writing %,d rows to %s", tenfold.rows(), tenfold.database());
    Loader.load(node, tenfold);
    node.flushAwayWal(tenfold.database());

    Race race = new Race(rig);
    race.enter(TENFOLD, backlog -> snapshot(rig, tenfold));
    race.enter(LABEL, backlog -> snapshot(rig, backlog.workload()));
    race.enter(SubscriptionBridge.LABEL, backlog -> SubscriptionBridge.run(rig, backlog));
    race.run("The usual rows, flushed", rig.usual(), rig.usual());
    rig.execute("DELETE DATABASE " + tenfold.database());
    rig.report.ratio(
        "snapshot_vs_subscription", race.rate(LABEL) / race.rate(SubscriptionBridge.LABEL));
    rig.report.ratio("snapshot_10x_rate", race.rate(TENFOLD) / race.rate(LABEL));
    race.chart("Flushed history into Kafka, rows a second");
  }

  static void againstExport(Rig rig) {
    // A snapshot is so short that the race's one run would give the compiler too little time.
    for (int run = 0; run < 10; run++) {
      snapshot(rig, rig.usual().workload());
    }
    Race race = new Race(rig);
    race.enter(ExportTool.LABEL, backlog -> ExportTool.run(rig, backlog));
    race.enter(LABEL, backlog -> snapshot(rig, backlog.workload()));
    race.run("The usual rows, flushed", rig.usual(), rig.usual());
    rig.report.ratio("snapshot_vs_export_data", race.rate(LABEL) / race.rate(ExportTool.LABEL));
  }

  static Delivery.Checked snapshot(Rig rig, Workload workload) {
    String name = rig.newName();
    ConnectWorker worker = rig.worker();
    ConnectorSetup setup = ConnectorSetup.shipped(Source.TABLET);
    try (Topic topic = new Topic(rig.broker(), workload.topic(name));
        Topic notifications = new Topic(rig.broker(), name + "-notifications")) {
      Duration before = ConnectRun.cpu(worker);
      worker
          .rest()
          .put(name, setup.snapshotConfig(name, rig.iotdb().node(0), workload, notifications));
      awaitCompleted(topic, notifications, () -> worker.requireHealthy(name));
      Duration cpu = ConnectRun.cpu(worker).minus(before);
      ConnectRun.remove(worker, name);
      Delivery.Checked result = topic.drainInto(new Delivery()).check(workload.expected(), LABEL);
      rig.report.progress(
          "%s: %,d rows at %,.0f a second, in %.1f s of the worker's CPU",
          LABEL, workload.rows(), result.rate(), cpu.toMillis() / 1000.0);
      return result;
    }
  }

  private static void awaitCompleted(Topic topic, Topic notifications, Runnable whenStalled) {
    List<String> types = new ArrayList<>();
    topic.await(
        "the snapshot's end",
        records -> {
          notifications.drain(
              all -> all.forEach(each -> types.add(ResyncNotification.parse(each.value()).type())));
          return types.contains("COMPLETED");
        },
        whenStalled);
  }
}
