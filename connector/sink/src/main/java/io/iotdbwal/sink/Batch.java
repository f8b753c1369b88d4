package io.iotdbwal.sink;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** The messages for the next transaction, and the offsets that they reach. */
final class Batch {
  private final int maxBytes;
  private final int lingerMillis;
  private final List<Message> messages = new ArrayList<>();
  private final Map<TopicPartition, Offsets.Last> offsets = new HashMap<>();
  private long bytes;
  private long startedAt;

  Batch(SinkConfig config) {
    maxBytes = config.batchBytes();
    lingerMillis = config.lingerMillis();
  }

  void add(Message message, int size, long now) {
    if (messages.isEmpty()) {
      startedAt = now;
    }
    messages.add(message);
    bytes += size;
  }

  void reach(TopicPartition partition, Offsets.Last last) {
    offsets.put(partition, last);
  }

  boolean isEmpty() {
    return messages.isEmpty() && offsets.isEmpty();
  }

  boolean isFull() {
    return bytes >= maxBytes;
  }

  /** Also true after the clock was set back. */
  boolean hasLingered(long now) {
    return Math.abs(now - startedAt) >= lingerMillis;
  }

  void handTo(BatchWriter writer) throws SQLException {
    if (!isEmpty()) {
      writer.start(List.copyOf(messages), Map.copyOf(offsets));
      messages.clear();
      offsets.clear();
      bytes = 0;
    }
  }
}
