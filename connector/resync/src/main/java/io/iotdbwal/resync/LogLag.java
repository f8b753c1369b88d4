package io.iotdbwal.resync;

import io.iotdbwal.source.Position;
import org.jspecify.annotations.Nullable;

/** Says when the log must have shown all that a scan saw. In ASYNC mode it is written later. */
final class LogLag {
  /** IoTDB writes its log once no entry has come for a second, by default. */
  private static final long QUIET_MILLIS = 2000;

  /** Under a steady trickle it waits for a full buffer, which cannot be seen from outside. */
  private static final long MAX_MILLIS = 30_000;

  private final long scanEndedAt;
  private final boolean memtableOpen;
  private @Nullable Position firstEnd;

  LogLag(Scan scan) {
    this.scanEndedAt = scan.endedAt();
    this.memtableOpen = !scan.listing().unsealed().isEmpty();
  }

  /** Whether a log that nothing else is written to has caught up. */
  boolean hasPassedIfQuiet(LogEnd log) {
    return log.readAt() - scanEndedAt >= QUIET_MILLIS;
  }

  boolean hasPassed(LogEnd log) {
    Position end = log.checkpoint().inEpoch(0).position();
    firstEnd = firstEnd == null ? end : firstEnd;
    return hasPassedIfQuiet(log)
        && (!memtableOpen || !end.equals(firstEnd) || log.readAt() - scanEndedAt >= MAX_MILLIS);
  }
}
