package io.iotdbwal.bench;

import io.iotdbwal.client.ResyncNotification;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.Metrics;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Follows a running snapshot by its notifications and gauges, and fails at any sign of trouble. */
final class SnapshotWatch {
  private static final Duration LOOK_EVERY = Duration.ofMillis(400);

  private final ConnectWorker worker;
  private final String connector;
  private final Topic notifications;
  private final Path walFolder;
  private final Map<String, Long> appendedAt = new HashMap<>();
  private final Map<Long, Long> walSizes = new HashMap<>();
  private long slotPeak;
  private long rowsSent;

  SnapshotWatch(ConnectWorker worker, String connector, Topic notifications, Path walFolder) {
    this.worker = worker;
    this.connector = connector;
    this.notifications = notifications;
    this.walFolder = walFolder;
  }

  /** Waits for a type of notification while rows are sent, and gives its time at the broker. */
  long await(String type) {
    long movedAt = System.nanoTime();
    while (true) {
      long before = rowsSent;
      look();
      Long millis = appendedAt.get(type);
      if (millis != null) {
        return millis;
      }
      if (rowsSent > before) {
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > Wait.TIMEOUT.toNanos()) {
        throw new SandboxException("The snapshot stays at " + rowsSent + " rows before " + type);
      }
      Wait.pause(LOOK_EVERY);
    }
  }

  /** The most bytes that only the slot held at any look. */
  long slotPeak() {
    return slotPeak;
  }

  /** The size of all WAL files that were seen. */
  long walBytes() {
    return walSizes.values().stream().mapToLong(Long::longValue).sum();
  }

  private void look() {
    worker.requireHealthy(connector);
    notifications.poll().forEach(this::note);
    RecordedBacklog.names(walFolder)
        .forEach(
            name ->
                walSizes.merge(name.version(), RecordedBacklog.size(walFolder, name), Math::max));
    Metrics gauges = worker.scrape().of(connector);
    // A region has its gauges by the time that it sends a notification.
    if (!appendedAt.isEmpty()) {
      slotPeak = Math.max(slotPeak, gauge(gauges, "iotdb_wal_slot_bytes"));
      rowsSent = gauge(gauges, "iotdb_wal_resync_rows");
      long skipped =
          gauge(gauges, "subscription_consensus_wal_file_gap")
              + gauge(gauges, "subscription_consensus_wal_gap")
              + gauge(gauges, "iotdb_wal_unproven_files");
      if (skipped > 0) {
        throw new SandboxException("The log had a gap or an unproven file during the snapshot");
      }
    }
  }

  private void note(ConsumerRecord<byte[], byte[]> record) {
    ResyncNotification news = ResyncNotification.parse(record.value());
    if (!news.reason().equals("initial") || news.type().equals("ABORTED")) {
      throw new SandboxException("A healthy snapshot does not notify of " + news);
    }
    appendedAt.putIfAbsent(news.type(), record.timestamp());
  }

  private static long gauge(Metrics gauges, String name) {
    return gauges.sum(name).orElseThrow(() -> new SandboxException("No gauge is named " + name));
  }
}
