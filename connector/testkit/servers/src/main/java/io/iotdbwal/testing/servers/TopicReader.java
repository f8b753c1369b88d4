package io.iotdbwal.testing.servers;

import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads committed records from all topics that match a pattern, without a consumer group. */
public final class TopicReader implements AutoCloseable {
  private final Pattern topics;
  private final KafkaConsumer<String, String> consumer;

  TopicReader(String broker, String topicRegex) {
    topics = Pattern.compile(topicRegex);
    consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers", broker,
                "auto.offset.reset", "earliest",
                "isolation.level", "read_committed",
                "allow.auto.create.topics", "false",
                "fetch.max.wait.ms", "50",
                "max.poll.records", "10000"),
            new StringDeserializer(),
            new StringDeserializer());
  }

  /** Hands over each record not yet read, up to the topics' present ends at least. */
  public void drain(Consumer<ConsumerRecord<String, String>> action) {
    Set<TopicPartition> partitions = new HashSet<>();
    consumer
        .listTopics()
        .forEach(
            (topic, infos) -> {
              if (topics.matcher(topic).matches()) {
                infos.forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
              }
            });
    if (partitions.isEmpty()) {
      return;
    }
    consumer.assign(partitions);
    consumer
        .endOffsets(partitions)
        .forEach(
            (partition, end) -> {
              while (consumer.position(partition) < end) {
                consumer.poll(Duration.ofMillis(100)).forEach(action);
              }
            });
  }

  @Override
  public void close() {
    consumer.close();
  }
}
