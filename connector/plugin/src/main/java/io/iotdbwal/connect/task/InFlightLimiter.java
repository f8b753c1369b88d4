package io.iotdbwal.connect.task;

import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.metrics.RegionGauges;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds the memory of records on their way to Kafka. Connect keeps each one whole until it is
 * acknowledged, and waits only when the producer's buffer is full. That counts compressed bytes: at
 * its default of 32 MiB, the rows in it fill a heap of several hundred.
 *
 * <p>Connect also keeps the offset of every record that follows an unacknowledged one. So a batch
 * counts until it and all earlier batches are wholly acknowledged.
 */
final class InFlightLimiter {
  private static final Logger LOG = LoggerFactory.getLogger(InFlightLimiter.class);
  private static final long WARN_MILLIS = 10_000;

  /** One scrape asks about every region. */
  private static final long FRESH_MILLIS = 250;

  /** What Connect and the producer add to each record: the envelope as JSON, and callbacks. */
  private static final int OVERHEAD_BYTES = 800;

  private final long maxBytes;
  private final String heartbeatTopic;
  private final Time time;
  private final Queue<Sent> batches = new ConcurrentLinkedQueue<>();
  private final Semaphore completed = new Semaphore(0);

  /** The number of the record that was acknowledged last. */
  private volatile long latest = -1;

  private long sent;
  private long bytes;

  // These three start again whenever another batch becomes the oldest.
  private long oldestSince;
  private boolean warned;
  private boolean keptAlive;

  // Only the gauges use these.
  private final Map<Map<String, ?>, Long> overtakenSince = new HashMap<>();
  private final Map<Map<String, ?>, Long> unacknowledgedSince = new HashMap<>();
  private long freshUntil = Long.MIN_VALUE;

  private record Sent(List<TrackedRecord> records, AtomicInteger missing, long bytes, long at) {
    boolean isComplete() {
      return missing.get() == 0;
    }

    Stream<TrackedRecord> unacknowledged() {
      return isComplete() ? Stream.empty() : records.stream().filter(r -> !r.isAcknowledged());
    }
  }

  InFlightLimiter(long maxBytes, String heartbeatTopic, Time time) {
    this.maxBytes = maxBytes;
    this.heartbeatTopic = heartbeatTopic;
    this.time = time;
  }

  /** Counts a batch, and returns the records to give to Connect in its place. */
  List<SourceRecord> track(Batch batch) {
    int size = batch.records().size();
    if (size == 0) {
      return List.of();
    }
    AtomicInteger missing = new AtomicInteger(size);
    List<TrackedRecord> records = new ArrayList<>(size);
    for (SourceRecord record : batch.records()) {
      records.add(new TrackedRecord(record, batch.json(records.size()), sent++, missing));
    }
    if (batches.isEmpty()) {
      restartWait();
    }
    long cost = batch.bytes() + (long) OVERHEAD_BYTES * size;
    batches.add(new Sent(records, missing, cost, time.monotonicMillis()));
    bytes += cost;
    return Collections.unmodifiableList(records);
  }

  /** The number of the first record of the batch that is being made. */
  long nextNumber() {
    return sent;
  }

  /** Whether the batch that begins with this record, and all before it, are acknowledged. */
  boolean isDelivered(long firstNumber) {
    Sent oldest = batches.peek();
    return firstNumber < (oldest == null ? sent : oldest.records().get(0).number());
  }

  /** Called for every record, on any thread. Returns the record as it was in its batch. */
  SourceRecord acknowledge(SourceRecord record) {
    if (!(record instanceof TrackedRecord tracked)) {
      return record;
    }
    // Two threads can race here, which at worst delays the news that a record was overtaken.
    latest = Math.max(latest, tracked.number());
    if (tracked.acknowledge()) {
      completed.release();
    }
    return tracked.original();
  }

  /** Whether another batch may be made, if need be after a wait. */
  boolean awaitRoom(long waitMillis) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
    boolean room = hasRoom();
    while (!room && completed.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      room = hasRoom();
    }
    Sent oldest = batches.peek();
    if (oldest != null && !warned && time.monotonicMillis() - oldestSince >= WARN_MILLIS) {
      oldest.unacknowledged().findFirst().ifPresent(this::warn);
    }
    return room;
  }

  /**
   * Whether to send one record although there is no room. An exactly-once worker acknowledges what
   * a transformation dropped only with its next transaction, and without a record it begins none.
   * True once for each oldest batch, so these do not pile up while Kafka takes some records or
   * none.
   */
  boolean shouldSendKeepAlive() {
    boolean first = !keptAlive;
    keptAlive = true;
    return first;
  }

  /** How long the records of a source partition have been waiting. Any thread may ask. */
  synchronized RegionGauges.Waits waitsOf(Map<String, ?> partition) {
    long now = time.monotonicMillis();
    if (now >= freshUntil) {
      overtakenSince.clear();
      unacknowledgedSince.clear();
      long newest = latest;
      for (Sent batch : batches) {
        batch.unacknowledged().forEach(record -> noteWait(record, batch.at(), newest));
      }
      freshUntil = now + FRESH_MILLIS;
    }
    Long since = unacknowledgedSince.get(partition);
    return new RegionGauges.Waits(
        now - overtakenSince.getOrDefault(partition, now), since == null ? null : now - since);
  }

  private void noteWait(TrackedRecord record, long sentAt, long newest) {
    if (record.number() < newest) {
      overtakenSince.putIfAbsent(record.sourcePartition(), sentAt);
    }
    if (!record.topic().equals(heartbeatTopic)) {
      unacknowledgedSince.putIfAbsent(record.sourcePartition(), sentAt);
    }
  }

  private void warn(TrackedRecord oldest) {
    if (oldest.number() < latest) {
      warned = true;
      LOG.warn(
          "A record for topic {} has waited {} s while later ones were acknowledged, so a partition"
              + " of that topic may be offline. No later offset of its region can be stored, and"
              + " reading pauses when the records after it fill {}",
          Text.quote(oldest.topic()),
          WARN_MILLIS / 1000,
          Keys.MAX_UNACKNOWLEDGED);
    } else if (bytes >= maxBytes) {
      warned = true;
      LOG.warn(
          "Reading has waited {} s, since {} unacknowledged records fill {}. The oldest is for topic"
              + " {}. Kafka is slow or down or, under exactly-once, transaction.boundary.interval.ms"
              + " is long or a transformation drops the heartbeats for {}. Exempt that topic from"
              + " every transformation",
          WARN_MILLIS / 1000,
          sent - oldest.number(),
          Keys.MAX_UNACKNOWLEDGED,
          Text.quote(oldest.topic()),
          Text.quote(heartbeatTopic));
    }
  }

  private boolean hasRoom() {
    completed.drainPermits();
    while (!batches.isEmpty() && batches.element().isComplete()) {
      bytes -= batches.remove().bytes();
      restartWait();
    }
    return bytes < maxBytes;
  }

  private void restartWait() {
    oldestSince = time.monotonicMillis();
    warned = false;
    keptAlive = false;
  }
}
