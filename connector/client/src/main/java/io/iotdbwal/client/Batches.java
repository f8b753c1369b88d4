package io.iotdbwal.client;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Filters {@link ConsumerRecords}, which have {@code nextOffsets()} in Kafka 4 but not in 3. */
final class Batches {
  /** Null on Kafka 3, which this is compiled against. */
  private static final @Nullable Kafka4 KAFKA_4 = findKafka4();

  private Batches() {}

  private record Kafka4(Method nextOffsets, Constructor<?> constructor) {}

  @SuppressWarnings("unchecked")
  static <K, V> ConsumerRecords<K, V> without(String topic, ConsumerRecords<K, V> batch) {
    Map<TopicPartition, List<ConsumerRecord<K, V>>> kept = new LinkedHashMap<>();
    for (TopicPartition partition : batch.partitions()) {
      if (!partition.topic().equals(topic)) {
        kept.put(partition, batch.records(partition));
      }
    }
    if (KAFKA_4 == null) {
      return new ConsumerRecords<>(kept);
    }
    try {
      // Applications on Kafka 4 commit nextOffsets(), so it must survive the filter.
      Map<TopicPartition, ?> next =
          new LinkedHashMap<>((Map<TopicPartition, ?>) KAFKA_4.nextOffsets().invoke(batch));
      next.keySet().removeIf(partition -> partition.topic().equals(topic));
      return (ConsumerRecords<K, V>) KAFKA_4.constructor().newInstance(kept, next);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot copy the next offsets of the polled records", e);
    }
  }

  private static @Nullable Kafka4 findKafka4() {
    try {
      return new Kafka4(
          ConsumerRecords.class.getMethod("nextOffsets"),
          ConsumerRecords.class.getConstructor(Map.class, Map.class));
    } catch (NoSuchMethodException kafka3) {
      return null;
    }
  }
}
