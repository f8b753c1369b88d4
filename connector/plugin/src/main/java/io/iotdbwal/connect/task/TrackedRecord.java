package io.iotdbwal.connect.task;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record as Connect gets it. Connect hands the same object back with its acknowledgement, so
 * nothing has to be looked up.
 */
final class TrackedRecord extends SourceRecord {
  private final SourceRecord original;
  private final long number;
  private final AtomicInteger missingInBatch;
  private boolean acknowledged;

  /**
   * Makes the record.
   *
   * @param encoded the original, or a copy whose value is encoded
   * @param number counts the task's records, in the order in which they are sent
   */
  TrackedRecord(
      SourceRecord original, SourceRecord encoded, long number, AtomicInteger missingInBatch) {
    super(
        original.sourcePartition(),
        original.sourceOffset(),
        original.topic(),
        original.kafkaPartition(),
        original.keySchema(),
        original.key(),
        encoded.valueSchema(),
        encoded.value(),
        original.timestamp(),
        original.headers());
    this.original = original;
    this.number = number;
    this.missingInBatch = missingInBatch;
  }

  SourceRecord original() {
    return original;
  }

  long number() {
    return number;
  }

  /** Is up to date for a thread that has just read the batch's count. */
  boolean isAcknowledged() {
    return acknowledged;
  }

  /** Returns whether this completed the batch. */
  boolean acknowledge() {
    // After a failed send, older workers acknowledge some records twice.
    if (acknowledged) {
      return false;
    }
    acknowledged = true;
    return missingInBatch.decrementAndGet() == 0;
  }

  /** An exactly-once worker acknowledges only one of a transaction's records that are equal. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(number);
  }
}
