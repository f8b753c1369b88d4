package io.iotdbwal.verify;

import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads partitions up to given offsets, each time from where it stopped. It commits nothing. */
final class TopicReader {
  private static final Duration POLL = Duration.ofMillis(100);

  /** Above the default time-out of a transaction, which holds the records after it back. */
  private static final long STALL_MILLIS = 90_000;

  /** Gets what is read. */
  interface Listener {
    void accept(ConsumerRecord<byte[], byte[]> record);

    /** Kafka deleted records of a partition before they were read. */
    default void overtaken(TopicPartition partition) {}

    /** {@code left} counts offsets. */
    default void advanced(long left) {}
  }

  private final Consumer<byte[], byte[]> consumer;
  private final Time time;
  private final Listener listener;
  private final Set<TopicPartition> assigned = new HashSet<>();

  TopicReader(Consumer<byte[], byte[]> consumer, Time time, Listener listener) {
    this.consumer = consumer;
    this.time = time;
    this.listener = listener;
  }

  /** Those of some partitions that have no start yet. */
  List<TopicPartition> unknown(Set<TopicPartition> partitions) {
    return partitions.stream().filter(each -> !assigned.contains(each)).toList();
  }

  void start(Map<TopicPartition, Long> offsets) {
    if (assigned.addAll(offsets.keySet())) {
      consumer.assign(assigned);
      offsets.forEach(consumer::seek);
    }
  }

  /**
   * Reads at least up to some offsets.
   *
   * @throws TimeoutException if Kafka gives nothing for a long time
   */
  void readTo(Map<TopicPartition, Long> ends) {
    Map<TopicPartition, Long> open = new HashMap<>(ends);
    long before = Long.MAX_VALUE;
    long movedAt = 0;
    while (true) {
      open.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
      if (open.isEmpty()) {
        return;
      }
      long left = 0;
      for (Map.Entry<TopicPartition, Long> end : open.entrySet()) {
        left += end.getValue() - consumer.position(end.getKey());
      }
      if (left != before) {
        before = left;
        movedAt = time.monotonicMillis();
        listener.advanced(left);
      } else if (time.monotonicMillis() - movedAt > STALL_MILLIS) {
        throw new TimeoutException(
            "Nothing came from %s for %d s"
                .formatted(Text.quote(open.keySet()), STALL_MILLIS / 1000));
      }
      poll();
    }
  }

  private void poll() {
    try {
      consumer.poll(POLL).forEach(listener::accept);
    } catch (OffsetOutOfRangeException e) {
      e.partitions().forEach(listener::overtaken);
      consumer.seekToBeginning(e.partitions());
    }
  }
}
