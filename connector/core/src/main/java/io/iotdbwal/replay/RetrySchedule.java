package io.iotdbwal.replay;

import io.iotdbwal.io.Time;
import org.jspecify.annotations.Nullable;

/** When a region's reader should try again, why it waits, and what the next attempt may confirm. */
final class RetrySchedule {
  private static final long NEVER = Long.MAX_VALUE;

  private final ReplaySettings settings;
  private final Time time;
  private long retries;
  private int inARow;
  private long dueAt = NEVER;
  private boolean backingOff;
  private @Nullable Long quietSince;
  private @Nullable String obstacle;
  private @Nullable Object suspicion;

  RetrySchedule(ReplaySettings settings, Time time) {
    this.settings = settings;
    this.time = time;
  }

  long retries() {
    return retries;
  }

  int inARow() {
    return inARow;
  }

  long dueAt() {
    return dueAt;
  }

  @Nullable String obstacle() {
    return obstacle;
  }

  /** Starts an attempt, unless a back-off is still running. */
  boolean begin() {
    if (backingOff && time.monotonicMillis() < dueAt) {
      return false;
    }
    backingOff = false;
    dueAt = NEVER;
    return true;
  }

  /** Whether a time is still to come. If so, the reader is due again by then. */
  boolean waitsUntil(long at) {
    boolean waits = time.monotonicMillis() < at;
    dueAt = waits ? Math.min(dueAt, at) : dueAt;
    return waits;
  }

  /** Whether the reader has stood still for so long that a request must be complete. */
  boolean wasQuietForLong() {
    long since = quietSince == null ? time.monotonicMillis() : quietSince;
    quietSince = since;
    return !waitsUntil(since + settings.fragmentIdleMillis());
  }

  /** Schedules another attempt, and returns the delay. */
  long backOff(String reason) {
    long delay =
        Math.min(settings.maxBackoffMillis(), settings.backoffMillis() << Math.min(inARow, 20));
    retries++;
    inARow++;
    obstacle = reason;
    backingOff = true;
    dueAt = time.monotonicMillis() + delay;
    return delay;
  }

  /** Whether this very finding was also the last one. */
  boolean confirms(Object finding) {
    boolean repeated = finding.equals(suspicion);
    suspicion = finding;
    return repeated;
  }

  /** Notes that the reader waits for the files to change, for no reason if it has read them all. */
  void rest(@Nullable String reason) {
    obstacle = reason;
    if (reason == null) {
      inARow = 0;
      suspicion = null;
    }
  }

  void moved() {
    rest(null);
    quietSince = null;
  }
}
