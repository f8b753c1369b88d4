package io.iotdbwal.client;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidGroupIdException;

/**
 * Keeps the consumer's position in each partition of the gap topic on the first event that was not
 * thrown yet. Auto-commit, a plain commit, a rebalance and {@code close} all commit positions, so
 * none of them can pass such an event.
 */
final class GapPartitions {
  private final Consumer<?, ?> consumer;
  private final String topic;
  private final Deque<ConsumerRecord<?, ?>> held = new ArrayDeque<>();
  private final Map<TopicPartition, OffsetAndMetadata> positions = new HashMap<>();
  private final Set<TopicPartition> uninitialized = new HashSet<>();

  GapPartitions(Consumer<?, ?> consumer, String topic) {
    this.consumer = consumer;
    this.topic = topic;
  }

  boolean contains(TopicPartition partition) {
    return partition.topic().equals(topic);
  }

  void assigned(Collection<TopicPartition> partitions) {
    partitions.stream().filter(this::contains).forEach(uninitialized::add);
  }

  /** The next owner of these partitions reads their held events again. */
  void revoked(Collection<TopicPartition> partitions) {
    held.removeIf(event -> partitions.contains(partitionOf(event)));
    partitions.forEach(positions::remove);
    partitions.forEach(uninitialized::remove);
  }

  /**
   * Starts new partitions with no committed offset at their beginning. The gap topic may be
   * auto-created by its first event, which {@code auto.offset.reset=latest} would skip.
   */
  void initializePositions() {
    if (uninitialized.isEmpty()) {
      return;
    }
    Map<TopicPartition, OffsetAndMetadata> committed = committed(Set.copyOf(uninitialized));
    List<TopicPartition> unread =
        uninitialized.stream().filter(p -> committed.get(p) == null).toList();
    if (!unread.isEmpty()) {
      consumer.seekToBeginning(unread);
    }
    uninitialized.clear();
  }

  /** Holds the batch's gap events, and says whether it had any. */
  boolean hold(ConsumerRecords<?, ?> batch) {
    for (TopicPartition partition : batch.partitions()) {
      if (contains(partition) && !batch.records(partition).isEmpty()) {
        moveTo(partition, batch.records(partition).get(0).offset());
        held.addAll(batch.records(partition));
      }
    }
    return !held.isEmpty();
  }

  /** Throws the oldest held event, if there is one. */
  void throwNext() {
    ConsumerRecord<?, ?> event = held.peek();
    if (event != null) {
      WalGapException gap = WalGapException.of(event);
      seekPast(gap);
      held.remove();
      throw gap;
    }
  }

  void seekPast(WalGapException gap) {
    moveTo(gap.partition(), gap.offset() + 1);
  }

  /** The given offsets, with those of the gap topic set to the first event not yet thrown. */
  Map<TopicPartition, OffsetAndMetadata> withGapOffsets(
      Map<TopicPartition, OffsetAndMetadata> offsets) {
    Map<TopicPartition, OffsetAndMetadata> all = new HashMap<>(offsets);
    all.keySet().removeIf(this::contains);
    all.putAll(positions);
    return all;
  }

  private void moveTo(TopicPartition partition, long offset) {
    consumer.seek(partition, offset);
    positions.put(partition, new OffsetAndMetadata(offset));
  }

  private Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
    try {
      return consumer.committed(partitions);
    } catch (InvalidGroupIdException noGroup) {
      return Map.of();
    }
  }

  private static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
    return new TopicPartition(record.topic(), record.partition());
  }
}
