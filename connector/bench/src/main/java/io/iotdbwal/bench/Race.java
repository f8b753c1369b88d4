package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.ConnectWorker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Contestants that send one backlog to Kafka in turns, since the machine's speed drifts. */
final class Race {
  private final Rig rig;
  private final Map<String, Contestant> contestants = new LinkedHashMap<>();
  private final Map<String, List<Delivery.Checked>> results = new LinkedHashMap<>();

  interface Contestant {
    Delivery.Checked send(RecordedBacklog backlog);
  }

  Race(Rig rig) {
    this.rig = rig;
  }

  void enter(String label, Contestant contestant) {
    contestants.put(label, contestant);
  }

  void enter(String label, ConnectWorker worker, ConnectorSetup setup) {
    enter(label, backlog -> ConnectRun.run(rig, worker, setup, backlog));
  }

  void enter(ConnectorSetup setup) {
    enter(setup.label(), rig.worker(), setup);
  }

  /** Runs rounds that do not count. */
  void warmUp(RecordedBacklog backlog, int rounds) {
    for (int round = 0; round < rounds; round++) {
      contestants.values().forEach(contestant -> contestant.send(backlog));
    }
  }

  /** Warms each contestant up once, runs the rounds, and reports the rates. */
  void run(String title, RecordedBacklog warmUp, RecordedBacklog measured) {
    warmUp(warmUp, 1);
    for (int round = 0; round < rig.rounds; round++) {
      contestants.forEach(
          (label, contestant) ->
              results
                  .computeIfAbsent(label, key -> new ArrayList<>())
                  .add(contestant.send(measured)));
    }
    rig.report.line("%s:", title);
    labels().forEach(label -> rig.report.rate(label, "rows/s", rates(label)));
  }

  /** Gives each contestant a bar in a panel of the chart. */
  void chart(String panel) {
    for (String label : labels()) {
      rig.report.bar(new Chart.Bar(panel, label, rate(label), label.startsWith("iotdb-wal")));
    }
  }

  Set<String> labels() {
    return results.keySet();
  }

  double rate(String label) {
    return Report.median(rates(label));
  }

  List<Delivery.Checked> results(String label) {
    return Objects.requireNonNull(results.get(label), label + " was not measured");
  }

  private List<Double> rates(String label) {
    return results(label).stream().map(Delivery.Checked::rate).toList();
  }
}
