package io.iotdbwal.sandbox.bench;

import io.iotdbwal.sandbox.SandboxException;
import io.iotdbwal.sandbox.bench.Pipeline.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Rows a second into Kafka: the connector, Connect's own limit, and the subscription bridge. */
final class Throughput {
  private static final String PANEL = "Into Kafka, rows a second";
  private static final List<String> CONVERTERS =
      List.of(Shipped.STOCK_CONVERTER, Shipped.STREAMING_CONVERTER);

  private final Rig rig;
  private final Map<String, Contestant> contestants = new LinkedHashMap<>();
  private final Map<String, List<Delivery.Checked>> results = new LinkedHashMap<>();

  private interface Contestant {
    Delivery.Checked send(Backlog backlog);
  }

  private Throughput(Rig rig) {
    this.rig = rig;
  }

  /** The usual backlog, with both converters and against both peers. */
  static void againstPeers(Rig rig) {
    Throughput race = new Throughput(rig);
    race.contestants.put(SubscriptionBridge.LABEL, backlog -> SubscriptionBridge.run(rig, backlog));
    for (String converter : CONVERTERS) {
      for (Source source : List.of(Source.MEMORY, Source.ROW, Source.TABLET)) {
        race.enter(new Pipeline(source, converter));
      }
    }
    race.run("The usual backlog", rig.warmUp(), rig.usual());
    CONVERTERS.forEach(race::requireIdenticalRecords);
    race.reportRatios();
    for (String label : race.results.keySet()) {
      rig.report.bar(new Chart.Bar(PANEL, label, race.rate(label), label.startsWith("iotdb-wal")));
    }
  }

  /** The worst case for each entry, and the worst for each row. */
  static void otherShapes(Rig rig) {
    Throughput single = new Throughput(rig);
    single.enter(Pipeline.shipped(Source.ROW));
    Backlog linked = rig.singleRows().repeated(10);
    single.run("Single-row inserts, their files linked ten times", linked, linked);

    Throughput wide = new Throughput(rig);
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

  private void enter(Pipeline pipeline) {
    contestants.put(
        pipeline.label(), backlog -> ConnectRun.run(rig, rig.worker(), pipeline, backlog));
  }

  /** Contestants take turns, so that a machine that drifts is the same for all. */
  private void run(String title, Backlog warmUp, Backlog measured) {
    contestants.values().forEach(contestant -> contestant.send(warmUp));
    for (int round = 0; round < rig.rounds; round++) {
      contestants.forEach(
          (label, contestant) ->
              results
                  .computeIfAbsent(label, key -> new ArrayList<>())
                  .add(contestant.send(measured)));
    }
    rig.report.line("%s, into Kafka:", title);
    results.keySet().forEach(label -> rig.report.rate(label, "rows/s", rates(label)));
  }

  private void requireIdenticalRecords(String converter) {
    requireIdentical(
        results(new Pipeline(Source.ROW, converter).label()).get(0),
        results(new Pipeline(Source.MEMORY, converter).label()).get(0));
  }

  private void reportRatios() {
    String stock = Shipped.STOCK_CONVERTER;
    String streaming = Shipped.STREAMING_CONVERTER;
    String shipped = Shipped.converter();
    double bridge = rate(SubscriptionBridge.LABEL);
    Report report = rig.report;
    report.line(
        "  row_vs_connect_limit has JsonConverter on both sides. row_vs_subscription and"
            + " tablet_vs_subscription have %s, as config/ does.",
        Shipped.shortName(shipped));
    report.ratio(
        "streaming_vs_json_converter", rate(Source.ROW, streaming) / rate(Source.ROW, stock));
    report.ratio(
        "row_vs_connect_limit_streaming_converter",
        rate(Source.ROW, streaming) / rate(Source.MEMORY, streaming));
    report.ratio("row_vs_subscription_json_converter", rate(Source.ROW, stock) / bridge);
    report.ratio("tablet_vs_subscription_json_converter", rate(Source.TABLET, stock) / bridge);
    report.ratio("row_vs_connect_limit", rate(Source.ROW, stock) / rate(Source.MEMORY, stock));
    report.ratio("row_vs_subscription", rate(Source.ROW, shipped) / bridge);
    report.ratio("tablet_vs_subscription", rate(Source.TABLET, shipped) / bridge);
  }

  private double rate(Source source, String converter) {
    return rate(new Pipeline(source, converter).label());
  }

  private double rate(String label) {
    return Report.median(rates(label));
  }

  private List<Double> rates(String label) {
    return results(label).stream().map(Delivery.Checked::rate).toList();
  }

  private List<Delivery.Checked> results(String label) {
    return Objects.requireNonNull(results.get(label), label + " was not measured");
  }
}
