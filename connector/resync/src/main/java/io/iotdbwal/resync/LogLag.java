package io.iotdbwal.resync;

import io.iotdbwal.source.Position;
import org.jspecify.annotations.Nullable;

/**
 * Says when the log must have shown all that a scan saw. In ASYNC mode IoTDB writes the log once no
 * entry has come for a second, or else when its buffer is full.
 */
final class LogLag {
  private static final long QUIET_MILLIS = 2000;

  /** A steady trickle of writes cannot be told from none, so this ends the wait. */
  private static final long MAX_MILLIS = 30_000;

  private long lookedAt;
  private long busyAt;

  /** The wait for one scan. */
  final class Wait {
    private final long since = lookedAt;
    private @Nullable Position firstEnd;

    /** Whether the log has had time to be written, if nothing else was. */
    boolean isOverIfQuiet(LogEnd log) {
      return log.readAt() - since >= QUIET_MILLIS;
    }

    boolean isOver(LogEnd log) {
      Position end = log.checkpoint().inEpoch(0).position();
      firstEnd = firstEnd == null ? end : firstEnd;
      return isOverIfQuiet(log)
          && (!end.equals(firstEnd)
              || lookedAt - busyAt >= QUIET_MILLIS
              || log.readAt() - since >= MAX_MILLIS);
    }
  }

  /** Notes a look at the data folders. {@code busy} says that entries may be coming. */
  void looked(long now, boolean busy) {
    lookedAt = now;
    busyAt = busy ? now : busyAt;
  }

  /** Begins the wait for the latest look. */
  Wait await() {
    return new Wait();
  }
}
