package io.iotdbwal.connect.task;

import io.iotdbwal.io.Time;
import io.iotdbwal.source.ChangeSource;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the latest time by which Kafka has all that a region's files had. A heartbeat's arrival
 * cannot show that, since it can overtake the records of other partitions.
 */
final class Completeness {
  private static final long NO_BATCH = -1;

  private final InFlightLimiter inFlight;
  private final Time time;
  private final BooleanSupplier hasAllWrites;

  /** The last batch with a record of the region, by the number of its first record. */
  private long lastBatch = NO_BATCH;

  /** The oldest claim that waits. A newer one in its place might never be reached under load. */
  private @Nullable Claim waiting;

  private @Nullable Long proven;
  private boolean ended;

  /** Holds once the batch is delivered. */
  private record Claim(long wallMillis, long batch) {}

  /** Nothing is claimed while {@code hasAllWrites} is false, as for a replica that is down. */
  Completeness(InFlightLimiter inFlight, Time time, BooleanSupplier hasAllWrites) {
    this.hasAllWrites = hasAllWrites;
    this.inFlight = inFlight;
    this.time = time;
  }

  /** {@code drained} is the region's source if it has no more events now, or else null. */
  void afterTurn(boolean addedRecords, @Nullable ChangeSource drained) {
    Long completeAt = drained == null ? null : drained.completeAt();
    ended = drained != null && drained.hasEnded();
    if (addedRecords) {
      lastBatch = inFlight.nextNumber();
    }
    confirm();
    if (completeAt != null && waiting == null && hasAllWrites.getAsBoolean()) {
      waiting = new Claim(time.wallMillis() - (time.monotonicMillis() - completeAt), lastBatch);
    }
  }

  /** Null until there is such a time. */
  @Nullable Long wallMillis() {
    confirm();
    return proven;
  }

  /** Whether the region is removed, and Kafka has all that it will ever send. */
  boolean isFinal() {
    return ended && isDelivered(lastBatch);
  }

  private void confirm() {
    if (waiting != null && isDelivered(waiting.batch())) {
      proven = waiting.wallMillis();
      waiting = null;
    }
  }

  private boolean isDelivered(long batch) {
    return batch == NO_BATCH || inFlight.isDelivered(batch);
  }
}
