package io.iotdbwal.model.resync;

import ch.qos.logback.classic.spi.ILoggingEvent;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.TaskRig.Delivery;
import io.iotdbwal.testing.FaultyDisk.Call;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.connect.source.SourceRecord;

/** Turns a seed into a set-up and its steps, and takes them. */
final class ResyncRun {
  private static final int DEVICES = 4;
  private static final List<String> COLUMNS = List.of("a", "b");

  final ResyncRig rig;
  final boolean clearsAlways;

  /** Whether a connection shows that there is no TTL. */
  final boolean connected;

  /** Whether anything can happen that calls for a resync after the first. */
  final boolean harmed;

  private final Random random;
  private final Database db;
  private final Delivery delivery;
  private final List<String> story = new ArrayList<>();
  private final List<Action> actions = new ArrayList<>();
  private final Set<Delete> statements = new HashSet<>();
  private long value;
  private long loggedAt;
  private int logged;
  private long resyncsAtLastLoad = -1;

  private interface Step {
    void take() throws IOException;
  }

  private record Action(String name, Step step) {}

  ResyncRun(int seed) {
    // Neighbouring seeds would give nearly the same first numbers.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    harmed = chance(80);
    clearsAlways = chance(60);
    delivery = pick(List.of(Delivery.values()));
    rig = new ResyncRig(chance(50));
    db = rig.db;
    connected = seed % 2 == 0;
    if (connected) {
      new Feed(rig);
    }
    db.async = chance(40);
    db.logsEveryDelete = !harmed || chance(50);
    int pause = pick(List.of(2, 20, 10_000));
    int batch = pick(List.of(1, 5, 2048));
    rig.task.deliver(delivery);
    rig.set("snapshot.clear.mode", clearsAlways ? "always" : "safe")
        .set("snapshot.pause.max.ms", pause)
        .set("max.batch.size", batch)
        .set("heartbeat.interval.ms", 5000);
    story.add(
        "seed %s: %s table=%s async=%s logsEveryDelete=%s always=%s connected=%s pause=%s batch=%s"
            .formatted(
                seed,
                delivery,
                db.table,
                db.async,
                db.logsEveryDelete,
                clearsAlways,
                connected,
                pause,
                batch));
    addHealthyActions();
    if (harmed) {
      addHarmfulActions();
    }
  }

  String story() {
    return String.join("\n", story);
  }

  void takeSteps() throws IOException {
    for (int left = random.nextInt(40); left > 0; left--) {
      insert();
      if (chance(10)) {
        db.flush();
      }
    }
    rig.start();
    rig.poll();
    rig.commit();
    int races = pick(List.of(0, 2, 20));
    rig.race = () -> race(races);
    for (int left = 40 + random.nextInt(120); left > 0; left--) {
      Action action = pick(actions);
      note(action.name());
      action.step().take();
      endLogLag();
    }
    note("all faults end");
    rig.race = () -> {};
    rig.heal();
    db.finish();
    db.wal.sync();
    start();
    rig.settle();
    // A repair may wait for a flush, and so does the second pass after a load.
    note("FLUSH");
    db.flush();
    rig.runUntilComplete().settle();
    note("end");
  }

  private void addHealthyActions() {
    add(14, "insert", this::insert);
    add(4, "delete", this::delete);
    add(3, "begin a flush", db::beginFlush);
    add(2, "FLUSH", db::flush);
    add(2, "begin a compaction", this::compact);
    add(2, "move a file", this::move);
    add(6, "take a step", db::step);
    add(2, "roll", db.wal::roll);
    add(2, "delete old WAL files", db.wal::cleanUp);
    add(2, "write the log", db.wal::sync);
    add(12, "poll", () -> whileRunning(this::poll));
    add(4, "store offsets", () -> whileRunning(rig::commit));
    add(4, "run", () -> whileRunning(() -> run(100 + random.nextInt(3000))));
    add(2, "kill and start the worker", () -> whileRunning(() -> rig.kill().start()));
  }

  private void addHarmfulActions() {
    add(chance(70) ? 2 : 0, "kill the worker", () -> whileRunning(rig::kill));
    add(3, "start the worker", this::start);
    add(chance(50) ? 2 : 0, "load", this::load);
    add(chance(40) ? 1 : 0, "crash IoTDB", () -> db.restart(false));
    add(chance(30) ? 1 : 0, "restart IoTDB", () -> db.restart(true));
    add(
        chance(30) ? 1 : 0,
        "request",
        () -> rig.request(new TimeRange(0, time() + 1000), chance(50)));
    add(chance(30) ? 1 : 0, "fail reads", this::failReads);
    add(2, "heal", rig::heal);
  }

