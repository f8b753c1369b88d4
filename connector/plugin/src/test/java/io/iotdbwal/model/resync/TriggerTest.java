package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.connect.offset.NodeOffset;
import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What starts a resync, and what the other modes report instead. */
class TriggerTest extends ResyncScenario {
  @Test
  void aHealthyServerTriggersNothingAfterTheFirstSnapshot() {
    table();
    flushed(0, 1, 9);
    rig.start().settle();

    List<Runnable> events =
        List.of(
            () -> flushed(0, 5, 15),
            () -> db.delete(db.deleteOf(0, null, 2, 6)),
            () -> db.beginCompaction(0),
            () -> db.delete(db.deleteOf(0, null, 7, 7)),
            db::finish,
            () -> write(1, 1, 3),
            () -> db.restart(true),
            () -> rig.stop().start(),
            () -> write(1, 4, 6));
    for (Runnable event : events) {
      event.run();
      rig.settle();
    }

    assertThat(notified()).isEqualTo(SNAPSHOT);
    assertThat(rig.task.warnings()).isEmpty();
    assertExactCopy();
  }

  @Test
  void theSnapshotSendsTheNewestPartitionFirst() {
    tree();
    LongStream.of(5, -5, 1005).forEach(time -> flushed(0, time, time));

    assertThat(rig.start().settle().task.times()).containsExactly(1005L, 5L, -5L);
  }

  @Test
  void aRepairSendsWhatWasLostAndNotWhatIsStored() {
    tree();
    flushed(0, 0, 499);
    rig.set("snapshot.clear.mode", "always").start().settle();
    flushed(0, 500, 899);
    rig.settle();

    lose(
        () -> {
          write(0, 900, 908);
          db.delete(db.deleteOf(0, null, 100, 101));
        });
    rig.settle();

    assertThat(rig.records("repair")).hasSize(9 + 2);
    assertExactCopy();
  }

  @Test
  void withNoInventoryARepairSendsEverything() {
    tree();
    flushed(0, 0, 9);
    rig.start().settle();

    lose(
        () -> {
          db.files.delete(ResyncRig.SLOT.resolve("resync/root.sg-1/inventory.json"));
          write(0, 10, 10);
        });

    assertThat(rig.settle().records("repair")).hasSize(11);
  }

  @Test
  void theFirstInventoryAfterAnUpgradeTriggersNothing() {
    table();
    rig.set("snapshot.mode", "no_data").start().settle().stop();
    load(0, 1, 1);
    db.logsEveryDelete = false;
    db.delete(db.deleteOf(0, null, 1, 1));
    Stream.of("state.json", "inventory.json")
        .forEach(name -> db.files.delete(ResyncRig.SLOT.resolve("resync/plant-1").resolve(name)));

    rig.set("snapshot.mode", "when_needed").start().settle();

    assertThat(rig.task.notifications()).isEmpty();
  }

  @Test
  void aLoadIsSentAgainOnceTheMemtablesThatWereOpenAreSealed() {
    tree();
    flushed(0, 9, 9);
    write(0, 1, 1);
    rig.start().settle();

    load(0, 2, 22);
    assertThat(rig.settle().records("load")).hasSize(1);
    assertThat(rig.gauge("OpenResyncs")).isZero();
    write(0, 2, 2);
    assertThat(rig.settle().copy().lines()).contains("root.sg.d0@2 a=2");
    db.flush();

    assertThat(rig.settle().copy().lines()).contains("root.sg.d0@2 a=22");
    assertExactCopy();
  }

  @Test
  void aLoadThatWasCompactedWhileTheWorkerWasDownIsSentOnce() {
    tree();
    flushed(0, 1, 3);
    rig.start().settle().stop();
    load(1, 2, 22);
    db.beginCompaction(0);
    db.finish();

    rig.start().settle();
    db.beginCompaction(0);
    db.finish();
    rig.settle().stop().start().settle();

    assertThat(notified()).filteredOn("COMPLETED load [load]"::equals).hasSize(1);
    assertExactCopy();
  }

  @Test
  void anUnloggedDeleteIsRepairedInItsTableAlone() {
    table();
    db.logsEveryDelete = false;
    write(0, 1, 5);
    flushed(2, 1, 5);
    rig.start().settle();

    db.delete(db.deleteOf(0, null, 2, 3));
    rig.settle();

    assertThat(rig.records("repair")).singleElement().matches(record -> record.has("delete"));
    assertExactCopy();
  }

