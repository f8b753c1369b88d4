package io.iotdbwal.connect.task;

import io.iotdbwal.connect.control.AwaitedRecord;
import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.io.Time;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Sends a region's heartbeats: one at the start, one soon after its offset moves, and on a timer.
 * The last one says that the region is removed.
 */
final class Heartbeats {
  /** Without this pause, each filtered write would cost a heartbeat. */
  private static final long MIN_PAUSE_MILLIS = 100;

  private static final long MAX_DELAY_MILLIS = 1000;

  private final RegionRecords records;
  private final Completeness completeness;
  private final Time time;
  private final long intervalMillis;

  private boolean started;
  private long sentAt;

  /** Whether Kafka has the latest heartbeat. Null unless that one said the region is removed. */
  private volatile @Nullable AtomicBoolean removalAcknowledged;

  Heartbeats(RegionRecords records, Completeness completeness, Time time, long intervalMillis) {
    this.completeness = completeness;
    this.records = records;
    this.time = time;
    this.intervalMillis = intervalMillis;
  }

  /** The first heartbeat stores the region's offset, so it precedes every other record. */
  boolean isStarted() {
    return started;
  }

  /**
   * Whether the timer has run out while records filled every batch. Such a heartbeat takes a
   * record's place, so there is at most one a second.
   */
  boolean isOverdue() {
    return removalAcknowledged == null
        && time.monotonicMillis() - sentAt >= intervalMillis + MAX_DELAY_MILLIS;
  }

  /** The monotonic time of the next heartbeat, for a region that is now at this offset. */
  long dueAt(RegionOffset offset) {
    if (!started) {
      return Long.MIN_VALUE;
    }
    RegionOffset last = records.lastOffset();
    boolean saidRemoved = removalAcknowledged != null;
    if (!offset.checkpoint().equals(last.checkpoint())
        || !offset.totals().equals(last.totals())
        || completeness.isFinal() != saidRemoved) {
      return sentAt + MIN_PAUSE_MILLIS;
    }
    return saidRemoved ? Long.MAX_VALUE : sentAt + intervalMillis;
  }

  /** Whether Kafka has the heartbeat that says the region is removed. Any thread may ask. */
  boolean haveEnded() {
    AtomicBoolean acknowledged = removalAcknowledged;
    return acknowledged != null && acknowledged.get();
  }

  void sendIfDue(RegionOffset offset, Batch batch) {
    if (time.monotonicMillis() >= dueAt(offset)) {
      send(offset, batch);
    }
  }

  void send(RegionOffset offset, Batch batch) {
    AtomicBoolean removal = completeness.isFinal() ? new AtomicBoolean() : null;
    SourceRecord heartbeat = records.heartbeat(offset, completeness.wallMillis(), removal != null);
    batch.add(removal == null ? heartbeat : new AwaitedRecord(heartbeat, () -> removal.set(true)));
    removalAcknowledged = removal;
    // The first heartbeat precedes any reading, so the next one need not pause.
    sentAt = time.monotonicMillis() - (started ? 0 : MIN_PAUSE_MILLIS);
    started = true;
  }
}
