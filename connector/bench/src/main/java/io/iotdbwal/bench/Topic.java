package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.KafkaBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A topic of one partition that lives for one run. */
final class Topic implements AutoCloseable {

  private final TopicPartition partition;
  private final Admin admin;
  private final KafkaConsumer<byte[], byte[]> consumer;

  Topic(KafkaBroker broker, String name) {
    partition = new TopicPartition(name, 0);
    admin = broker.admin();
    KafkaWaits.join(admin.createTopics(List.of(new NewTopic(name, 1, (short) 1))).all(), name);
    consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers", broker.address(),
                "auto.offset.reset", "earliest",
                "allow.auto.create.topics", "false",
                "max.partition.fetch.bytes", String.valueOf(8 << 20),
                "receive.buffer.bytes", "-1",
                "fetch.max.wait.ms", "100",
                "max.poll.records", "10000"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.assign(List.of(partition));
  }

  String name() {
    return partition.topic();
  }

  /** Waits for so many records without reading them, which would take CPU from the run. */
  void awaitRecords(long count, Runnable whenStalled) {
    await(count + " records", records -> records >= count, whenStalled);
  }

  /** Waits for as long as records come, until {@code done} holds for their number. */
  void await(String what, LongPredicate done, Runnable whenStalled) {
    KafkaWaits.whileRising(what + " in " + name(), this::end, done, whenStalled);
  }

  ConsumerRecords<byte[], byte[]> poll() {
    return consumer.poll(Duration.ofMillis(100));
  }

  /** Reads the rest of the topic, once nothing writes to it any more. */
  Delivery drainInto(Delivery delivery) {
    drain(delivery::addAll);
    return delivery;
  }

  /** Reads up to the topic's present end. */
  void drain(Consumer<List<ConsumerRecord<byte[], byte[]>>> action) {
    for (long end = end(); consumer.position(partition) < end; ) {
      action.accept(poll().records(partition));
    }
  }

  /** Deletes the topic, so that writing it out to disk does not slow the next run. */
  @Override
  public void close() {
    try (admin) {
      consumer.close();
      KafkaWaits.join(admin.deleteTopics(List.of(name())).all(), name());
    }
  }

  private long end() {
    return consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
  }
}
