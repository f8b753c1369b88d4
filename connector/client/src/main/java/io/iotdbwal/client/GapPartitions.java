package io.iotdbwal.client;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidGroupIdException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the consumer's position in each partition of the gap topic on the first event that was not
 * thrown yet.
 *
 * <p>Kafka applies {@code auto.offset.reset} to a position that is out of range, and does not say
 * so. Each move of a position that no record explains is therefore compared with the partition's
 * start.
 */
final class GapPartitions {
  /** These keep a partition that is offline from holding up the data for long. */
  private static final Duration RANGE_TIMEOUT = Duration.ofSeconds(1);

  private static final Duration RANGE_INTERVAL = Duration.ofSeconds(10);

  private final Consumer<?, ?> consumer;
  private final String topic;
  private final boolean mayAutoCommit;
  private final Set<TopicPartition> owned = new HashSet<>();
  private final Set<TopicPartition> uninitialized = new HashSet<>();
  private final Deque<Held> held = new ArrayDeque<>();

  /** The first offset not yet thrown. Absent until the consumer has found where to start. */
  private final Map<TopicPartition, Long> next = new HashMap<>();

  private long rangeDueAt = System.nanoTime();

  /** An exception to throw, and the offset at which its partition then continues. */
  private record Held(WalGapException gap, long after) {}

  /** {@code mayAutoCommit} says whether Kafka's own auto-commit can be on in this consumer. */
  GapPartitions(Consumer<?, ?> consumer, String topic, boolean mayAutoCommit) {
    this.consumer = consumer;
    this.topic = topic;
    this.mayAutoCommit = mayAutoCommit;
  }

  boolean contains(TopicPartition partition) {
    return partition.topic().equals(topic);
  }

  void assigned(Collection<TopicPartition> partitions) {
    List<TopicPartition> added = partitions.stream().filter(this::contains).toList();
    owned.addAll(added);
    uninitialized.addAll(added);
  }

  /** Kafka's own auto-commit has just stored the positions, which a reset may have moved. */
  void beforeRevocation() {
    if (mayAutoCommit && !isSettled()) {
      takeBackCommits();
    }
  }

  /** The next owner of these partitions reads their held events again. */
  void revoked(Collection<TopicPartition> partitions) {
    held.removeIf(each -> partitions.contains(each.gap().partition()));
    partitions.forEach(next::remove);
    partitions.forEach(owned::remove);
    partitions.forEach(uninitialized::remove);
  }

  /** Every event after the group's committed offsets will be thrown again. */
  void seekToCommitted() {
    held.clear();
    next.clear();
    uninitialized.addAll(owned);
    initializePositions();
  }

  /**
   * Starts new partitions at their committed offset, or else at their beginning. The gap topic may
   * be auto-created by its first event, which {@code auto.offset.reset=latest} would skip.
   */
  void initializePositions() {
    if (uninitialized.isEmpty()) {
      return;
    }
    Map<TopicPartition, OffsetAndMetadata> committed = committed(uninitialized);
    for (TopicPartition partition : uninitialized) {
      OffsetAndMetadata offset = committed.get(partition);
      if (offset == null) {
        consumer.seekToBeginning(List.of(partition));
      } else {
        consumer.seek(partition, offset);
        next.put(partition, offset.offset());
      }
    }
    uninitialized.clear();
  }

  /**
   * Holds what a poll has found in the gap topic. If that fails, the whole batch is fetched again.
   */
  void hold(ConsumerRecords<?, ?> batch) {
    batch.partitions().stream().filter(this::contains).forEach(owned::add);
    try {
      List<TopicPartition> withoutPosition = new ArrayList<>();
      for (TopicPartition partition : assigned()) {
        Long position = position(partition);
        List<? extends ConsumerRecord<?, ?>> records = batch.records(partition);
        if (!records.isEmpty()) {
          hold(partition, records.get(0).offset(), events(records, position));
        } else if (position != null) {
          hold(partition, position, List.of());
        } else if (next.containsKey(partition)) {
          withoutPosition.add(partition);
        }
      }
      checkRanges(withoutPosition);
      if (mayAutoCommit && !held.isEmpty()) {
        takeBackCommits();
      }
    } catch (RuntimeException e) {
      putBack(batch);
      throw e;
    }
  }

  /** Holds a message that the consumer's deserializers have refused. */
  void holdUnreadable(TopicPartition partition, long offset, Exception cause) {
    WalGapException gap = WalGapException.unreadable(partition, offset, "", cause);
    hold(partition, offset, List.of(new Held(gap, offset + 1)));
  }

  /** Holds the news that the partition no longer has the offset at which it was to be read. */
  void holdOutOfRange(TopicPartition partition, long offset) {
    long expected = next.getOrDefault(partition, offset);
    moveTo(partition, expected);
    holdLoss(partition, expected, beginning(partition));
  }

  /** Throws the oldest held event, if there is one. */
  void throwNext() {
    Held first = held.peek();
    if (first != null) {
      moveTo(first.gap().partition(), first.after());
      held.remove();
      throw first.gap();
    }
  }

