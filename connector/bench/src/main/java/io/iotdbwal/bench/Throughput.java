package io.iotdbwal.bench;

import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.testing.servers.SandboxException;

/** Rows a second into Kafka: the connector, Connect's own limit, and the subscription bridge. */
final class Throughput {
  private static final String PANEL = "Into Kafka, rows a second";

  private Throughput() {}

  /** The usual backlog against both peers, and with Kafka's own converter. */
  static void againstPeers(Rig rig) {
    ConnectorSetup stock = new ConnectorSetup(Source.ROW, ShippedSettings.STOCK_CONVERTER);
    ConnectorSetup memory = ConnectorSetup.shipped(Source.MEMORY);
    ConnectorSetup row = ConnectorSetup.shipped(Source.ROW);
    ConnectorSetup tablet = ConnectorSetup.shipped(Source.TABLET);
    // The two sides of each ratio that has a target run one after the other.
    Race race = new Race(rig);
    race.enter(stock);
    race.enter(memory);
    race.enter(row);
    race.enter(SubscriptionBridge.LABEL, backlog -> SubscriptionBridge.run(rig, backlog));
    race.enter(tablet);
    race.run("The usual backlog", rig.warmUp(), rig.usual());
    requireIdentical(race.results(row.label()).get(0), race.results(memory.label()).get(0));

    double rows = race.rate(row.label());
    double bridge = race.rate(SubscriptionBridge.LABEL);
    rig.report.ratio("streaming_vs_json_converter", rows / race.rate(stock.label()));
    rig.report.ratio("row_vs_subscription_json_converter", race.rate(stock.label()) / bridge);
    rig.report.ratio("row_vs_connect_limit", rows / race.rate(memory.label()));
    rig.report.ratio("row_vs_subscription", rows / bridge);
    rig.report.ratio("tablet_vs_subscription", race.rate(tablet.label()) / bridge);
    for (String label : race.labels()) {
      rig.report.bar(new Chart.Bar(PANEL, label, race.rate(label), label.startsWith("iotdb-wal")));
    }
  }

  /**
   * Single-row inserts, where the cost per entry is highest, and a wide table, where that per row
   * is.
   */
  static void otherShapes(Rig rig) {
    Race single = new Race(rig);
    single.enter(ConnectorSetup.shipped(Source.ROW));
    RecordedBacklog linked = rig.singleRows().repeated(10);
    single.run("Single-row inserts, their files linked ten times", linked, linked);

    Race wide = new Race(rig);
    wide.enter(ConnectorSetup.shipped(Source.ROW));
    wide.enter(ConnectorSetup.shipped(Source.TABLET));
    wide.run("A table of 200 columns", rig.wideTable(), rig.wideTable());
  }

  /** Fails unless two runs put the same bytes into Kafka, in the same order. */
  static void requireIdentical(Delivery.Checked ours, Delivery.Checked fromMemory) {
    if (ours.digest() != fromMemory.digest()) {
      throw new SandboxException("The task that works from memory made other records than ours");
    }
  }
}
