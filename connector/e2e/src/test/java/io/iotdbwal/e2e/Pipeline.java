package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.ConnectRest;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.Metrics;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A connector, seen from outside: its status, offsets, gauges and topics. */
final class Pipeline implements AutoCloseable {
  static final String SLOT_BYTES = "iotdb_wal_slot_bytes";

  /** The three cumulative gap gauges. */
  record GapCounts(long files, long entries, long indexes) {
    static final GapCounts NONE = new GapCounts(0, 0, 0);

    static GapCounts of(List<JsonNode> events) {
      return new GapCounts(
          sum(events, "skipped_files"),
          sum(events, "known_entries"),
          sum(events, "search_index_gap"));
    }

    private static long sum(List<JsonNode> events, String field) {
      return events.stream().mapToLong(event -> event.required(field).asLong()).sum();
    }
  }

  final String connector;
  final Map<String, String> config;
  final ReceivedRows received;
  private ConnectWorker worker;

  Pipeline(
      String connector, Map<String, String> config, ConnectWorker worker, ReceivedRows received) {
    this.connector = connector;
    this.config = config;
    this.worker = worker;
    this.received = received;
  }

  Pipeline start() {
    rest().put(connector, config);
    rest().awaitRunning(connector);
    return this;
  }

  /** Asks another worker of the same group from now on. */
  void follow(ConnectWorker other) {
    worker = other;
  }

  ConnectRest rest() {
    return worker.rest();
  }

  Metrics gauges() {
    return worker.scrape().of(connector);
  }

  /** A gauge summed over regions, as soon as it is exported. */
  long gauge(String name) {
    return await(name).until(() -> gauges().sum(name), OptionalLong::isPresent).getAsLong();
  }

  GapCounts gapCounts() {
    return new GapCounts(
        gauge("subscription_consensus_wal_file_gap"),
        gauge("subscription_consensus_wal_file_gap_entries"),
        gauge("subscription_consensus_wal_gap"));
  }

  /** The stored offset of a database's one region; a missing node if there is none. */
  JsonNode offset(String database) {
    return rest().offsets(connector).entrySet().stream()
        .filter(stored -> stored.getKey().contains("/" + database + "-"))
        .map(Map.Entry::getValue)
        .findAny()
        .orElse(JsonText.parse(""));
  }

  /** Reads Kafka until a condition holds. A failed task ends the wait. */
  void readUntil(String what, BooleanSupplier condition) {
    await(what)
        .until(
            () -> {
              assertThat(rest().failures(connector)).as("failures").isEmpty();
              received.read();
              return condition.getAsBoolean();
            });
  }

  /** Waits until nothing is left to read, and Connect has stored that position. */
  void awaitSettled(String database) {
    readUntil(
        "lag to reach zero and the offset to be stored",
        () -> {
          Metrics gauges = gauges();
          JsonNode stored = offset(database);
          Metrics region =
              new Metrics(
                  gauges.samples().stream()
                      .filter(s -> s.labels().getOrDefault("region", "").startsWith(database + "-"))
                      .toList());
          return gauges.sum("iotdb_wal_bytes_behind").equals(OptionalLong.of(0))
              && Stream.of("epoch", "file", "entry")
                  .allMatch(
                      part ->
                          region
                              .sum("iotdb_wal_position_" + part)
                              .equals(OptionalLong.of(stored.path(part).asLong(-1))));
        });
  }

  void awaitAllRows() {
    readUntil(
        "every acknowledged row",
        () -> {
          assertThat(received.gaps()).as("gap events").isEmpty();
          return received.missing().isEmpty();
        });
  }

  /** Every acknowledged row arrives, and neither the gap topic nor a gauge raises an alarm. */
  void assertNothingLost(String database) {
    awaitAllRows();
    awaitSettled(database);
    assertThat(gapCounts()).isEqualTo(GapCounts.NONE);
    assertThat(received.gaps()).as("gap events").isEmpty();
  }

  void awaitSlotDrained() {
    await("the slot to drain").untilAsserted(() -> assertThat(gauge(SLOT_BYTES)).isZero());
  }

  @Override
  public void close() {
    received.close();
  }
}
