package io.iotdbwal.replay;

import org.jspecify.annotations.Nullable;

/** The back-off of one region, and the failure that the next attempt may confirm. */
final class Retries {
  private final ReplaySettings settings;
  private long total;
  private int inARow;
  private long dueAt;
  private @Nullable Object suspicion;

  Retries(ReplaySettings settings) {
    this.settings = settings;
  }

  long total() {
    return total;
  }

  int inARow() {
    return inARow;
  }

  long dueAt() {
    return dueAt;
  }

  /** Schedules another attempt, and returns the delay. */
  long backOff(long now) {
    long delay =
        Math.min(settings.maxBackoffMillis(), settings.backoffMillis() << Math.min(inARow, 20));
    total++;
    inARow++;
    dueAt = now + delay;
    return delay;
  }

  /** Whether this very finding was also the last one. */
  boolean confirms(Object finding) {
    boolean repeated = finding.equals(suspicion);
    suspicion = finding;
    return repeated;
  }

  void succeeded() {
    inARow = 0;
    suspicion = null;
  }
}
