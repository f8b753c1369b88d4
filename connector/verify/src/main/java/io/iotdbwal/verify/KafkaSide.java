package io.iotdbwal.verify;

import io.iotdbwal.io.Time;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Reads a connector's heartbeats and data topics into the evidence. */
final class KafkaSide implements TopicReader.Listener {
  /** A region that has sent no heartbeat for this long is taken to be gone. */
  private static final long MIN_HEARTBEAT_WINDOW_MILLIS = 600_000;

  private final KafkaTopics topics;
  private final Evidence evidence;
  private final Publishing publishing;
  private final Changes changes;
  private final Time time;
  private final Progress progress;
  private final TopicReader heartbeats;
  private final TopicReader data;
  private final Set<String> existing = new HashSet<>();

  KafkaSide(
      KafkaTopics topics,
      Consumer<byte[], byte[]> heartbeatConsumer,
      Consumer<byte[], byte[]> dataConsumer,
      Evidence evidence,
      Changes changes,
      Time time,
      Progress progress) {
    this.topics = topics;
    this.evidence = evidence;
    this.changes = changes;
    this.time = time;
    this.progress = progress;
    publishing = evidence.check.publishing();
    heartbeats =
        new TopicReader(
            heartbeatConsumer, time, record -> evidence.heartbeats.accept(record.value()));
    data = new TopicReader(dataConsumer, time, this);
  }

  /** {@code expected} are the topics of what IoTDB has. Those of what it dropped are read too. */
  void read(Set<String> expected) {
    readHeartbeats();
    Set<String> names = new HashSet<>(expected);
    names.addAll(topics.list(this::mayHoldCheckedData));
    Set<TopicPartition> partitions = topics.partitions(names);
    Map<TopicPartition, Long> starts =
        topics.offsets(data.unknown(partitions), OffsetSpec.earliest());
    starts.forEach(
        (partition, offset) -> {
          existing.add(partition.topic());
          if (offset > 0) {
            evidence.trimmedTopics.add(partition.topic());
          }
        });
    data.start(starts);
    data.readTo(topics.offsets(partitions, OffsetSpec.latest()));
  }

  /** The data topics that were found. */
  Set<String> existing() {
    return existing;
  }

  @Override
  public void accept(ConsumerRecord<byte[], byte[]> record) {
    changes.accept(record.topic(), record.partition(), record.offset(), record.value());
  }

  @Override
  public void overtaken(TopicPartition partition) {
    evidence.topicProblems.putIfAbsent(
        partition.topic(),
        "Kafka deleted records of partition %d before they were read"
            .formatted(partition.partition()));
  }

  @Override
  public void advanced(long left) {
    progress.show("Reading Kafka: %,d records, %,d to go".formatted(evidence.records, left));
  }

  private void readHeartbeats() {
    evidence.heartbeats.beginReading(time.wallMillis());
    Set<TopicPartition> partitions = topics.partitions(List.of(publishing.heartbeatTopic()));
    Map<TopicPartition, Long> ends = topics.offsets(partitions, OffsetSpec.latest());
    long window = Math.max(MIN_HEARTBEAT_WINDOW_MILLIS, 3 * publishing.heartbeatMillis());
    Map<TopicPartition, Long> starts =
        topics.offsets(
            heartbeats.unknown(partitions), OffsetSpec.forTimestamp(time.wallMillis() - window));
    starts.replaceAll(
        (partition, offset) -> offset < 0 ? ends.getOrDefault(partition, 0L) : offset);
    heartbeats.start(starts);
    heartbeats.readTo(ends);
  }

  private boolean mayHoldCheckedData(String topic) {
    String database = evidence.check.database();
    if (database == null) {
      return topic.startsWith(publishing.topicPrefix() + ".");
    }
    return database.startsWith("root.")
        ? topic.equals(evidence.topic(new Scope(database, null)))
        : topic.startsWith(evidence.topic(new Scope(database, "")));
  }
}
