package io.iotdbwal.sink;

/**
 * Tells whether the records from before some time have all been read, in all topics.
 *
 * <p>A task cannot ask for the partitions' ends, and to it a pause or an outage of Kafka looks like
 * a quiet topic. So the caller asks each time that it has fetched its own record once more, and
 * only such fetches count as quiet.
 */
final class Backlog {
  private static final int QUIET_FETCHES = 5;
  private static final long QUIET_MILLIS = 4_000;

  private long readThrough = Long.MIN_VALUE;
  private long oldestSeen = Long.MIN_VALUE;
  private long quietSince;
  private int quietFetches;

  /** Notes a record's timestamp. */
  void saw(long timestamp) {
    oldestSeen = Math.min(oldestSeen, timestamp);
  }

  /** Notes that records of unknown age are on their way. */
  void grew() {
    saw(Long.MIN_VALUE);
  }

  boolean isReadThrough(long timestamp, long now) {
    if (timestamp <= readThrough) {
      return true;
    }
    if (oldestSeen <= timestamp) {
      oldestSeen = Long.MAX_VALUE;
      quietSince = now;
      quietFetches = 0;
    }
    if (++quietFetches < QUIET_FETCHES || now - quietSince < QUIET_MILLIS) {
      return false;
    }
    readThrough = Math.max(timestamp, Math.min(oldestSeen - 1, quietSince));
    grew();
    return true;
  }
}
