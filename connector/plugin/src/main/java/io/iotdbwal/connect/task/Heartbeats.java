package io.iotdbwal.connect.task;

import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.io.Time;

/**
 * Sends a region's heartbeats: one at the start, one soon after its offset moves, and on a timer.
 */
final class Heartbeats {
  /** Without this pause, each filtered write would cost a heartbeat. */
  private static final long MIN_PAUSE_MILLIS = 100;

  private final RegionRecords records;
  private final Completeness completeness;
  private final Time time;
  private final long intervalMillis;

  private boolean started;
  private long sentAt;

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

  /** The monotonic time of the next heartbeat, for a region that is now at this offset. */
  long dueAt(RegionOffset offset) {
    if (!started) {
      return Long.MIN_VALUE;
    }
    RegionOffset last = records.lastOffset();
    if (!offset.checkpoint().equals(last.checkpoint()) || !offset.totals().equals(last.totals())) {
      return sentAt + MIN_PAUSE_MILLIS;
    }
    return offset.checkpoint().isRemoved() ? Long.MAX_VALUE : sentAt + intervalMillis;
  }

  void sendIfDue(RegionOffset offset, Batch batch) {
    if (time.monotonicMillis() >= dueAt(offset)) {
      send(offset, batch);
    }
  }

  void send(RegionOffset offset, Batch batch) {
    batch.add(records.heartbeat(offset, completeness.wallMillis()));
    // The first heartbeat precedes any reading, so the next one need not pause.
    sentAt = time.monotonicMillis() - (started ? 0 : MIN_PAUSE_MILLIS);
    started = true;
  }
}
