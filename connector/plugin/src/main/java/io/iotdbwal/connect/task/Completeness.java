package io.iotdbwal.connect.task;

import io.iotdbwal.io.Time;
import org.jspecify.annotations.Nullable;

/**
 * Finds the latest time by which Kafka has all that a region's files had. A heartbeat's arrival
 * cannot show that, since it can overtake the records of other partitions.
 */
final class Completeness {
  private static final long NO_BATCH = -1;

  private final InFlightLimiter inFlight;
  private final Time time;

  /** The last batch with a record of the region, by the number of its first record. */
  private long lastBatch = NO_BATCH;

  /** The oldest claim that waits. A newer one in its place might never be reached under load. */
  private @Nullable Claim waiting;

  private @Nullable Long proven;

  /** Holds once the batch is delivered. */
  private record Claim(long wallMillis, long batch) {}

  Completeness(InFlightLimiter inFlight, Time time) {
    this.inFlight = inFlight;
    this.time = time;
  }

  /** {@code completeAt} is the monotonic time that the source gave, if it has no more events. */
  void afterTurn(boolean addedRecords, @Nullable Long completeAt) {
    if (addedRecords) {
      lastBatch = inFlight.nextNumber();
    }
    confirm();
    if (completeAt != null && waiting == null) {
      waiting = new Claim(time.wallMillis() - (time.monotonicMillis() - completeAt), lastBatch);
    }
  }

  /** Null until there is such a time. */
  @Nullable Long wallMillis() {
    confirm();
    return proven;
  }

  private void confirm() {
    if (waiting != null && (waiting.batch() == NO_BATCH || inFlight.isDelivered(waiting.batch()))) {
      proven = waiting.wallMillis();
      waiting = null;
    }
  }
}
