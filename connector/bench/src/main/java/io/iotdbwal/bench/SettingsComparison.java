package io.iotdbwal.bench;

import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.testing.servers.ConnectWorker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The settings of {@code config/} against others, changed one at a time. */
final class SettingsComparison {
  private static final String SHIPPED = "as in config/";

  private static final List<Map.Entry<String, String>> OF_CONNECTOR =
      List.of(
          Map.entry("producer.override.batch.size", "16384"),
          Map.entry("producer.override.batch.size", "131072"),
          Map.entry("producer.override.batch.size", "1000000"),
          Map.entry("producer.override.compression.type", "none"),
          Map.entry("producer.override.compression.type", "snappy"),
          Map.entry("producer.override.compression.type", "zstd"),
          Map.entry("producer.override.linger.ms", "5"),
          Map.entry("producer.override.linger.ms", "50"),
          Map.entry("producer.override.max.in.flight.requests.per.connection", "5"),
          Map.entry("max.batch.size", "256"),
          Map.entry("max.batch.size", "8192"),
          Map.entry("record.types", "true"));

  private static final List<Map.Entry<String, String>> OF_WORKER =
      List.of(
          Map.entry("offset.flush.interval.ms", "60000"),
          Map.entry("topic.tracking.enable", "false"));

  /** Runs of the usual backlog after which a new worker's compiler has little left to do. */
  private static final int RUNS_TO_WARM = 4;

  private SettingsComparison() {}

  static void compare(Rig rig) {
    ConnectorSetup shipped = ConnectorSetup.shipped(Source.ROW);
    ConnectWorker usual = warmWorker(rig, Map.of());
    Race connectors = new Race(rig);
    connectors.enter(SHIPPED, usual, shipped);
    for (Map.Entry<String, String> setting : OF_CONNECTOR) {
      ConnectorSetup changed = shipped.with(setting);
      connectors.enter(changed.label(), usual, changed);
    }
    connectors.run("Settings of the connector and its producer", rig.warmUp(), rig.usual());
    usual.process().kill();

    // A new one, since the first has by now had a longer warm-up than its rivals get.
    List<ConnectWorker> started = new ArrayList<>(List.of(warmWorker(rig, Map.of())));
    Race workers = new Race(rig);
    workers.enter(SHIPPED, started.get(0), shipped);
    for (Map.Entry<String, String> setting : OF_WORKER) {
      ConnectWorker worker = warmWorker(rig, Map.ofEntries(setting));
      started.add(worker);
      workers.enter(setting.toString(), worker, shipped);
    }
    workers.run("Settings of the worker", rig.warmUp(), rig.usual());
    started.forEach(worker -> worker.process().kill());
  }

  private static ConnectWorker warmWorker(Rig rig, Map<String, String> settings) {
    ConnectWorker worker = rig.newWorker("1g", settings);
    for (int run = 0; run < RUNS_TO_WARM; run++) {
      ConnectRun.run(rig, worker, ConnectorSetup.shipped(Source.ROW), rig.usual());
    }
    return worker;
  }
}
