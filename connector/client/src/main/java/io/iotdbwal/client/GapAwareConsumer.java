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
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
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
  /**
   * A longer poll is made of several, so that automatic commits and checks go on while it waits.
   */
  private static final Duration MAX_WAIT = Duration.ofSeconds(1);

  private final Consumer<K, V> consumer;
  private final String gapTopic;
  private final AutoCommit autoCommit;
  private final GapPartitions gaps;
  private final DataPartitions data;
  private final Commits commits;

  /**
   * Opens a {@link KafkaConsumer} whose deserializers see only the data topics. As with that
   * class's constructor, they must be configured already. With {@code enable.auto.commit}, this
   * class makes the commits in Kafka's place.
   */
  public GapAwareConsumer(
      Map<String, Object> config, Deserializer<K> keys, Deserializer<V> values, String gapTopic) {
    this(config, keys, values, checked(gapTopic), AutoCommit.of(config));
  }

  /**
   * Wraps a consumer that has no subscription yet. Events are parsed if its values are byte arrays,
   * or if their {@code toString()} is JSON; with other values they are thrown unparsed.
   *
   * <p>Turn its {@code enable.auto.commit} off. Kafka's own auto-commit can pass an event during a
   * poll. Such a commit is taken back before the poll returns, but stays if the process dies first.
   */
  public GapAwareConsumer(Consumer<K, V> consumer, String gapTopic) {
    this(consumer, checked(gapTopic), AutoCommit.off(), true);
  }

  private GapAwareConsumer(
      Map<String, Object> config,
      Deserializer<K> keys,
      Deserializer<V> values,
      String gapTopic,
      AutoCommit autoCommit) {
    this(
        new KafkaConsumer<>(
            autoCommit.forConsumer(config),
            GapTopicBypass.around(keys, gapTopic),
            GapTopicBypass.around(values, gapTopic)),
        gapTopic,
        autoCommit,
        false);
  }

  GapAwareConsumer(
      Consumer<K, V> consumer, String gapTopic, AutoCommit autoCommit, boolean kafkaMayCommit) {
    this.consumer = consumer;
    this.gapTopic = gapTopic;
    this.autoCommit = autoCommit;
    this.gaps = new GapPartitions(consumer, gapTopic, kafkaMayCommit);
    this.data = new DataPartitions(consumer);
    this.commits = new Commits(consumer, data, gaps);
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
    Set<TopicPartition> removed = new HashSet<>(consumer.assignment());
    removed.removeAll(all);
    autoCommit.ifDue(commits);
    consumer.assign(all);
    data.revoked(removed);
    gaps.revoked(removed);
    gaps.assigned(added);
  }

  /**
   * Returns the next records of the data topics.
   *
   * @throws WalGapException once for each message in the gap topic, even one that is unreadable,
   *     and once for each run of messages that Kafka deleted before they were read
   */
  public ConsumerRecords<K, V> poll(Duration timeout) {
    Duration left = timeout;
    while (true) {
      Duration wait = left.compareTo(MAX_WAIT) < 0 ? left : MAX_WAIT;
      // This is the clock that times Kafka's poll, which can also return early with no record.
      long began = System.currentTimeMillis();
      ConsumerRecords<K, V> records = pollOnce(wait);
      Duration waited = Duration.ofMillis(System.currentTimeMillis() - began);
      if (!records.isEmpty() || waited.compareTo(wait) < 0 || waited.compareTo(left) >= 0) {
        return records;
      }
      left = left.minus(waited);
    }
  }

  /** Commits the records that were returned and the gaps that were thrown. */
  public void commitSync() {
    commits.sync();
  }

  /** Commits these offsets of data partitions, and the gaps that were thrown. */
  public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets) {
    consumer.commitSync(commits.withGaps(offsets));
  }

  /** As {@link #commitSync()}, without waiting. */
  public void commitAsync(@Nullable OffsetCommitCallback callback) {
    commits.async(callback);
  }

  /** As {@link #commitSync(Map)}, without waiting. */
  public void commitAsync(
      Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable OffsetCommitCallback callback) {
    consumer.commitAsync(commits.withGaps(offsets), callback);
  }

  /**
   * The offsets after the records that were returned and the gaps that were thrown, for a
   * producer's {@code sendOffsetsToTransaction}. The map is the caller's own.
   */
  public Map<TopicPartition, OffsetAndMetadata> offsetsToCommit() {
    return commits.offsets();
  }

  /** This member's identity in its group, for a producer's {@code sendOffsetsToTransaction}. */
  public ConsumerGroupMetadata groupMetadata() {
    return consumer.groupMetadata();
  }

  /**
   * Goes back to the group's committed offsets, as is needed after an aborted transaction. The
   * records and the gaps after them come again.
   */
  public void seekToCommitted() {
    gaps.seekToCommitted();
    data.seekToCommitted();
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
    data.seek(partition, offset);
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
    try {
      autoCommit.now(commits, consumer);
    } finally {
      autoCommit.stop();
      consumer.close();
    }
  }

  private ConsumerRecords<K, V> pollOnce(Duration timeout) {
    autoCommit.ifDue(commits);
    gaps.throwNext();
    gaps.initializePositions();
    ConsumerRecords<K, V> records = fetch(timeout);
    if (records.isEmpty()) {
      gaps.throwNext();
    }
    data.returned(records);
    return records;
  }

  /** Returns the data records, and leaves whatever concerns the gap topic with {@link #gaps}. */
  private ConsumerRecords<K, V> fetch(Duration timeout) {
    ConsumerRecords<K, V> batch;
    try {
      batch = consumer.poll(timeout);
    } catch (RecordDeserializationException e) {
      if (!gaps.contains(e.topicPartition())) {
        throw e;
      }
      gaps.holdUnreadable(e.topicPartition(), e.offset(), e);
      return ConsumerRecords.empty();
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions().entrySet().stream()
          .filter(each -> gaps.contains(each.getKey()))
          .forEach(each -> gaps.holdOutOfRange(each.getKey(), each.getValue()));
      if (!dataOnly(e.partitions()).isEmpty()) {
        throw e;
      }
      return ConsumerRecords.empty();
    }
    gaps.hold(batch);
    return Batches.without(gapTopic, batch);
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
        autoCommit.now(commits, consumer);
        if (listener != null) {
          listener.onPartitionsRevoked(dataOnly(partitions));
        }
        gaps.beforeRevocation();
      } finally {
        data.revoked(partitions);
        gaps.revoked(partitions);
      }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      data.revoked(partitions);
      gaps.revoked(partitions);
      if (listener != null) {
        listener.onPartitionsLost(dataOnly(partitions));
      }
    }
  }
}
