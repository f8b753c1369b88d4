package io.iotdbwal.cli;

import io.iotdbwal.io.Time;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads a topic's newest records within a time limit. It joins no group and creates nothing. */
final class TopicTail {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(100);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final long deadline = Time.SYSTEM.monotonicMillis() + PATIENCE.toMillis();

  private TopicTail(KafkaConsumer<byte[], byte[]> consumer) {
    this.consumer = consumer;
  }

  /**
   * Gives the records from a timestamp on, those of open transactions too. A topic that does not
   * exist has none.
   *
   * @throws org.apache.kafka.common.KafkaException unless it has read them all
   */
  static void read(
      Map<String, Object> kafka,
      String topic,
      long since,
      Consumer<ConsumerRecord<byte[], byte[]>> records) {
    Map<String, Object> settings = new HashMap<>(kafka);
    settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
    settings.putAll(
        Map.of(
            ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
            false,
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
            false,
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
            "earliest",
            ConsumerConfig.ISOLATION_LEVEL_CONFIG,
            "read_uncommitted"));
    ByteArrayDeserializer bytes = new ByteArrayDeserializer();
    KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(settings, bytes, bytes);
    try {
      new TopicTail(consumer).read(topic, since, records);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private void read(String topic, long since, Consumer<ConsumerRecord<byte[], byte[]>> records) {
    Map<TopicPartition, Long> times = new HashMap<>();
    for (PartitionInfo each : consumer.partitionsFor(topic, timeLeft())) {
      times.put(new TopicPartition(topic, each.partition()), Math.max(0, since));
    }
    Map<TopicPartition, Long> starts = new HashMap<>();
    consumer
        .offsetsForTimes(times, timeLeft())
        .forEach(
            (partition, first) -> {
              if (first != null) {
                starts.put(partition, first.offset());
              }
            });
    Map<TopicPartition, Long> ends = consumer.endOffsets(starts.keySet(), timeLeft());
    consumer.assign(starts.keySet());
    starts.forEach(consumer::seek);
    for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
      while (consumer.position(end.getKey(), timeLeft()) < end.getValue()) {
        consumer.poll(POLL).forEach(records);
      }
    }
  }

  private Duration timeLeft() {
    long millis = deadline - Time.SYSTEM.monotonicMillis();
    if (millis <= 0) {
      throw new TimeoutException("It took more than " + PATIENCE.toSeconds() + " s");
    }
    return Duration.ofMillis(millis);
  }
}
