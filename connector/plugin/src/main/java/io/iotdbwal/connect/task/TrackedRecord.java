package io.iotdbwal.connect.task;

import io.iotdbwal.connect.json.JsonValue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record as Connect gets it. Connect hands the same object back with its acknowledgement, so
 * nothing has to be looked up.
 */
final class TrackedRecord extends SourceRecord {
  /** Null if its value was yet to be written, since that holds on to the insert. */
  private final @Nullable SourceRecord original;

  private final JsonBatch.@Nullable Value json;
  private final long number;
  private final AtomicInteger missingInBatch;
  private boolean acknowledged;

  /**
   * Makes the record.
   *
   * @param json null unless the value is to be sent as JSON
   * @param number counts the task's records, in the order in which they are sent
   */
  TrackedRecord(
      SourceRecord original,
      JsonBatch.@Nullable Value json,
      long number,
      AtomicInteger missingInBatch) {
    super(
        original.sourcePartition(),
        original.sourceOffset(),
        original.topic(),
        original.kafkaPartition(),
        original.keySchema(),
        original.key(),
        json == null ? original.valueSchema() : Schema.OPTIONAL_BYTES_SCHEMA,
        json == null ? original.value() : null,
        original.timestamp(),
        original.headers());
    this.original = original.value() instanceof JsonValue ? null : original;
    this.json = json;
    this.number = number;
    this.missingInBatch = missingInBatch;
  }

  @Override
  public @Nullable Object value() {
    return json == null ? super.value() : json.get();
  }

  SourceRecord original() {
    return original == null ? this : original;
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
