package io.iotdbwal.bench;

import io.iotdbwal.bench.ConnectorSetup.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Rows a second from Kafka into PostgreSQL: the SQL sink, and Debezium's JDBC sink. */
final class Sinks {
  private static final String PANEL = "Into PostgreSQL, rows a second";
  private static final String TABLETS = "iotdb-wal sink, tablet";

  private Sinks() {}

  /** The rows are those of a table, for which both sinks store one row each. */
  static void againstDebezium(Rig rig) {
    try (SinkRig sinks = new SinkRig(rig)) {
      RecordedBacklog table = table(rig);
      SinkSetup peer = DebeziumSink.of(rig, sinks.worker, table);
      SinkSetup ours = OurSink.of(TABLETS, rig, sinks.worker, table, Source.TABLET);
      List<Double> rates = race(rig, "New rows of a table", sinks::insert, peer, ours);
      rig.report.ratio("sink_vs_debezium_jdbc", rates.get(1) / rates.get(0));
      rig.report.bar(new Chart.Bar(PANEL, peer.label(), rates.get(0), false));
      rig.report.bar(new Chart.Bar(PANEL, ours.label(), rates.get(1), true));
      List.of(peer, ours).forEach(sink -> sink.input().close());
    }
  }

  /** Rows that exist, row records, and a tree, of which our sink stores a row for each point. */
  static void otherShapes(Rig rig) {
    try (SinkRig sinks = new SinkRig(rig)) {
      RecordedBacklog table = table(rig);
      RecordedBacklog tree = rig.backlog(Workload.tablets("points", rig.scaled(200_000)));
      SinkSetup peer = DebeziumSink.of(rig, sinks.worker, table);
      SinkSetup ours = OurSink.of(TABLETS, rig, sinks.worker, table, Source.TABLET);
      SinkSetup rows = OurSink.of("iotdb-wal sink, row", rig, sinks.worker, table, Source.ROW);
      SinkSetup points = OurSink.of(TABLETS + ", tree", rig, sinks.worker, tree, Source.TABLET);
      List<Double> rates = race(rig, "Rows that exist", sinks::overwrite, peer, ours);
      rig.report.ratio("sink_vs_debezium_jdbc_overwriting", rates.get(1) / rates.get(0));
      race(rig, "New rows in other shapes", sinks::insert, rows, points);
      List.of(peer, ours, rows, points).forEach(sink -> sink.input().close());
    }
  }

  private static RecordedBacklog table(Rig rig) {
    return rig.backlog(Workload.tablets("plant", rig.scaled(2_000_000)).inTable());
  }

  /** Warms each sink up with a whole run, lets them take turns, and gives their median rates. */
  private static List<Double> race(
      Rig rig, String title, ToDoubleFunction<SinkSetup> run, SinkSetup... sinks) {
    Map<String, List<Double>> rates = new LinkedHashMap<>();
    for (int round = 0; round <= rig.rounds; round++) {
      for (SinkSetup sink : sinks) {
        double rate = run.applyAsDouble(sink);
        if (round > 0) {
          rates.computeIfAbsent(sink.label(), label -> new ArrayList<>()).add(rate);
        }
      }
    }
    rig.report.line("%s, into PostgreSQL:", title);
    List<Double> medians = new ArrayList<>();
    rates.forEach((label, each) -> medians.add(rig.report.rate(label, "rows/s", each)));
    return medians;
  }
}