  /** IoTDB goes on while the task looks at its files. */
  private void race(int percent) {
    if (chance(percent) && !db.step() && chance(30)) {
      note("meanwhile");
      pick(List.<Runnable>of(
              this::insert,
              this::insert,
              this::delete,
              db::beginFlush,
              this::compact,
              db.wal::roll,
              db.wal::cleanUp))
          .run();
    }
  }

  private void insert() {
    Map<String, Long> cells = new TreeMap<>(Map.of(pick(COLUMNS), ++value));
    cells.put(pick(COLUMNS), value);
    int device = random.nextInt(DEVICES);
    long time = time();
    note("  " + new Rows.Key(db.device(device), time) + " " + cells);
    db.insert(device, time, cells);
  }

  private void delete() {
    long from = time();
    long to = from + pick(List.of(0, 30, 1500));
    Delete delete =
        db.deleteOf(random.nextInt(DEVICES), chance(30) ? pick(COLUMNS) : null, from, to);
    note("  " + delete);
    if (!db.logsEveryDelete) {
      db.finish();
    }
    if (db.logsDeleteNow() || !canBeMissed(delete)) {
      statements.add(delete);
      db.delete(delete);
    }
  }

  /** Whether docs/limits.md says that the connector can miss a delete, if it is not logged. */
  private boolean canBeMissed(Delete delete) {
    return statements.contains(delete)
        || (connected
            && !clearsAlways
            && loadResyncs() == resyncsAtLastLoad
            && db.filesMetBy(delete).stream().anyMatch(file -> file.mark != 0));
  }

  /** A compaction erases the only trace of a delete that the log lacks, so none follows one. */
  private void compact() {
    if (harmed && db.bufferedDeletes > 0) {
      db.wal.sync();
    }
    if (db.unloggedDeletes == 0) {
      db.beginCompaction(random.nextInt(3) - 1);
    }
  }

  /** Only a file that overlaps no other can change its rank. */
  private void move() {
    db.finish();
    for (StoredFile file : db.stored) {
      if (file.sealed
          && !file.name.sequence()
          && db.stored.stream()
              .filter(other -> other != file)
              .allMatch(
                  other ->
                      other.sealed
                          && Collections.disjoint(
                              other.rows.cells.keySet(), file.rows.cells.keySet()))) {
        db.move(file, file.name.time() / 2);
        return;
      }
    }
  }

  private long loadResyncs() {
    return rig.notifications("STARTED").stream()
        .filter(each -> each.get("causes").toString().contains("load"))
        .count();
  }

  private void load() {
    resyncsAtLastLoad = loadResyncs();
    for (int piece = 0, pieces = 1 + random.nextInt(2); piece < pieces; piece++) {
      Rows rows = new Rows();
      for (int row = 0; row < 4; row++) {
        rows.put(
            db.device(random.nextInt(DEVICES)),
            piece * Database.PARTITION + 10L * random.nextInt(8),
            Map.of(pick(COLUMNS), ++value));
      }
      note("  " + rows.lines());
      db.beginLoad(rows, piece > 0);
    }
  }

  private void failReads() {
    String suffix = pick(List.of(".tsfile", ".resource", ".mods2", ".checkpoint", "sequence"));
    Call call = pick(List.of(Call.OPEN, Call.READ, Call.STAT));
    rig.task.disk.fail(call, path -> path.toString().endsWith(suffix), new IOException("fails"));
  }

  private void poll() {
    rig.poll();
    rig.task.jobs.turn("resync");
    List<SourceRecord> sent = rig.task.sent();
    if (delivery == Delivery.AT_LEAST_ONCE && chance(30)) {
      rig.task
          .acknowledge()
          .commitFirst(Math.max(rig.task.committed(), sent.size() - random.nextInt(4)));
    }
  }

  private void run(long millis) {
    db.wal.sync();
    rig.run(millis);
  }

  /** With no further entry, IoTDB writes its log after a second. */
  private void endLogLag() {
    if (rig.task.time.monotonicMillis() - loggedAt >= 1000) {
      db.wal.sync();
      loggedAt = rig.task.time.monotonicMillis();
    }
  }

  private void start() {
    if (!rig.isRunning()) {
      rig.start();
    }
  }

  private void whileRunning(Runnable action) {
    if (rig.isRunning()) {
      action.run();
    }
  }

  /** In one of three partitions, and often one that is taken. */
  private long time() {
    return (random.nextInt(3) - 1) * Database.PARTITION + 10L * random.nextInt(8);
  }

  private void add(int weight, String name, Step step) {
    actions.addAll(Collections.nCopies(weight, new Action(name, step)));
  }

  private void note(String line) {
    List<ILoggingEvent> log = rig.task.log();
    log.subList(logged, log.size())
        .forEach(event -> story.add("  > " + event.getFormattedMessage()));
    logged = log.size();
    story.add(rig.task.time.monotonicMillis() + " " + line);
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private <T> T pick(List<T> among) {
    return among.get(random.nextInt(among.size()));
  }
}
