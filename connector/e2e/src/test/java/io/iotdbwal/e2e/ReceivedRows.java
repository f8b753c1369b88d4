package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.e2e.RowWriter.Row;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.TopicReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What has reached Kafka. Each row is compared with what was sent, cell by cell. */
final class ReceivedRows implements AutoCloseable {
  private final TopicReader data;
  private final TopicReader gapTopic;
  private final RowWriter writer;
  private final BitSet arrived = new BitSet();
  private final Map<String, Long> latestTimeByKey = new HashMap<>();
  private final Map<Integer, Integer> rowsByNode = new TreeMap<>();
  private final List<JsonNode> gaps = new ArrayList<>();
  private int repeated;

  ReceivedRows(KafkaBroker broker, String prefix, RowWriter writer) {
    this.data = broker.read(prefix + "\\..*");
    this.gapTopic = broker.read(prefix + "-gaps");
    this.writer = writer;
  }

  void read() {
    data.drain(this::check);
  }

  /** The gap events that Kafka holds now. */
  List<JsonNode> gaps() {
    gapTopic.drain(record -> gaps.add(JsonText.parse(record.value())));
    return gaps;
  }

  boolean has(Row row) {
    return arrived.get(Math.toIntExact(row.time()));
  }

  /** Acknowledged rows that have not been read. */
  List<Row> missing() {
    return writer.acknowledged().stream().filter(row -> !has(row)).toList();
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
            writer.acknowledged().size(), distinct(), missing().size(), repeated, gaps().size());
  }

  @Override
  public void close() {
    data.close();
    gapTopic.close();
  }

  private void check(ConsumerRecord<String, String> record) {
    JsonNode value = JsonText.parse(record.value());
    Row row = writer.sent(value.path("time").asLong(-1));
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
