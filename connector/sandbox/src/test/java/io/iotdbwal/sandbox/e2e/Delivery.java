package io.iotdbwal.sandbox.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.sandbox.Json;
import io.iotdbwal.sandbox.KafkaBroker;
import io.iotdbwal.sandbox.TopicReader;
import io.iotdbwal.sandbox.e2e.Ledger.Row;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What has reached Kafka. Each row is compared with the ledger, cell by cell, as it is read. */
final class Delivery implements AutoCloseable {
  private final TopicReader data;
  private final TopicReader gapTopic;
  private final Ledger ledger;
  private final BitSet arrived = new BitSet();
  private final Map<String, Long> latestTimeByKey = new HashMap<>();
  private final Map<Integer, Integer> rowsByNode = new TreeMap<>();
  private final List<JsonNode> gaps = new ArrayList<>();
  private int repeated;

  Delivery(KafkaBroker broker, String prefix, Ledger ledger) {
    this.data = broker.read(prefix + "\\..*");
    this.gapTopic = broker.read(prefix + "-gaps");
    this.ledger = ledger;
  }

  void read() {
    data.drain(this::check);
  }

  /** The gap events that Kafka holds now. */
  List<JsonNode> gaps() {
    gapTopic.drain(record -> gaps.add(Json.parse(record.value())));
    return gaps;
  }

  boolean has(Row row) {
    return arrived.get(Math.toIntExact(row.time()));
  }

  /** Acknowledged rows that have not been read. */
  List<Row> missing() {
    return ledger.acknowledged().stream().filter(row -> !has(row)).toList();
  }

  int distinct() {
    return arrived.cardinality();
  }

  int repeated() {
    return repeated;
  }

  /** Records by the id of the DataNode whose WAL they came from. */
  Map<Integer, Integer> rowsByNode() {
    return rowsByNode;
  }

  String summary() {
    return "acknowledged %d, arrived %d, missing %d, repeated %d, gap events %d"
        .formatted(
            ledger.acknowledged().size(), distinct(), missing().size(), repeated, gaps().size());
  }

  @Override
  public void close() {
    data.close();
    gapTopic.close();
  }

  private void check(ConsumerRecord<String, String> record) {
    JsonNode value = Json.parse(record.value());
    Row row = ledger.sent(value.path("time").asLong(-1));
    if (row == null || !matches(value, row) || !record.topic().endsWith("." + row.database())) {
      throw new AssertionError("Sent " + row + ", but " + record.topic() + " has " + value);
    }
    rowsByNode.merge(value.at("/source/node").asInt(), 1, Integer::sum);
    if (has(row)) {
      repeated++;
      return;
    }
    arrived.set(Math.toIntExact(row.time()));
    if (!value.path("source").hasNonNull("search_index")) {
      return; // A replica logs another node's writes whenever it gets them.
    }
    Long before = latestTimeByKey.put(record.key(), row.time());
    if (before != null) {
      assertThat(row.time()).as("order under key %s", record.key()).isGreaterThan(before);
    }
  }

  private static boolean matches(JsonNode value, Row row) {
    JsonNode cells = value.path("values");
    return value.path("op").asText().equals("insert")
        && value.path("database").asText().equals(row.database())
        && value.path("device").asText().equals(row.device())
        && cells.size() <= 3
        && cells.path("n").longValue() == row.n()
        && Double.compare(cells.path("x").doubleValue(), row.x()) == 0
        && Objects.equals(cells.path("note").textValue(), row.note());
  }
}
