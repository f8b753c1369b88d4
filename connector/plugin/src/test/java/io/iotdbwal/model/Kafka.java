package io.iotdbwal.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.iotdbwal.connect.MemoryOffsets;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.connect.TaskRig.Delivery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;

/** The topics and the offset store. */
final class Kafka {
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS).build();

  final MemoryOffsets offsets = new MemoryOffsets();

  private final Delivery delivery;
  private final JsonConverter converter = TaskRig.converter();
  private final List<SourceRecord> uncommitted = new ArrayList<>();
  private final List<Message> current = new ArrayList<>();
  private final List<Branch> abandoned = new ArrayList<>();

  /**
   * Records of which each was sent from where the one before it left off. A restart from a stale
   * offset abandons a branch, and the next one shares only its committed part.
   *
   * @param shared how many of the first messages a later branch has too
   */
  record Branch(List<Message> messages, int shared) {}

  Kafka(Delivery delivery) {
    this.delivery = delivery;
  }

  Message send(SourceRecord record, long now) throws IOException {
    byte[] bytes = converter.fromConnectData(record.topic(), record.valueSchema(), record.value());
    JsonNode offset = JSON.valueToTree(record.sourceOffset());
    Message message =
        new Message(
            record.topic(), String.valueOf(record.key()), JSON.readTree(bytes), offset, now);
    uncommitted.add(record);
    current.add(message);
    return message;
  }

  /** Stores the offsets of all records but the last few. A transaction has no such remainder. */
  void commit(int butLast) {
    int left = delivery == Delivery.EXACTLY_ONCE ? 0 : Math.min(butLast, uncommitted.size());
    List<SourceRecord> stored = uncommitted.subList(0, uncommitted.size() - left);
    stored.forEach(record -> offsets.put(record.sourcePartition(), record.sourceOffset()));
    stored.clear();
  }

  /** Whether a stored offset says that the region exists. */
  boolean knows(String region) {
    Map<String, Object> offset = offsets.offset(Map.of("wal", "c/1/" + region));
    return offset != null && offset.get("removed").equals(0L);
  }

  /** The tasks are gone, and their successors will start from the stored offsets. */
  void abandonUncommitted() {
    int committed = current.size() - uncommitted.size();
    if (delivery == Delivery.AT_LEAST_ONCE && !uncommitted.isEmpty()) {
      abandoned.add(new Branch(List.copyOf(current), committed));
    }
    current.subList(committed, current.size()).clear();
    uncommitted.clear();
  }

  /** What consumers can read, oldest branch first. Under exactly-once there is only one. */
  List<Branch> branches() {
    List<Branch> all = new ArrayList<>(abandoned);
    all.add(new Branch(List.copyOf(current), 0));
    return all;
  }
}
