package io.iotdbwal.resync;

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
    private long changesAtFirst = -1;

    /** Whether the log has had time to be written, if nothing else was. */
    boolean isOverIfQuiet(LogEnd log) {
      return log.readAt() - since >= QUIET_MILLIS;
    }

    /** Whether IoTDB has written the log since, and with that all that it had buffered. */
    boolean isProvenOver(LogEnd log) {
      changesAtFirst = changesAtFirst < 0 ? log.changes() : changesAtFirst;
      return isOverIfQuiet(log) && log.changes() > changesAtFirst;
    }

    /** True also if IoTDB has crashed, and will never write what it had buffered. */
    boolean isOver(LogEnd log) {
      return isProvenOver(log)
          || (isOverIfQuiet(log)
              && (lookedAt - busyAt >= QUIET_MILLIS || log.readAt() - since >= MAX_MILLIS));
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
