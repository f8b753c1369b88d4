package io.iotdbwal.sandbox.bench;

import io.iotdbwal.sandbox.SandboxException;
import io.iotdbwal.sandbox.bench.Pipeline.Source;
import java.util.List;

/** Rows a second into Kafka: the connector, Connect's own limit, and the subscription bridge. */
final class Throughput {
  private static final String PANEL = "Into Kafka, rows a second";

  private Throughput() {}

  /** The usual backlog, with both converters and against both peers. */
  static void againstPeers(Rig rig) {
    String stock = Shipped.STOCK_CONVERTER;
    String streaming = Shipped.STREAMING_CONVERTER;
    // The two sides of each ratio that has a target run one after the other.
    Race race = new Race(rig);
    race.enter(new Pipeline(Source.TABLET, stock));
    race.enter(new Pipeline(Source.MEMORY, stock));
    race.enter(new Pipeline(Source.ROW, stock));
    race.enter(new Pipeline(Source.MEMORY, streaming));
    race.enter(new Pipeline(Source.ROW, streaming));
    race.enter(SubscriptionBridge.LABEL, backlog -> SubscriptionBridge.run(rig, backlog));
    race.enter(new Pipeline(Source.TABLET, streaming));
    race.run("The usual backlog", rig.warmUp(), rig.usual());
    for (String converter : List.of(stock, streaming)) {
      requireIdentical(
          race.results(new Pipeline(Source.ROW, converter).label()).get(0),
          race.results(new Pipeline(Source.MEMORY, converter).label()).get(0));
    }
    reportRatios(race, rig.report);
    for (String label : race.labels()) {
      rig.report.bar(new Chart.Bar(PANEL, label, race.rate(label), label.startsWith("iotdb-wal")));
    }
  }

  /** The worst case for each entry, and the worst for each row. */
  static void otherShapes(Rig rig) {
    Race single = new Race(rig);
    single.enter(Pipeline.shipped(Source.ROW));
    Backlog linked = rig.singleRows().repeated(10);
    single.run("Single-row inserts, their files linked ten times", linked, linked);

    Race wide = new Race(rig);
    wide.enter(Pipeline.shipped(Source.ROW));
    wide.enter(Pipeline.shipped(Source.TABLET));
    wide.run("A table of 200 columns", rig.wideTable(), rig.wideTable());
  }

  /** Fails unless two runs put the same bytes into Kafka, in the same order. */
  static void requireIdentical(Delivery.Checked ours, Delivery.Checked fromMemory) {
    if (ours.digest() != fromMemory.digest()) {
      throw new SandboxException("The task that works from memory made other records than ours");
    }
  }

  private static void reportRatios(Race race, Report report) {
    String stock = Shipped.STOCK_CONVERTER;
    String streaming = Shipped.STREAMING_CONVERTER;
    String shipped = Shipped.converter();
    double bridge = race.rate(SubscriptionBridge.LABEL);
    report.line(
        "  row_vs_connect_limit has JsonConverter on both sides. row_vs_subscription and"
            + " tablet_vs_subscription have %s, as config/ does.",
        Shipped.shortName(shipped));
    report.ratio(
        "streaming_vs_json_converter",
        rate(race, Source.ROW, streaming) / rate(race, Source.ROW, stock));
    report.ratio(
        "row_vs_connect_limit_streaming_converter",
        rate(race, Source.ROW, streaming) / rate(race, Source.MEMORY, streaming));
    report.ratio("row_vs_subscription_json_converter", rate(race, Source.ROW, stock) / bridge);
    report.ratio(
        "tablet_vs_subscription_json_converter", rate(race, Source.TABLET, stock) / bridge);
    report.ratio(
        "row_vs_connect_limit", rate(race, Source.ROW, stock) / rate(race, Source.MEMORY, stock));
    report.ratio("row_vs_subscription", rate(race, Source.ROW, shipped) / bridge);
    report.ratio("tablet_vs_subscription", rate(race, Source.TABLET, shipped) / bridge);
  }

  private static double rate(Race race, Source source, String converter) {
    return race.rate(new Pipeline(source, converter).label());
  }
}
