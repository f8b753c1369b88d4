package io.iotdbwal.client;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the connector's data topics together with its gap topic. Data records are returned once,
 * and each gap event that came with them is thrown by a later {@link #poll}, after which polling
 * can continue. No commit, automatic or explicit, passes an event that has not been thrown.
 *
 * <p>Like the consumer that it wraps, it is not thread-safe, apart from {@link #wakeup}.
 */
public final class GapAwareConsumer<K, V> implements AutoCloseable {
  private final Consumer<K, V> consumer;
  private final String gapTopic;
  private final GapPartitions gaps;

  /**
   * Opens a {@link KafkaConsumer} whose deserializers see only the data topics. As with that
   * class's constructor, they must be configured already.
   */
  public GapAwareConsumer(
      Map<String, Object> config, Deserializer<K> keys, Deserializer<V> values, String gapTopic) {
    this(
        new KafkaConsumer<>(
            config,
            GapTopicBypass.around(keys, checked(gapTopic)),
            GapTopicBypass.around(values, gapTopic)),
        gapTopic);
  }

  /**
   * Wraps a consumer that has no subscription yet. Events are parsed if its values are byte arrays,
   * or if their {@code toString()} is JSON; with other values they are thrown unparsed.
   */
  public GapAwareConsumer(Consumer<K, V> consumer, String gapTopic) {
    this.consumer = consumer;
    this.gapTopic = checked(gapTopic);
    this.gaps = new GapPartitions(consumer, gapTopic);
  }

  /** Subscribes to these topics and the gap topic. */
  public void subscribe(Collection<String> topics) {
    subscribe(topics, null);
  }

  /** The listener is called with data partitions only. */
  public void subscribe(Collection<String> topics, @Nullable ConsumerRebalanceListener listener) {
    Set<String> all = new LinkedHashSet<>(topics);
    all.add(gapTopic);
    consumer.subscribe(all, new Rebalances(listener));
  }

  /** Subscribes to the matching topics and the gap topic. */
  public void subscribe(Pattern topics) {
    subscribe(topics, null);
  }

  /** The listener is called with data partitions only. */
  public void subscribe(Pattern topics, @Nullable ConsumerRebalanceListener listener) {
    int flags = topics.flags() & ~Pattern.LITERAL;
    String data = flags == topics.flags() ? topics.pattern() : Pattern.quote(topics.pattern());
    consumer.subscribe(
        Pattern.compile(Pattern.quote(gapTopic) + "|" + data, flags), new Rebalances(listener));
  }

  /**
   * Reads these partitions and the whole gap topic, without group management.
   *
   * @throws IllegalStateException if the gap topic does not exist
   */
  public void assign(Collection<TopicPartition> partitions) {
    List<PartitionInfo> ofGapTopic = consumer.partitionsFor(gapTopic);
    if (ofGapTopic == null || ofGapTopic.isEmpty()) {
      throw new IllegalStateException(
          "The gap topic '" + gapTopic + "' does not exist. Create it first, or use subscribe.");
    }
    Set<TopicPartition> all = new HashSet<>(partitions);
    ofGapTopic.forEach(info -> all.add(new TopicPartition(gapTopic, info.partition())));
    Set<TopicPartition> added = new HashSet<>(all);
    added.removeAll(consumer.assignment());
    consumer.assign(all);
    gaps.assigned(added);
  }

  /**
   * Returns the next records of the data topics.
   *
   * @throws WalGapException once for each message in the gap topic, even one that is unreadable
   */
  public ConsumerRecords<K, V> poll(Duration timeout) {
    gaps.throwNext();
    gaps.initializePositions();
    ConsumerRecords<K, V> batch = fetch(timeout);
    if (!gaps.hold(batch)) {
      return batch;
    }
    ConsumerRecords<K, V> data = Batches.without(gapTopic, batch);
    if (data.isEmpty()) {
      gaps.throwNext();
    }
    return data;
  }

  /** Commits the records that were returned and the gaps that were thrown. */
  public void commitSync() {
    consumer.commitSync();
  }

  /** Commits these offsets of data partitions, and the gaps that were thrown. */
  public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets) {
    consumer.commitSync(gaps.withGapOffsets(offsets));
  }

  /** As {@link #commitSync()}, without waiting. */
  public void commitAsync(@Nullable OffsetCommitCallback callback) {
    consumer.commitAsync(callback);
  }

  /** As {@link #commitSync(Map)}, without waiting. */
  public void commitAsync(
      Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable OffsetCommitCallback callback) {
    consumer.commitAsync(gaps.withGapOffsets(offsets), callback);
  }

  /** The assigned data partitions. */
  public Set<TopicPartition> assignment() {
    return Set.copyOf(dataOnly(consumer.assignment()));
  }

  /** Sets the position in a data partition. */
  public void seek(TopicPartition partition, long offset) {
    if (gaps.contains(partition)) {
      throw new IllegalArgumentException("Seeking in " + partition + " could skip gap events");
    }
    consumer.seek(partition, offset);
  }

  /** Pauses data partitions. Gaps are still thrown. */
  public void pause(Collection<TopicPartition> partitions) {
    consumer.pause(dataOnly(partitions));
  }

  /** Undoes {@link #pause}. */
  public void resume(Collection<TopicPartition> partitions) {
    consumer.resume(dataOnly(partitions));
  }

  /** Aborts a blocked call from another thread. */
  public void wakeup() {
    consumer.wakeup();
  }

  /** Gaps that were not thrown yet stay in Kafka for the group's next consumer. */
  @Override
  public void close() {
    consumer.close();
  }

  private ConsumerRecords<K, V> fetch(Duration timeout) {
    try {
      return consumer.poll(timeout);
    } catch (RecordDeserializationException e) {
      if (!gaps.contains(e.topicPartition())) {
        throw e;
      }
      WalGapException gap = WalGapException.unreadable(e.topicPartition(), e.offset(), "", e);
      gaps.seekPast(gap);
      throw gap;
    }
  }

  private List<TopicPartition> dataOnly(Collection<TopicPartition> partitions) {
    return partitions.stream().filter(partition -> !gaps.contains(partition)).toList();
  }

  private static String checked(String gapTopic) {
    if (!gapTopic.matches("[A-Za-z0-9._-]{1,249}")) {
      throw new IllegalArgumentException("The gap topic '" + gapTopic + "' is no legal topic name");
    }
    return gapTopic;
  }

  private final class Rebalances implements ConsumerRebalanceListener {
    private final @Nullable ConsumerRebalanceListener listener;

    Rebalances(@Nullable ConsumerRebalanceListener listener) {
      this.listener = listener;
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      gaps.assigned(partitions);
      // Kafka does not repeat this call, so the listener must get it even if this throws.
      try {
        gaps.initializePositions();
      } finally {
        if (listener != null) {
          listener.onPartitionsAssigned(dataOnly(partitions));
        }
      }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      // The listener goes first: its last commit should include the gaps that were thrown.
      try {
        if (listener != null) {
          listener.onPartitionsRevoked(dataOnly(partitions));
        }
      } finally {
        gaps.revoked(partitions);
      }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      gaps.revoked(partitions);
      if (listener != null) {
        listener.onPartitionsLost(dataOnly(partitions));
      }
    }
  }
}
