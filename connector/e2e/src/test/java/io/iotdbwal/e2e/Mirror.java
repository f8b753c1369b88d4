package io.iotdbwal.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.client.apply.Change;
import io.iotdbwal.client.apply.Insert;
import io.iotdbwal.e2e.Delivery.Position;
import io.iotdbwal.e2e.Delivery.RowId;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.TopicReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What a connector's topics say of a {@link Plant}, as far as they were read. */
final class Mirror implements AutoCloseable {
  final Replica copy = new Replica("line", "unit");

  /** What a consumer would have without any resync. */
  final Replica logAlone = new Replica("line", "unit");

  final List<Delivery> deliveries = new ArrayList<>();
  final List<JsonNode> notifications = new ArrayList<>();
  final List<JsonNode> gaps = new ArrayList<>();

  private final String prefix;
  private final TopicReader topics;

  Mirror(KafkaBroker broker, String prefix) {
    this.prefix = prefix;
    this.topics = broker.read(prefix + "(\\..*|-gaps|-notifications)");
  }

  void read() {
    topics.drain(this::take);
  }

  List<JsonNode> notifications(String type, String reason) {
    return notifications.stream()
        .filter(each -> each.required("type").asText().equals(type))
        .filter(each -> each.required("reason").asText().equals(reason))
        .toList();
  }

  /** The distinct texts of a field, or of an array field's items. */
  static Set<String> texts(List<JsonNode> records, String field) {
    Set<String> texts = new HashSet<>();
    for (JsonNode record : records) {
      JsonNode value = record.required(field);
      if (value.isArray()) {
        value.forEach(item -> texts.add(item.asText()));
      } else {
        texts.add(value.asText());
      }
    }
    return texts;
  }

  List<Delivery> resentRows(String reason) {
    return deliveries.stream().filter(d -> reason.equals(d.reason()) && d.row() != null).toList();
  }

  long chunks(String reason) {
    return deliveries.stream()
        .filter(delivery -> reason.equals(delivery.reason()))
        .map(delivery -> List.of(delivery.region(), delivery.position().epoch()))
        .distinct()
        .count();
  }

  /** The log's records that came between two of their region's resync records. */
  int liveRecordsAmid(String reason) {
    Map<String, Integer> sinceResync = new HashMap<>();
    int amid = 0;
    for (Delivery delivery : deliveries) {
      if (reason.equals(delivery.reason())) {
        amid += sinceResync.getOrDefault(delivery.region(), 0);
        sinceResync.put(delivery.region(), 0);
      } else if (!delivery.isResync()) {
        sinceResync.computeIfPresent(delivery.region(), (region, count) -> count + 1);
      }
    }
    return amid;
  }

  /** The rows of these times that a resync sent before the log did. */
  int rowsAheadOfTheLog(String reason, Set<Long> times) {
    Set<RowId> seen = new HashSet<>();
    int ahead = 0;
    for (Delivery delivery : deliveries) {
      RowId row = delivery.row();
      if (row != null && seen.add(row) && reason.equals(delivery.reason())) {
        ahead += times.contains(row.time()) ? 1 : 0;
      }
    }
    return ahead;
  }

  @Override
  public void close() {
    topics.close();
  }

  private void take(ConsumerRecord<String, String> record) {
    JsonNode value = JsonText.parse(record.value());
    if (record.topic().equals(prefix + "-gaps")) {
      gaps.add(value);
    } else if (record.topic().equals(prefix + "-notifications")) {
      notifications.add(value);
    } else {
      JsonNode source = value.required("source");
      Change change = copy.apply(record.value());
      Delivery delivery =
          new Delivery(
              source.required("region").asText(),
              Position.of(source),
              source.path("snapshot").textValue(),
              change instanceof Insert insert
                  ? new RowId(copy.id(insert.device(0)), insert.time(0))
                  : null,
              record.timestamp());
      deliveries.add(delivery);
      if (!delivery.isResync()) {
        logAlone.apply(record.value());
      }
    }
  }
}
