package io.iotdbwal.client;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** Filters {@link ConsumerRecords}, whose shape differs between Kafka 3 and 4. */
final class Batches {
  private Batches() {}

  @SuppressWarnings("unchecked")
  static <K, V> ConsumerRecords<K, V> without(String topic, ConsumerRecords<K, V> batch) {
    Map<TopicPartition, List<ConsumerRecord<K, V>>> kept = new LinkedHashMap<>();
    for (TopicPartition partition : batch.partitions()) {
      if (!partition.topic().equals(topic)) {
        kept.put(partition, batch.records(partition));
      }
    }
    try {
      // Applications on Kafka 4 commit nextOffsets(), so it must survive the filter.
      Map<TopicPartition, ?> next =
          new LinkedHashMap<>(
              (Map<TopicPartition, ?>)
                  ConsumerRecords.class.getMethod("nextOffsets").invoke(batch));
      next.keySet().removeIf(partition -> partition.topic().equals(topic));
      return ConsumerRecords.class.getConstructor(Map.class, Map.class).newInstance(kept, next);
    } catch (ReflectiveOperationException kafka3) {
      return new ConsumerRecords<>(kept);
    }
  }
}
