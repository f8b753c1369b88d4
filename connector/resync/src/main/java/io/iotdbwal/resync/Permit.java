package io.iotdbwal.resync;

import io.iotdbwal.io.Time;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lets one resync of a task work at a time, since each holds indexes and memtables on the heap. */
final class Permit {
  /** How often those who wait should ask again. */
  static final long RETRY_MILLIS = 250;

  /** Rebuilding memtables can take seconds, so the permit does not change hands at each chunk. */
  private static final long TURN_MILLIS = 30_000;

  /** A holder whose region is busy with its log for this long loses the permit. */
  private static final long IDLE_MILLIS = 10_000;

  /** How long the permit is kept for the resync whose turn has come. */
  private static final long RESERVED_MILLIS = 3000;

  private final Time time;
  private final Throttle throttle;
  private final Set<Holder> waiting = new LinkedHashSet<>();
  private @Nullable Holder holder;
  private @Nullable Holder next;
  private long takenAt;
  private long usedAt;

  /** A resync that can give up its memory. */
  interface Holder {
    boolean isSending();

    void releaseMemory();
  }

  Permit(Time time, Throttle throttle) {
    this.time = time;
    this.throttle = throttle;
  }

  /** Takes or renews the permit, and returns whether the caller has it. Otherwise it waits. */
  boolean acquire(Holder asker) {
    long now = time.monotonicMillis();
    long idle = now - Math.max(usedAt, throttle.readyAt());
    Holder other = asker.equals(holder) ? null : holder;
    boolean taken = other != null && (other.isSending() || idle < IDLE_MILLIS);
    if (taken || (next != null && !asker.equals(next) && idle < RESERVED_MILLIS)) {
      waiting.add(asker);
      return false;
    }
    if (other != null) {
      release(other);
    }
    if (holder == null) {
      holder = asker;
      takenAt = now;
    }
    waiting.remove(asker);
    next = null;
    usedAt = now;
    return true;
  }

  /** Called between chunks. Once the turn is over, the resync that has waited longest is next. */
  void offer(Holder current) {
    usedAt = time.monotonicMillis();
    if (!waiting.isEmpty() && usedAt - takenAt >= TURN_MILLIS && current.equals(holder)) {
      release(current);
      next = waiting.iterator().next();
      waiting.remove(next);
    }
  }

  void release(Holder current) {
    current.releaseMemory();
    waiting.remove(current);
    holder = current.equals(holder) ? null : holder;
  }
}
