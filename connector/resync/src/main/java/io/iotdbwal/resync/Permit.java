package io.iotdbwal.resync;

import io.iotdbwal.io.Time;
import org.jspecify.annotations.Nullable;

/** Lets one resync of a task work at a time, since each holds indexes and memtables on the heap. */
final class Permit {
  /** How often those who wait should ask again. */
  static final long RETRY_MILLIS = 250;

  /** Rebuilding memtables can take seconds, so the permit does not change hands at each chunk. */
  private static final long TURN_MILLIS = 30_000;

  /** A holder whose region is busy with its log for this long loses the permit. */
  private static final long IDLE_MILLIS = 10_000;

  private final Time time;
  private @Nullable Holder holder;
  private @Nullable Holder yielding;
  private long takenAt;
  private long usedAt;
  private long yieldsUntil;
  private boolean wanted;

  /** A resync that can give up its memory. */
  interface Holder {
    boolean isSending();

    void releaseMemory();
  }

  Permit(Time time) {
    this.time = time;
  }

  /** Takes or renews the permit, and returns whether the caller has it. */
  boolean acquire(Holder asker) {
    long now = time.monotonicMillis();
    if (asker.equals(yielding) && now < yieldsUntil) {
      return false;
    }
    Holder other = asker.equals(holder) ? null : holder;
    if (other != null) {
      if (other.isSending() || now - usedAt < IDLE_MILLIS) {
        wanted = true;
        return false;
      }
      release(other);
    }
    if (holder == null) {
      holder = asker;
      takenAt = now;
      wanted = false;
    }
    usedAt = now;
    return true;
  }

  /** Called between chunks. Passes the permit on if the turn is over and another resync waits. */
  void offer(Holder current) {
    usedAt = time.monotonicMillis();
    if (wanted && usedAt - takenAt >= TURN_MILLIS && current.equals(holder)) {
      release(current);
      yielding = current;
      yieldsUntil = usedAt + 2 * RETRY_MILLIS;
    }
  }

  void release(Holder current) {
    current.releaseMemory();
    holder = current.equals(holder) ? null : holder;
  }
}