  /** The first offset not yet thrown, of each partition in which that is known. */
  Map<TopicPartition, OffsetAndMetadata> offsets() {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    next.forEach((partition, offset) -> offsets.put(partition, new OffsetAndMetadata(offset)));
    return offsets;
  }

  /** Whether the consumer's positions are the {@link #offsets}, and stay so until it is polled. */
  boolean isSettled() {
    for (TopicPartition partition : assigned()) {
      Long expected = next.get(partition);
      if (expected == null || !expected.equals(position(partition))) {
        return false;
      }
    }
    return true;
  }

  /** {@code found} is the offset of the first event or, if there is none, the position. */
  private void hold(TopicPartition partition, long found, List<Held> events) {
    Long expected = next.get(partition);
    if (expected == null) {
      if (events.isEmpty() && found > 0) {
        // A reset can already have followed the seek to the beginning.
        moveTo(partition, beginning(partition));
        return;
      }
    } else if (found != expected) {
      consumer.seek(partition, expected);
      long beginning = beginning(partition);
      if (found < expected || expected < beginning) {
        holdLoss(partition, expected, beginning);
        return;
      }
      // The offsets in between have no record to read, as with the markers of transactions.
    } else if (events.isEmpty()) {
      return;
    }
    moveTo(partition, found);
    held.addAll(events);
  }

  /** A reset by duration finds no position until a record is recent enough, which may be never. */
  private void checkRanges(List<TopicPartition> partitions) {
    if (partitions.isEmpty() || System.nanoTime() - rangeDueAt < 0) {
      return;
    }
    rangeDueAt = System.nanoTime() + RANGE_INTERVAL.toNanos();
    Map<TopicPartition, Long> beginnings;
    Map<TopicPartition, Long> ends;
    try {
      beginnings = consumer.beginningOffsets(partitions, RANGE_TIMEOUT);
      ends = consumer.endOffsets(partitions, RANGE_TIMEOUT);
    } catch (TimeoutException offline) {
      return;
    }
    for (TopicPartition partition : partitions) {
      long expected = Objects.requireNonNull(next.get(partition));
      long beginning = Objects.requireNonNull(beginnings.get(partition));
      if (expected < beginning || expected > Objects.requireNonNull(ends.get(partition))) {
        consumer.seek(partition, expected);
        holdLoss(partition, expected, beginning);
        rangeDueAt = System.nanoTime();
      }
    }
  }

  private void holdLoss(TopicPartition partition, long expected, long beginning) {
    held.add(new Held(WalGapException.eventsLost(partition, expected, beginning), beginning));
  }

  /**
   * The last event takes along the transaction marker after it. Otherwise the marker's deletion
   * would look like that of an unread event.
   */
  private static List<Held> events(
      List<? extends ConsumerRecord<?, ?>> records, @Nullable Long position) {
    List<Held> events = new ArrayList<>();
    for (int i = 0; i < records.size(); i++) {
      ConsumerRecord<?, ?> record = records.get(i);
      long after =
          i + 1 < records.size()
              ? records.get(i + 1).offset()
              : Math.max(record.offset() + 1, position == null ? 0 : position);
      events.add(new Held(WalGapException.of(record), after));
    }
    return events;
  }

  private void putBack(ConsumerRecords<?, ?> batch) {
    held.clear();
    for (TopicPartition partition : batch.partitions()) {
      List<? extends ConsumerRecord<?, ?>> records = batch.records(partition);
      if (!records.isEmpty()) {
        consumer.seek(partition, next.getOrDefault(partition, records.get(0).offset()));
      }
    }
  }

  /** Corrects the group's offsets where Kafka's own auto-commit has passed an unthrown event. */
  private void takeBackCommits() {
    Map<TopicPartition, OffsetAndMetadata> committed = committed(next.keySet());
    Map<TopicPartition, OffsetAndMetadata> passed = new HashMap<>();
    offsets()
        .forEach(
            (partition, offset) -> {
              OffsetAndMetadata stored = committed.get(partition);
              if (stored != null && stored.offset() > offset.offset()) {
                passed.put(partition, offset);
              }
            });
    if (!passed.isEmpty()) {
      consumer.commitSync(passed);
    }
  }

  private List<TopicPartition> assigned() {
    return owned.isEmpty()
        ? List.of()
        : owned.stream().filter(consumer.assignment()::contains).toList();
  }

  private void moveTo(TopicPartition partition, long offset) {
    consumer.seek(partition, offset);
    next.put(partition, offset);
  }

  /** Null while Kafka is resetting or validating it. */
  private @Nullable Long position(TopicPartition partition) {
    try {
      return consumer.position(partition, Duration.ZERO);
    } catch (TimeoutException unknown) {
      return null;
    }
  }

  private long beginning(TopicPartition partition) {
    return Objects.requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
  }

  private Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
    try {
      return consumer.committed(Set.copyOf(partitions));
    } catch (InvalidGroupIdException noGroup) {
      return Map.of();
    }
  }
}
