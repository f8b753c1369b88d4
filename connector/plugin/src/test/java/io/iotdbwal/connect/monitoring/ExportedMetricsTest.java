package io.iotdbwal.connect.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.connect.monitoring.Queries.Selector;
import io.prometheus.jmx.JmxCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs Prometheus's JMX exporter with the shipped rules over a real connector and task. */
class ExportedMetricsTest {
  private static final Path ROOT = Path.of(System.getProperty("iotdbwal.root"));
  private static final String TREE_REGION = "root.mast24.press25-1";
  private static final String TABLE_REGION = "kiln43-3";
  private static final List<String> REGION_METRICS =
      List.of(
          "subscription_consensus_wal_file_gap",
          "subscription_consensus_wal_file_gap_entries",
          "subscription_consensus_wal_gap",
          "iotdb_wal_unproven_files",
          "iotdb_wal_position_epoch",
          "iotdb_wal_position_file",
          "iotdb_wal_position_entry",
          "iotdb_wal_bytes_behind",
          "iotdb_wal_files_behind",
          "iotdb_wal_seconds_stalled",
          "iotdb_wal_seconds_behind",
          "iotdb_wal_open_gaps",
          "iotdb_wal_last_gap_timestamp_seconds",
          "iotdb_wal_retries",
          "iotdb_wal_records",
          "iotdb_wal_open_resyncs",
          "iotdb_wal_resync_partitions_left",
          "iotdb_wal_resync_rows",
          "iotdb_wal_resync_seconds_blocked",
          "iotdb_wal_unlogged_changes",
          "iotdb_wal_partly_repaired_gaps");
  private static final List<String> SLOT_METRICS =
      List.of(
          "iotdb_wal_slot_bytes",
          "iotdb_wal_slot_headroom_bytes",
          "iotdb_wal_slot_limit_bytes",
          "iotdb_wal_slot_files",
          "iotdb_wal_slot_evicted_files",
          "iotdb_wal_slot_pins",
          "iotdb_wal_link_failures");
  private static final Series HEARTBEAT =
      new Series("kafka_connect_worker_seconds_since_heartbeat", Map.of());
  private static final Series CONNECTIONS =
      new Series("kafka_connect_worker_broker_connections", Map.of());

  private record Series(String name, Map<String, String> labels) {}

  private Path dataNode;

