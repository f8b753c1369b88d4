package io.iotdbwal.client;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Remembers which records of each data partition were returned since it was assigned. */
final class DataPartitions {
  private final Consumer<?, ?> consumer;
  private final Map<TopicPartition, OffsetAndMetadata> first = new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();

  DataPartitions(Consumer<?, ?> consumer) {
    this.consumer = consumer;
  }

  void returned(ConsumerRecords<?, ?> batch) {
    for (TopicPartition partition : batch.partitions()) {
      List<? extends ConsumerRecord<?, ?>> records = batch.records(partition);
      if (!records.isEmpty()) {
        ConsumerRecord<?, ?> last = records.get(records.size() - 1);
        first.computeIfAbsent(partition, key -> new OffsetAndMetadata(records.get(0).offset()));
        next.put(partition, new OffsetAndMetadata(last.offset() + 1, last.leaderEpoch(), ""));
      }
    }
  }

  void revoked(Collection<TopicPartition> partitions) {
    partitions.forEach(first::remove);
    partitions.forEach(next::remove);
  }

  /** The offset after the last returned record, or that of a later seek. */
  Map<TopicPartition, OffsetAndMetadata> offsets() {
    return Map.copyOf(next);
  }

  void seek(TopicPartition partition, long offset) {
    consumer.seek(partition, offset);
    next.put(partition, new OffsetAndMetadata(offset));
  }

  /** A partition with no committed offset goes back to the first record that it returned. */
  void seekToCommitted() {
    Set<TopicPartition> moved = Set.copyOf(next.keySet());
    Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(moved);
    for (TopicPartition partition : moved) {
      OffsetAndMetadata stored = committed.get(partition);
      OffsetAndMetadata target = stored == null ? first.get(partition) : stored;
      if (target != null) {
        consumer.seek(partition, target);
        next.put(partition, target);
      }
    }
  }
}
