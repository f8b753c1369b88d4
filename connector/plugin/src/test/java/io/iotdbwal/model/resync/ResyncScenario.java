package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.TsFileBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;

/** What the tests of single resync rules share. */
abstract class ResyncScenario {
  static final List<String> SNAPSHOT =
      List.of("STARTED initial [history]", "COMPLETED initial [history]");

  ResyncRig rig;
  Database db;

  @AfterEach
  void stopTask() {
    rig.close();
  }

  void tree() {
    rig = new ResyncRig(false);
    db = rig.db;
  }

  void table() {
    rig = new ResyncRig(true);
    db = rig.db;
  }

  /** A region of either model, whose task has a connection. */
  Feed connected(boolean table) {
    rig = new ResyncRig(table);
    db = rig.db;
    return new Feed(rig);
  }

  /** Writes rows whose column {@code a} equals their time. */
  void write(int device, long from, long to) {
    LongStream.rangeClosed(from, to).forEach(time -> db.insert(device, time, Map.of("a", time)));
  }

  /** Writes such rows into a file of their own. */
  StoredFile flushed(int device, long from, long to) {
    write(device, from, to);
    db.flush();
    return db.stored.get(db.stored.size() - 1);
  }

  /** Flushes one row of device 0 into a file whose schema has these tags. */
  void flushNaming(long time, String... tags) throws IOException {
    StoredFile file = flushed(0, time, time);
    TsFileBuilder content = new TsFileBuilder().table("t0", tags);
    db.files.write(file.path, content.row(db.device(0), time, Map.of("a", time)).seal());
  }

  /** Rows for a load, whose column {@code a} is 100 above their time. */
  Rows rows(int device, long from, long to) {
    Rows rows = new Rows();
    LongStream.rangeClosed(from, to)
        .forEach(time -> rows.put(db.device(device), time, Map.of("a", 100 + time)));
    return rows;
  }

  void load(int device, long time, long value) {
    db.beginLoad(new Rows().put(db.device(device), time, Map.of("a", value)), false);
    db.finish();
  }

  /** Stops the worker, makes changes whose log IoTDB then deletes, and starts the worker. */
  void lose(Runnable changes) {
    rig.stop();
    db.wal.roll();
    changes.run();
    db.flush();
    rig.start();
  }

  /** Makes the data folders unreadable, until the rig is healed. */
  void failScans() {
    rig.task.disk.fail(
        Call.STAT, path -> path.startsWith(Database.NODE.resolve("data")), new IOException("EIO"));
  }

  /** Polls, and stores no offset, until a record that a resync sent has come. */
  void pollUntilResyncRecords(int count) {
    pollUntil(() -> resyncRecords().size() >= count);
  }

  void pollUntil(BooleanSupplier condition) {
    for (int polls = 0; !condition.getAsBoolean(); polls++) {
      assertThat(polls).as("polls").isLessThan(1000);
      rig.poll();
    }
  }

  List<JsonNode> resyncRecords() {
    return rig.task.records().stream()
        .filter(each -> !each.at("/source/snapshot").isNull())
        .toList();
  }

  /** Each notification as its type, reason and causes. */
  List<String> notified() {
    return rig.task.notifications().stream()
        .filter(each -> !each.get("type").asText().equals("IN_PROGRESS"))
        .map(
            each ->
                each.get("type").asText()
                    + " "
                    + each.get("reason").asText()
                    + " "
                    + each.get("causes").valueStream().map(JsonNode::asText).toList())
        .toList();
  }

  JsonNode last(String type) {
    List<JsonNode> all = rig.notifications(type);
    assertThat(all).as(type).isNotEmpty();
    return all.get(all.size() - 1);
  }

  void assertExactCopy() {
    assertThat(rig.copy().lines()).isNotEmpty().isEqualTo(db.select().lines());
  }
}