  @BeforeEach
  void copyCorpus(@TempDir Path dir) throws IOException {
    Path source = ROOT.resolve("connector/corpus/iotdb-2.0.10/fragments");
    Path copy = dir.resolve("data");
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(source.relativize(file).toString()));
      }
    }
    dataNode = copy.resolve("datanode");
  }

  @ParameterizedTest
  @ValueSource(strings = {"exported", "two words", "a\"b, task=1", "*?\\$1", "温度\"\""})
  void exportsExactlyTheDocumentedSeriesWhateverTheConnectorsName(String name) throws Exception {
    List<Series> expected = new ArrayList<>();
    for (String region : List.of(TREE_REGION, TABLE_REGION)) {
      REGION_METRICS.forEach(metric -> expected.add(ofRegion(metric, name, region)));
    }
    SLOT_METRICS.forEach(metric -> expected.add(series(metric, name, "node", "1")));
    expected.add(series("iotdb_wal_regions", name, "node", "1", "task", "0"));
    expected.add(series("iotdb_wal_connected", name, "node", "1", "task", "0"));
    expected.add(series("kafka_connect_task_status", name, "task", "0", "status", "running"));
    expected.add(series("kafka_connect_task_unacknowledged_records", name, "task", "0"));
    expected.add(series("kafka_connect_task_offset_commit_failure_ratio", name, "task", "0"));
    expected.addAll(List.of(HEARTBEAT, CONNECTIONS));
    expected.add(series("kafka_connect_connector_status", name, "status", "running"));
    expected.add(
        series(
            "kafka_connect_connector_class",
            name,
            "class",
            "io.iotdbwal.connect.IoTDBWalSourceConnector"));

    assertThat(scrapeWhenRead(name, TABLE_REGION).keySet())
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void oddRegionNamesComeOutAsTheyAre() throws Exception {
    String region = "root.`a\"b, node=2 *?`-3";
    Files.move(dataNode.resolve("wal/" + TABLE_REGION), dataNode.resolve("wal/" + region));
    loseAFile(region);

    assertThat(scrapeWhenRead("odd-region", region).keySet())
        .containsAll(REGION_METRICS.stream().map(m -> ofRegion(m, "odd-region", region)).toList())
        .contains(ofCause("odd-region", region, "missing"));
  }

  @Test
  void kafkasHealthComesFromTheRightAttributes() throws Exception {
    assertThat(scrapeWhenRead("health", TABLE_REGION))
        .containsEntry(HEARTBEAT, 2.0)
        .containsEntry(CONNECTIONS, 3.0)
        .containsEntry(
            series("kafka_connect_task_unacknowledged_records", "health", "task", "0"), 7.0)
        .containsEntry(
            series("kafka_connect_task_offset_commit_failure_ratio", "health", "task", "0"), 0.25);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "a\"b, node=2 *?\\$1"})
  void ownershipIsExportedWithItsClusterWhateverTheNames(String name) throws Exception {
    String cluster = name + " cluster";
    String region = "root." + name + "-7";
    String[] labels = {"node", "1", "cluster", cluster, "region", region};
    Registration ownership = FixedOwnership.register(name, cluster, region);
    try (ownership) {
      assertThat(scrape(exporter(), name))
          .containsOnly(
              entry(series("iotdb_wal_owned", name, labels), 0.0),
              entry(series("iotdb_wal_owner_node", name, labels), -1.0),
              entry(series("iotdb_wal_owner_running", name, labels), 1.0),
              entry(series("iotdb_wal_handovers", name, labels), 3.0));
    }
  }

  @Test
  void aGapShowsInItsOwnRegionAlone() throws Exception {
    loseAFile(TABLE_REGION);
    long before = Instant.now().getEpochSecond();

    Map<Series, Double> values = scrapeWhenRead("gapped", TABLE_REGION);

    String foundAt = "iotdb_wal_last_gap_timestamp_seconds";
    assertThat(values.get(ofRegion(foundAt, "gapped", TABLE_REGION)))
        .isBetween((double) before, (double) Instant.now().getEpochSecond());
    assertThat(values.keySet())
        .filteredOn(series -> series.labels().containsKey("cause"))
        .containsExactly(ofCause("gapped", TABLE_REGION, "missing"));
    assertThat(values)
        .containsEntry(ofCause("gapped", TABLE_REGION, "missing"), 1.0)
        .containsEntry(ofRegion("iotdb_wal_open_gaps", "gapped", TABLE_REGION), 1.0)
        .containsEntry(ofRegion("iotdb_wal_open_gaps", "gapped", TREE_REGION), 0.0)
        .containsEntry(ofRegion(foundAt, "gapped", TREE_REGION), 0.0)
        .containsEntry(ofRegion("subscription_consensus_wal_file_gap", "gapped", TABLE_REGION), 1.0)
        .containsEntry(ofRegion("subscription_consensus_wal_gap", "gapped", TABLE_REGION), 3.0)
        .containsEntry(ofRegion("subscription_consensus_wal_file_gap", "gapped", TREE_REGION), 0.0)
        .containsEntry(ofRegion("subscription_consensus_wal_gap", "gapped", TREE_REGION), 0.0)
        .containsEntry(series("iotdb_wal_regions", "gapped", "node", "1", "task", "0"), 2.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"prometheus-alerts.yaml", "grafana-dashboard.json"})
  void queriesUseExportedMetricsAndLabelsAlone(String file) throws Exception {
    Map<String, Set<String>> known = exportedLabels();
    known.put("up", Set.of("job", "instance"));
    known.put("ALERTS", Set.of("alertname", "alertstate"));

    List<Selector> selectors = new Queries(ROOT.resolve("config").resolve(file)).selectors();
    assertThat(selectors)
        .extracting(Selector::metric)
        .contains("subscription_consensus_wal_gap", "subscription_consensus_wal_file_gap")
        .isSubsetOf(known.keySet());
    assertThat(selectors)
        .allSatisfy(
            selector -> assertThat(selector.labels()).isSubsetOf(known.get(selector.metric())));
  }

  @Test
  void theManualNamesEveryExportedMetricAndNoOther() throws Exception {
    List<String> documented =
        Pattern.compile("`((?:subscription|iotdb|kafka)_\\w+)`")
            .matcher(Files.readString(ROOT.resolve("docs/monitoring.md")))
            .results()
            .map(name -> name.group(1))
            .toList();
    assertThat(documented).hasSameElementsAs(exportedLabels().keySet());
  }

  /** Loses search indexes 11 and 12, and cuts 10, which the file before leaves open. */
  private void loseAFile(String tableRegion) throws IOException {
    Files.delete(dataNode.resolve("wal/" + tableRegion + "/_5-10-1.wal"));
  }

  private Map<String, Set<String>> exportedLabels() throws Exception {
    loseAFile(TABLE_REGION);
    Map<String, Set<String>> labels = new TreeMap<>();
    Registration ownership = FixedOwnership.register("queried", "c1", TABLE_REGION);
    try (ownership) {
      scrapeWhenRead("queried", TABLE_REGION)
          .keySet()
          .forEach(s -> labels.put(s.name(), s.labels().keySet()));
    }
    return labels;
  }

  private static PrometheusRegistry exporter() throws Exception {
    PrometheusRegistry registry = new PrometheusRegistry();
    new JmxCollector(ROOT.resolve("config/jmx-exporter.yaml").toFile(), JmxCollector.Mode.AGENT)
        .register(registry);
    return registry;
  }

  /** The connector's series, once both regions are read up to their last file with data. */
  private Map<Series, Double> scrapeWhenRead(String name, String tableRegion) throws Exception {
    PrometheusRegistry registry = exporter();
    try (RunningConnector connector = new RunningConnector(name, dataNode)) {
      await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () -> {
                connector.poll();
                Map<Series, Double> values = scrape(registry, name);
                for (String region : List.of(TREE_REGION, tableRegion)) {
                  assertThat(values.get(ofRegion("iotdb_wal_position_file", name, region)))
                      .as("file of %s in %s", region, values)
                      .isGreaterThanOrEqualTo(8);
                }
              });
      return scrape(registry, name);
    }
  }

  private static Map<Series, Double> scrape(PrometheusRegistry registry, String connector) {
    Map<Series, Double> values = new HashMap<>();
    for (MetricSnapshot metric : registry.scrape()) {
      if (metric instanceof GaugeSnapshot gauge) {
        for (var point : gauge.getDataPoints()) {
          Map<String, String> labels = new HashMap<>();
          point.getLabels().forEach(label -> labels.put(label.getName(), label.getValue()));
          String name = gauge.getMetadata().getPrometheusName();
          if (connector.equals(labels.get("connector"))
              || name.startsWith("kafka_connect_worker_")) {
            values.put(new Series(name, labels), point.getValue());
          }
        }
      }
    }
    return values;
  }

  private static Series ofRegion(String metric, String connector, String region) {
    return series(metric, connector, "node", "1", "region", region);
  }

  private static Series ofCause(String connector, String region, String cause) {
    return series(
        "iotdb_wal_open_gaps_by_cause", connector, "node", "1", "region", region, "cause", cause);
  }

  private static Series series(String metric, String connector, String... moreLabels) {
    Map<String, String> labels = new HashMap<>(Map.of("connector", connector));
    for (int i = 0; i < moreLabels.length; i += 2) {
      labels.put(moreLabels[i], moreLabels[i + 1]);
    }
    return new Series(metric, labels);
  }
}
