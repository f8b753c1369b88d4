package io.iotdbwal.connect.task;

import io.iotdbwal.connect.config.Keys;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds the memory of records on their way to Kafka. Connect keeps each one whole until it is
 * acknowledged, and waits only when the producer's buffer is full. That counts compressed bytes: at
 * its default of 32 MiB, the rows in it fill a heap of several hundred.
 */
final class InFlightLimiter {
  private static final Logger LOG = LoggerFactory.getLogger(InFlightLimiter.class);
  private static final long WARN_MILLIS = 10_000;

  /** What Connect and the producer add to each record: the envelope as JSON, and callbacks. */
  private static final int OVERHEAD_BYTES = 800;

  private final long maxBytes;
  private final Deque<Sent> batches = new ArrayDeque<>();
  private final AtomicLong acknowledged = new AtomicLong();
  private final Semaphore wakeUp = new Semaphore(0);
  private volatile long wakeAt;
  private long sent;
  private long bytes;
  private long acknowledgedAtKeepAlive = -1;
  private long waitedMillis;

  /**
   * Batches are removed by count, oldest first, although partitions can answer in another order.
   *
   * @param end the count of all records up to this batch's last
   */
  private record Sent(long end, long bytes) {}

  InFlightLimiter(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  void add(Batch batch) {
    int records = batch.records().size();
    if (records > 0) {
      // After a failed send, older workers acknowledge some records twice.
      sent = Math.max(sent, acknowledged.get()) + records;
      batches.add(new Sent(sent, batch.bytes() + (long) OVERHEAD_BYTES * records));
      bytes += batches.getLast().bytes();
    }
  }

  /** Called for every record, on any thread. */
  void acknowledge() {
    if (acknowledged.incrementAndGet() == wakeAt) {
      wakeUp.release();
    }
  }

  /** Whether another batch may be made, if need be after a wait. */
  boolean awaitRoom(long waitMillis) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
    while (!hasRoom()) {
      wakeAt = batches.getFirst().end();
      // That record may have been acknowledged just before wakeAt was set.
      if (acknowledged.get() < wakeAt
          && !wakeUp.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        warnOnce(waitMillis);
        return false;
      }
    }
    waitedMillis = 0;
    return true;
  }

  /**
   * Whether to send one record although there is no room. An exactly-once worker acknowledges what
   * a transformation dropped only with its next transaction, and without a record it begins none.
   * True once until the next acknowledgement, so these do not pile up while Kafka is down.
   */
  boolean shouldSendKeepAlive() {
    long before = acknowledgedAtKeepAlive;
    acknowledgedAtKeepAlive = acknowledged.get();
    return acknowledgedAtKeepAlive != before;
  }

  private void warnOnce(long moreMillis) {
    if (waitedMillis < WARN_MILLIS && waitedMillis + moreMillis >= WARN_MILLIS) {
      LOG.warn(
          "Reading has waited {} s, since {} unacknowledged records fill {}. Kafka is slow or down,"
              + " or transaction.boundary.interval.ms is long",
          WARN_MILLIS / 1000,
          sent - acknowledged.get(),
          Keys.MAX_UNACKNOWLEDGED);
    }
    waitedMillis += moreMillis;
  }

  private boolean hasRoom() {
    while (!batches.isEmpty() && batches.getFirst().end() <= acknowledged.get()) {
      bytes -= batches.removeFirst().bytes();
    }
    return bytes < maxBytes;
  }
}
