package io.iotdbwal.replay;

import io.iotdbwal.io.Time;
import io.iotdbwal.source.Backlog;
import io.iotdbwal.source.ChangeSource;
import org.jspecify.annotations.Nullable;

/** When a source tries again, and why it is not reading. */
final class RetrySchedule {
  private static final long NEVER = Long.MAX_VALUE;

  /** Beyond this many doublings, any back-off has reached its limit, and a shift could overflow. */
  private static final int MAX_DOUBLINGS = 20;

  private final ReplaySettings settings;
  private final Time time;
  private long retries;
  private int retriesInARow;
  private long dueAt = NEVER;
  private boolean backingOff;
  private @Nullable String obstacle;

  RetrySchedule(ReplaySettings settings, Time time) {
    this.settings = settings;
    this.time = time;
  }

  long dueAt() {
    return dueAt;
  }

  boolean isBlocked() {
    return obstacle != null;
  }

  ChangeSource.Status status(Backlog.Probe backlog) {
    return new ChangeSource.Status(obstacle, retries, retriesInARow, backlog);
  }

  /** Starts an attempt, unless a back-off is still running. */
  boolean beginAttempt() {
    if (backingOff && time.monotonicMillis() < dueAt) {
      return false;
    }
    backingOff = false;
    dueAt = NEVER;
    return true;
  }

  /** Schedules another attempt, and returns the delay. */
  long backOff(String reason) {
    long doubled = settings.backoffMillis() << Math.min(retriesInARow, MAX_DOUBLINGS);
    long delay = Math.min(settings.maxBackoffMillis(), doubled);
    retries++;
    retriesInARow++;
    obstacle = reason;
    backingOff = true;
    dueAt = time.monotonicMillis() + delay;
    return delay;
  }

  /** Waits for the files to change, or until {@code relistAt}, when they must be listed anyway. */
  void await(Verdict.Wait wait, long relistAt) {
    if (wait.obstacle() == null) {
      reset();
    }
    obstacle = wait.obstacle();
    Long limit = wait.atMostMillis();
    dueAt = limit == null ? relistAt : Math.min(relistAt, time.monotonicMillis() + limit);
  }

  /** Ends a turn with work left. */
  void resumeAtOnce() {
    dueAt = time.monotonicMillis();
  }

  /** The position has moved, or the source has caught up. */
  void reset() {
    obstacle = null;
    retriesInARow = 0;
  }
}
