package io.iotdbwal.sink;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** The task's partitions, and what the worker's consumer has been asked to do with them. */
final class Partitions {
  private final SinkTaskContext context;
  private final Set<TopicPartition> assigned = new HashSet<>();
  private final Set<TopicPartition> paused = new HashSet<>();
  private final Set<TopicPartition> moved = new HashSet<>();

  Partitions(SinkTaskContext context) {
    this.context = context;
  }

  Set<TopicPartition> assigned() {
    return assigned;
  }

  /** The worker can remember a pause from an earlier assignment. */
  void assign(Collection<TopicPartition> partitions) {
    assigned.addAll(partitions);
    paused.removeAll(partitions);
    context.resume(partitions.toArray(TopicPartition[]::new));
  }

  void revoke(Collection<TopicPartition> partitions) {
    assigned.removeAll(partitions);
    paused.removeAll(partitions);
  }

  /** The worker has carried out all seeks before it calls {@code put} again. */
  void startPut() {
    moved.clear();
  }

  void seek(TopicPartition partition, long offset) {
    context.offset(partition, offset);
    moved.add(partition);
  }

  /** Whether the records of this {@code put} were fetched before a seek, and must be ignored. */
  boolean hasMoved(TopicPartition partition) {
    return moved.contains(partition);
  }

  void pause(TopicPartition partition) {
    if (paused.add(partition)) {
      context.pause(partition);
    }
  }

  void resume(TopicPartition partition) {
    if (paused.remove(partition)) {
      context.resume(partition);
    }
  }
}
