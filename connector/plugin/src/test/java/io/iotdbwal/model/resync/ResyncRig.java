package io.iotdbwal.model.resync;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.model.MemoryDisk;
import io.iotdbwal.node.Region;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.resync.ResyncRequests;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.ManualTime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;

/** A real task on a simulated {@link Database}, on one thread with a simulated clock and disk. */
final class ResyncRig implements AutoCloseable {
  static final Path SLOT = Database.NODE.resolveSibling("wal-slots/plant");

  /** Longer than any of the connector's waits for the log, and than its longest retry pause. */
  private static final long QUIET_MILLIS = 8000;

  final Database db;
  final TaskRig task;

  /** Runs before each of the task's own looks at IoTDB's folders. */
  Runnable race = () -> {};

  private boolean running;
  private boolean inTask;

  ResyncRig(boolean table) {
    ManualTime time = new ManualTime();
    MemoryDisk disk = new MemoryDisk(time, true);
    task = new TaskRig(Database.NODE, time, new FaultyDisk(disk), disk.watchers).withoutThreads();
    db = new Database(new ServerFiles(disk, time, this::link), table, 1);
    task.set("timestamp.precision", "ms")
        .set("snapshot.mode", "when_needed")
        .set("notification.enabled.channels", "log,jmx,sink")
        .set("near.live.idle.ms", 1000);
    heal();
  }

  ResyncRig set(String key, Object value) {
    task.set(key, value);
    return this;
  }

  /** Ends all disk faults. Each read of a TsFile takes a millisecond, so that chunks end. */
  void heal() {
    task.disk.heal();
    task.disk.before(
        Call.READ, path -> path.toString().endsWith(".tsfile"), () -> task.time.advance(1));
    for (Call call : List.of(Call.LIST, Call.STAT, Call.OPEN)) {
      task.disk.before(call, path -> inTask && path.startsWith(Database.NODE), this::race);
    }
  }

  boolean isRunning() {
    return running;
  }

  ResyncRig start() {
    task.start();
    running = true;
    link();
    return this;
  }

  /** Stores no offset first. */
  ResyncRig kill() {
    // A killed process writes nothing more.
    FaultyDisk.Call.WRITES.forEach(
        call ->
            task.disk.fail(
                call, path -> path.startsWith(SLOT.resolve("resync")), new IOException("killed")));
    task.stop();
    heal();
    running = false;
    return this;
  }

  ResyncRig stop() {
    task.commit().stop();
    running = false;
    return this;
  }

  /** Polls once, and stores no offset. */
  List<SourceRecord> poll() {
    inTask = true;
    try {
      return task.poll();
    } finally {
      inTask = false;
    }
  }

  /** Deletes the stored offsets, as an operator does while the task is stopped. */
  ResyncRig resetOffsets() {
    task.sent().forEach(record -> task.offsets.put(record.sourcePartition(), null));
    return this;
  }

  /** Stores all offsets, and lets the task read them back. */
  ResyncRig commit() {
    task.commit().jobs.turn(ManualThreads.RECLAIM);
    return this;
  }

  /** Polls and stores offsets for this much simulated time. Returns whether there was news. */
  boolean run(long millis) {
    boolean news = false;
    for (long until = task.time.monotonicMillis() + millis; task.time.monotonicMillis() < until; ) {
      news |= poll().stream().anyMatch(record -> !record.topic().equals(TaskRig.HEARTBEATS));
      task.time.advance(1);
      commit();
    }
    return news;
  }

  /** Runs until nothing more comes. */
  ResyncRig settle() {
    for (int rounds = 0; run(QUIET_MILLIS); rounds++) {
      if (rounds > 50) {
        throw new AssertionError("The task never stops sending");
      }
    }
    return this;
  }

  /** Runs until a heartbeat says that Kafka has all. After a slow scan, the next comes late. */
  ResyncRig runUntilComplete() {
    long now = task.time.wallMillis();
    for (int rounds = 0;
        task.heartbeats().stream().noneMatch(each -> each.get("complete_at").asLong() >= now);
        rounds++) {
      if (rounds > 500) {
        throw new AssertionError("No heartbeat says that the region is complete");
      }
      run(1000);
    }
    return this;
  }

  /** Returns the request's id. */
  String request(TimeRange range, boolean clear) throws IOException {
    ResyncRequest request = ResyncRequest.of(Region.parse(db.region()), range, clear);
    new ResyncRequests(db.files.disk(), SLOT).submit(request);
    return request.id();
  }

  Rows copy() {
    return Consumed.rows(task.records());
  }

  /** The records whose {@code source.snapshot} is this. */
  List<JsonNode> records(String snapshot) {
    return task.records().stream()
        .filter(record -> record.at("/source/snapshot").asText().equals(snapshot))
        .toList();
  }

  /** The deletes that resyncs have sent. */
  List<Delete> clears() {
    return task.records().stream()
        .filter(record -> !record.at("/source/snapshot").isNull())
        .flatMap(record -> Consumed.deletes(record).stream())
        .toList();
  }

  List<JsonNode> notifications(String type) {
    return task.notifications().stream()
        .filter(each -> each.get("type").asText().equals(type))
        .toList();
  }

  /** The ids in one field of all notifications. */
  List<String> gapsIn(String field) {
    return task.notifications().stream()
        .flatMap(each -> each.get(field).valueStream())
        .map(JsonNode::asText)
        .distinct()
        .toList();
  }

  List<String> gapIds() {
    return task.gaps().stream().map(gap -> gap.get("id").asText()).distinct().toList();
  }

  long gauge(String attribute) {
    return task.gauge(db.region(), attribute);
  }

  @Override
  public void close() {
    task.close();
  }

  private void race() {
    inTask = false;
    try {
      race.run();
    } finally {
      inTask = true;
    }
  }

  private void link() {
    for (int turn = 0; turn < 3; turn++) {
      task.jobs.turn(ManualThreads.LINK);
    }
  }
}
