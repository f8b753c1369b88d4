package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.ConnectWorker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** A topic that the source connector fills once with a backlog, and that sinks then read. */
final class SinkInput implements AutoCloseable {

  final RecordedBacklog backlog;
  final String topic;
  private final String source;
  private final long records;
  private final Admin admin;
  private final Map<TopicPartition, OffsetSpec> ends = new HashMap<>();

  /** Creates the topic, which will have so many records. */
  SinkInput(Rig rig, RecordedBacklog backlog, int partitions, long records) {
    this.backlog = backlog;
    this.records = records;
    source = rig.newName();
    topic = backlog.workload().topic(source);
    admin = rig.broker().admin();
    join(admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all());
    for (int partition = 0; partition < partitions; partition++) {
      ends.put(new TopicPartition(topic, partition), OffsetSpec.latest());
    }
  }

  /** Runs the source connector of {@code config/}, with changes, until the topic has all. */
  void fill(ConnectWorker worker, ConnectorSetup.Source format, Map<String, String> changes) {
    Map<String, String> config = ConnectorSetup.shipped(format).config(source, backlog);
    config.putAll(changes);
    worker.rest().put(source, config);
    await(
        worker,
        source,
        () ->
            join(admin.listOffsets(ends).all()).values().stream()
                .mapToLong(ListOffsetsResultInfo::offset)
                .sum());
    ConnectRun.remove(worker, source);
  }

  /** Waits until a sink has committed the topic's end, without a query to its database. */
  void awaitReadBy(ConnectWorker worker, String sink) {
    await(
        worker,
        sink,
        () ->
            join(admin.listConsumerGroupOffsets("connect-" + sink).partitionsToOffsetAndMetadata())
                .values()
                .stream()
                .filter(Objects::nonNull)
                .mapToLong(OffsetAndMetadata::offset)
                .sum());
  }

  @Override
  public void close() {
    try (admin) {
      join(admin.deleteTopics(List.of(topic)).all());
    }
  }

  private void await(ConnectWorker worker, String connector, LongSupplier progress) {
    KafkaWaits.whileRising(
        records + " records of " + connector,
        progress,
        now -> now >= records,
        () -> worker.requireHealthy(connector));
  }

  private <T> T join(KafkaFuture<T> future) {
    return KafkaWaits.join(future, topic);
  }
}
