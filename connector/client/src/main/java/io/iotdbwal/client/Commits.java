package io.iotdbwal.client;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Commits the records that were returned and the gaps that were thrown. Normally those are the
 * consumer's positions. While Kafka may be resetting one in the gap topic, the offsets are named.
 */
final class Commits {
  private final Consumer<?, ?> consumer;
  private final DataPartitions data;
  private final GapPartitions gaps;

  Commits(Consumer<?, ?> consumer, DataPartitions data, GapPartitions gaps) {
    this.consumer = consumer;
    this.data = data;
    this.gaps = gaps;
  }

  Map<TopicPartition, OffsetAndMetadata> offsets() {
    return withGaps(data.offsets());
  }

  /** The given offsets, with those of the gap topic set to the first event not yet thrown. */
  Map<TopicPartition, OffsetAndMetadata> withGaps(Map<TopicPartition, OffsetAndMetadata> offsets) {
    Map<TopicPartition, OffsetAndMetadata> all = new HashMap<>(offsets);
    all.keySet().removeIf(gaps::contains);
    all.putAll(gaps.offsets());
    return all;
  }

  void sync() {
    if (gaps.isSettled()) {
      consumer.commitSync();
    } else {
      consumer.commitSync(offsets());
    }
  }

  void sync(Duration timeout) {
    if (gaps.isSettled()) {
      consumer.commitSync(timeout);
    } else {
      consumer.commitSync(offsets(), timeout);
    }
  }

  void async(@Nullable OffsetCommitCallback callback) {
    if (gaps.isSettled()) {
      consumer.commitAsync(callback);
    } else {
      consumer.commitAsync(offsets(), callback);
    }
  }
}