  @Test
  void aStatementThatIsLoggedOnceAndThenNotIsRepaired() {
    table();
    db.logsEveryDelete = false;
    rig.start().settle();
    write(0, 1, 5);
    db.delete(db.deleteOf(0, null, 2, 3));
    rig.settle();
    flushed(0, 2, 3);
    db.delete(db.deleteOf(0, null, 2, 3));
    rig.settle();

    assertExactCopy();
  }

  @ParameterizedTest
  @ValueSource(strings = {"no_data", "when_needed"})
  void unprovenFilesAreRepairedOrReported(String mode) {
    tree();
    rig.set("snapshot.mode", mode).start().settle();
    flushed(0, 1, 1);
    rig.settle();

    lose(() -> {});
    rig.settle();

    assertThat(rig.gauge("UnprovenFiles")).isPositive();
    assertThat(notified())
        .endsWith((mode.equals("no_data") ? "SKIPPED" : "COMPLETED") + " repair [unproven_files]");
  }

  @ParameterizedTest
  @CsvSource({"no_data, 3", "initial, 2"})
  void theOtherModesReportWhatTheyLeaveOutUntilARequestSendsIt(String mode, int changes)
      throws IOException {
    table();
    db.logsEveryDelete = false;
    flushed(0, 1, 3);
    rig.set("snapshot.mode", mode).start().settle();
    flushed(0, 4, 6);
    rig.settle();
    int records = rig.task.records().size();

    load(1, 1, 1);
    db.delete(db.deleteOf(0, null, 5, 5));
    rig.settle();
    db.beginCompaction(0);
    db.finish();
    rig.settle().stop().start().settle();

    assertThat(rig.task.records()).hasSize(records);
    assertThat(rig.gauge("UnloggedChanges")).isEqualTo(changes);
    assertThat(rig.notifications("SKIPPED")).hasSize(changes);
    assertThat(rig.task.warnings())
        .hasSize(changes)
        .allMatch(line -> line.contains("iotdb-wal resync"));

    rig.request(TimeRange.ALL, false);
    assertThat(rig.settle().gauge("UnloggedChanges")).isZero();
    assertExactCopy();
  }

  @Test
  void anUnchangedConfigurationSendsNoNotificationRecordAndKeepsItsEpoch() {
    tree();
    flushed(0, 1, 3);
    rig.set("snapshot.mode", "no_data")
        .set("notification.enabled.channels", "log,jmx")
        .start()
        .settle();
    load(1, 1, 1);
    rig.settle();
    write(0, 4, 4);

    assertThat(rig.settle().task.sent())
        .extracting(SourceRecord::topic)
        .containsOnly("iotdb.root.sg", TaskRig.HEARTBEATS);
    assertThat(rig.gauge("PositionEpoch")).isZero();
    assertThat(rig.task.attribute("region", "", "Notifications").toString())
        .contains("\"SKIPPED\"", "\"load\"", "\"history\"");
  }

  @Test
  void aRequestRepairsAGapInAnyMode() throws IOException {
    tree();
    rig.set("snapshot.mode", "no_data").start().settle();
    flushed(0, 1, 5);
    rig.settle();
    lose(() -> db.delete(db.deleteOf(0, null, 1, 1)));
    assertThat(rig.settle().task.notifications()).isEmpty();

    rig.stop().request(TimeRange.ALL, true);
    rig.start().settle();

    assertThat(rig.gapsIn("repaired_gaps")).hasSize(1).isEqualTo(rig.gapIds());
    assertExactCopy();
  }

  @Test
  void unreadableDataFoldersWarnOnceUnderNoData() {
    tree();
    rig.set("snapshot.mode", "no_data").set("iotdb.data.dirs", "/nowhere").start().run(200_000);
    write(0, 1, 3);
    rig.settle();

    assertThat(rig.task.warnings()).singleElement().asString().contains("/nowhere");
    assertExactCopy();
  }

  @ParameterizedTest
  @CsvSource({"when_needed, COMPLETED", "initial, SKIPPED"})
  void aRegionThatAChangedFilterAdmitsHasHistory(String mode, String outcome) {
    tree();
    rig.set("snapshot.mode", mode).set("database.exclude.list", "root.sg").start().settle();
    flushed(0, 1, 3);
    rig.settle().stop().set("database.exclude.list", "").start().settle();

    assertThat(notified()).endsWith(outcome + " initial [history]");
    assertThat(rig.records("initial")).hasSize(outcome.equals("COMPLETED") ? 3 : 0);
  }

