package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.SandboxException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * The records of a snapshot and of the live inserts beside it. The snapshot alone must hold each
 * existing row once, and the log alone each live row. Either may also hold rows of the other.
 */
final class SnapshotDelivery {
  private final Workload workload;
  private final List<Long> acknowledged;
  private final long liveFrom;
  private final Tally existing = new Tally();
  private final Tally live = new Tally();
  private final Set<Long> chunks = new HashSet<>();
  private final Map<Integer, Long> liveAppendedAt = new HashMap<>();
  private long lastSnapshotMillis;

  /**
   * A run whose rows were right.
   *
   * @param endMillis when the broker appended the snapshot's last record
   * @param delays from IoTDB's acknowledgement of each live insert to the broker's append of its
   *     last row, in milliseconds and ascending
   */
  record Checked(long endMillis, int chunks, List<Long> delays) {
    long delayAt(int percent) {
      return delays.get(Math.min(delays.size() - 1, delays.size() * percent / 100));
    }

    void requireDelaysWithin(long millis) {
      if (delayAt(100) > millis) {
        throw new SandboxException(
            "A live row took " + delayAt(100) + " ms, and snapshot.pause.max.ms is " + millis);
      }
    }
  }

  /** {@code acknowledged} has the time at which IoTDB acknowledged each live insert. */
  SnapshotDelivery(Workload workload, List<Long> acknowledged) {
    this.workload = workload;
    this.acknowledged = acknowledged;
    liveFrom = workload.time(workload.firstLaterInsert(), 0);
  }

  void addAll(List<ConsumerRecord<byte[], byte[]>> records) {
    List<JsonRows> parsed = records.parallelStream().map(this::parse).toList();
    for (int i = 0; i < parsed.size(); i++) {
      add(parsed.get(i), records.get(i).timestamp());
    }
  }

  boolean hasAllLiveRows() {
    return live.rows() >= (long) acknowledged.size() * workload.rowsPerInsert();
  }

  Checked check() {
    int first = workload.firstLaterInsert();
    existing.require(workload.expected(), "The snapshot");
    live.require(workload.expected(first, first + acknowledged.size()), "The live log");
    Long[] delays = new Long[acknowledged.size()];
    Arrays.setAll(
        delays, i -> Objects.requireNonNull(liveAppendedAt.get(first + i)) - acknowledged.get(i));
    Arrays.sort(delays);
    return new Checked(lastSnapshotMillis, chunks.size(), List.of(delays));
  }

  private JsonRows parse(ConsumerRecord<byte[], byte[]> record) {
    JsonRows rows = new JsonRows(liveFrom);
    rows.add(record.value());
    return rows;
  }

  private void add(JsonRows rows, long appendMillis) {
    if ("initial".equals(rows.snapshot())) {
      existing.addAll(rows.tally);
      chunks.add(rows.epoch());
      lastSnapshotMillis = appendMillis;
    } else if (rows.snapshot() != null) {
      throw new SandboxException("A record is of another resync: " + rows.snapshot());
    } else if (rows.later.rows() > 0) {
      live.addAll(rows.later);
      liveAppendedAt.put(workload.insertOf(rows.device(), rows.time()), appendMillis);
    }
  }
}