  @ParameterizedTest
  @CsvSource({"2, 2", "1, 0"})
  void aNewRegionIsSentOnlyIfItsFilesCameFromAnotherNode(int writer, int notifications) {
    tree();
    startOnANewRegion();

    write(0, 1, 3);
    db.stored.get(0).node = writer;
    db.flush();
    rig.settle();

    assertThat(notified()).isEqualTo(SNAPSHOT.subList(0, notifications));
  }

  @Test
  void aRemovedRegionIsNotClearedAndEndsItsResyncs() throws IOException {
    tree();
    StoredFile file = flushed(0, 1, 3);
    rig.start().settle();
    rig.task.disk.fail(Call.OPEN, file.path::equals, new IOException("busy"));
    rig.request(TimeRange.ALL, true);
    rig.settle();

    db.wal.remove();
    db.expire(file);
    rig.heal();
    rig.settle();

    assertThat(rig.clears()).isEmpty();
    assertThat(last("ABORTED").get("message").asText()).contains("removed the region");
    assertThat(db.files.disk().stat(ResyncRig.SLOT.resolve("resync/root.sg-1"))).isNull();
  }

  @Test
  void aLoadThatCompactionMovedBeforeAScanIsReported() {
    tree();
    StoredFile next = flushed(0, 50, 59);
    rig.set("snapshot.mode", "initial").start().settle().stop();

    db.restart(true);
    db.move(db.beginLoad(rows(0, 1, 5), false), next.name.time() / 2);

    assertThat(rig.start().settle().gauge("UnloggedChanges")).isEqualTo(1);
  }

  @Test
  void aMovedFilesLoggedDeleteIsNoAlarm() {
    table();
    flushed(0, 50, 59);
    StoredFile late = flushed(0, 1, 5);
    db.delete(db.deleteOf(0, null, 2, 3));
    rig.start().settle();

    db.move(late, late.name.time() / 2);
    rig.settle();

    assertThat(notified()).isEqualTo(SNAPSHOT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSlowDeleteIsNeitherUndoneByAChunkNorTakenForUnlogged(boolean tableModel)
      throws IOException {
    rig = new ResyncRig(tableModel);
    db = rig.db;
    flushed(0, 1, 9);
    rig.start().settle();

    Runnable rest = db.beginDelete(db.deleteOf(0, null, 2, 3));
    rig.request(TimeRange.ALL, true);
    rig.run(20_000);
    rest.run();
    rig.settle();

    assertThat(notified()).endsWith("COMPLETED request [request]").hasSize(4);
    assertExactCopy();
  }

  @Test
  void aLoadIsSentAgainAfterAnEarlierWriteThatWasLoggedLate() {
    tree();
    flushed(0, 9, 9);
    rig.start().settle();
    db.async = true;
    write(0, 2, 2);
    db.beginFlush();

    load(0, 2, 22);
    rig.settle();
    db.wal.sync();
    rig.settle();

    assertExactCopy();
  }

  @Test
  void aLoadFromBeforeTheFirstStartIsSentAgainAfterAnOlderMemtable() {
    tree();
    flushed(0, 9, 9);
    write(0, 1, 1);
    load(0, 2, 22);
    rig.start().settle();

    flushed(0, 2, 2);
    rig.settle();

    assertExactCopy();
  }

  @Test
  void aMigrationThatAScanSeesHalfwayIsSentWhole() {
    tree();
    startOnANewRegion();

    for (int partition = 0; partition < 2; partition++) {
      StoredFile file = db.file(new DataFileName(true, partition, 1000, 1, 0, 0));
      file.rows = rows(0, partition * Database.PARTITION, partition * Database.PARTITION);
      file.node = 2;
      file.searchIndex = 5 + partition;
      file.writeRows(file.path);
      file.writeResource();
      db.stored.add(file);
      rig.settle();
    }

    assertExactCopy();
  }

  @Test
  void aDeleteThatIsLoggedWhileScansFailIsNoAlarm() {
    table();
    flushed(0, 1, 9);
    rig.set("snapshot.mode", "initial").start().settle();
    failScans();
    rig.run(11_000);
    rig.heal();

    db.delete(db.deleteOf(0, null, 2, 3));
    rig.run(120_000);

    assertThat(rig.gauge("UnloggedChanges")).isZero();
  }

  private void startOnANewRegion() {
    rig.start().stop();
    rig.task.offsets.put(Partitions.NODE, new NodeOffset("c/1", Map.of()).toMap());
    db.files.delete(ResyncRig.SLOT.resolve("resync/root.sg-1/state.json"));
    rig.start().settle();
  }
}
