package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.connect.TaskRig.Delivery;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which deletes a resync sends. A wrong one destroys good data downstream. */
class ClearTest extends ResyncScenario {

  @Test
  void alwaysClearsTheRangeAndSoUndoesADeleteThatLeftNoTrace() {
    tree();
    flushed(0, 1, 9);
    rig.set("snapshot.clear.mode", "always").start().settle();

    lose(
        () -> {
          db.delete(db.deleteOf(0, null, 3, 9));
          db.beginCompaction(0);
          db.finish();
        });
    rig.settle();

    assertThat(rig.clears()).containsExactly(new TreeDelete("root.sg.**", 1, 9));
    assertExactCopy();
    assertThat(rig.gapsIn("repaired_gaps")).hasSize(1).isEqualTo(rig.gapIds());
    assertThat(last("COMPLETED").get("clear").asText()).isEqualTo("whole_range");
    assertThat(rig.gauge("FileGap")).isPositive();
  }

  @Test
  void alwaysClearsATableOfWhichIotdbHasNothingLeft() {
    table();
    write(0, 1, 3);
    flushed(2, 1, 3);
    rig.set("snapshot.clear.mode", "always").start().settle();

    lose(
        () -> {
          db.delete(db.deleteOf(2, null, Long.MIN_VALUE, Long.MAX_VALUE));
          db.beginCompaction(0);
          db.finish();
        });
    rig.settle();

    assertExactCopy();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rowsThatWerePublishedAndNeverFlushedAreCleared(boolean killed) {
    tree();
    flushed(0, 1, 3);
    rig.set("snapshot.clear.mode", "always").start().settle();
    write(1, 500, 502);
    rig.settle();

    if (killed) {
      rig.kill();
    } else {
      rig.stop();
    }
    db.wal.roll();
    db.delete(db.deleteOf(1, null, 500, 502));
    db.flush();
    rig.start().settle();

    assertThat(rig.gapIds()).hasSize(1);
    assertExactCopy();
  }

  @Test
  void safeSendsOnlyTheNewEntriesOfDeletionFilesEachWithinItsFile() {
    tree();
    flushed(0, 10, 20);
    db.delete(db.deleteOf(0, null, 10, 11));
    rig.start().settle();

    lose(() -> db.delete(db.deleteOf(0, "a", 18, Long.MAX_VALUE)));
    rig.settle();

    assertThat(rig.clears()).containsExactly(new TreeDelete("root.sg.d0.a", 18, 20));
    assertExactCopy();
  }

  @Test
  void aProvenDeleteIsFollowedByTheRowsThatWereWrittenAgain() {
    tree();
    flushed(0, 10, 20);
    rig.start().settle();

    lose(
        () -> {
          db.delete(db.deleteOf(0, null, 10, 20));
          write(0, 15, 15);
        });
    rig.settle();

    assertThat(rig.copy().lines()).containsExactly("root.sg.d0@15 a=15");
  }

  @Test
  void safeTakesNoDeleteFromADeletionFileThatWasRewritten() {
    tree();
    StoredFile file = flushed(0, 10, 20);
    db.delete(db.deleteOf(0, null, 10, 11));
    rig.start().settle();

    lose(
        () -> {
          write(1, 30, 30);
          file.deletions.set(0, db.deleteOf(0, "a", 10, 12));
          file.deletions.add(db.deleteOf(0, "a", 19, 19));
          file.writeDeletions();
        });
    rig.settle();

    assertThat(rig.gapsIn("partly_repaired_gaps")).hasSize(1);
    assertThat(rig.clears()).isEmpty();
  }

  @Test
  void safeTakesNoDeleteFromWhatALoadedFileBringsAlong() {
    table();
    flushed(0, 10, 20);
    rig.start().settle();

    lose(
        () -> {
          write(1, 30, 30);
          Rows rows =
              new Rows()
                  .put(db.device(0), 10, Map.of("b", 1L))
                  .put(db.device(0), 20, Map.of("b", 1L));
          db.beginLoad(rows, false).deletions.add(db.deleteOf(0, null, 10, 15));
        });
    rig.settle();

    assertThat(rig.clears()).isEmpty();
    assertExactCopy();
  }

  @Test
  void safeKeepsWhatATtlExpiresBeforeAndDuringTheRepair() {
    tree();
    StoredFile oldest = flushed(0, 1, 5);
    StoredFile old = flushed(0, 6, 10);
    rig.set("max.batch.size", 1).start().settle();
    List<String> archive = rig.copy().lines();

    lose(
        () -> {
          db.expire(oldest);
          db.insert(0, 7, Map.of("b", 7L));
          write(0, 11, 15);
        });
    pollUntilResyncRecords(11);
    db.expire(old);
    rig.settle();

    assertThat(rig.clears()).isEmpty();
    assertThat(rig.copy().lines()).containsAll(archive).containsAll(db.select().lines());
  }

  @Test
  void aResyncStillClosesAGapAfterTheOffsetsWereDeleted() throws IOException {
    tree();
    flushed(0, 1, 9);
    rig.start().settle();
    lose(() -> flushed(1, 1, 3));
    rig.settle().stop();
    rig.resetOffsets();
    assertThat(rig.start().settle().gauge("OpenGaps")).isEqualTo(1);

    rig.request(TimeRange.ALL, true);

    assertThat(rig.settle().gauge("OpenGaps")).isZero();
  }

  @Test
  void aPartlyRepairedGapStaysOpenUntilAResyncClearsItsRange() throws IOException {
    tree();
    flushed(0, 1, 9);
    rig.start().settle();
    lose(
        () -> {
          db.delete(db.deleteOf(0, null, 3, 9));
          db.beginCompaction(0);
          db.finish();
        });
    rig.settle().stop().start().settle();

    assertThat(rig.gapsIn("partly_repaired_gaps")).hasSize(1).isEqualTo(rig.gapIds());
    assertThat(last("COMPLETED").get("message").asText()).contains("other deletes may be lost");
    assertThat(rig.copy().lines()).hasSize(9);

    rig.request(TimeRange.ALL, false);
    rig.request(new TimeRange(1, 2), true);
    assertThat(rig.settle().gauge("PartlyRepairedGaps")).isEqualTo(1);
    assertThat(rig.gauge("OpenGaps")).isEqualTo(1);
    assertThat(rig.gapsIn("repaired_gaps")).isEmpty();

    rig.request(new TimeRange(0, 100), true);
    assertThat(rig.settle().gauge("OpenGaps")).isZero();
    assertThat(rig.settle().gauge("PartlyRepairedGaps")).isZero();
    assertThat(rig.gapsIn("repaired_gaps")).isEqualTo(rig.gapIds());
    assertExactCopy();
  }

  @Test
  void theInitialSnapshotAndLoadsClearNothing() {
    tree();
    flushed(0, 1, 3);
    rig.set("snapshot.clear.mode", "always").start().settle();
    load(0, 2, 22);
    rig.settle();

    assertThat(rig.records("load")).hasSize(1);
    assertThat(rig.clears()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"record.key, device", "skipped.operations, delete"})
  void noClearIsSentThatCouldNotStayInOrder(String key, String value) throws IOException {
    tree();
    flushed(0, 1, 3);
    rig.set("snapshot.clear.mode", "always").set(key, value).start().settle();

    lose(
        () -> {
          db.delete(db.deleteOf(0, null, 1, 1));
          write(0, 4, 4);
        });
    rig.settle().request(TimeRange.ALL, true);
    rig.settle();

    assertThat(rig.clears()).isEmpty();
    assertThat(rig.copy().lines()).containsAll(db.select().lines());
    assertThat(rig.gapsIn("repaired_gaps")).isEmpty();
    assertThat(last("COMPLETED").get("message").asText()).contains("No delete was sent", key);
  }

  @ParameterizedTest
  @CsvSource({"always, root.sg.d0.*", "safe, root.sg.d0.a"})
  void aClearLeavesOutFilteredDevices(String mode, String path) {
    tree();
    write(0, 1, 3);
    flushed(1, 1, 3);
    rig.set("snapshot.clear.mode", mode).set("device.exclude.list", "root.sg.d1").start().settle();

    lose(() -> db.delete(new TreeDelete("root.sg.*.a", 3, 3)));
    rig.settle();

    assertThat(rig.clears()).containsExactly(new TreeDelete(path, 3, 3));
    assertThat(rig.copy().lines()).containsExactly("root.sg.d0@1 a=1", "root.sg.d0@2 a=2");
    assertThat(rig.gapsIn("partly_repaired_gaps")).hasSize(1);
  }

  @Test
  void aClearLeavesOutFilteredTables() throws IOException {
    table();
    write(0, 1, 3);
    flushed(2, 1, 3);
    rig.set("table.exclude.list", "plant.t1").start().settle();

    rig.request(TimeRange.ALL, true);
    rig.settle();

    assertThat(rig.clears())
        .containsExactly(
            new TableDelete("t0", Long.MIN_VALUE, Long.MAX_VALUE, List.of(), null, List.of()));
    assertThat(rig.task.records()).allMatch(record -> record.get("table").asText().equals("t0"));
  }

  @Test
  void aRequestClearsAndSendsItsRangeAloneWithTheOpenMemtables() throws IOException {
    tree();
    flushed(0, 1, 9);
    write(1, 5, 9);
    rig.start().settle();

    rig.request(new TimeRange(4, 5), true);
    rig.settle();

    assertThat(rig.clears()).containsExactly(new TreeDelete("root.sg.**", 4, 5));
    assertThat(rig.records("request")).hasSize(1 + 3);
    assertExactCopy();
  }

  @Test
  void thereIsNoResyncWhereInsertsAreSkipped() throws IOException {
    tree();
    flushed(0, 1, 3);
    rig.set("snapshot.clear.mode", "always").set("skipped.operations", "insert").start().settle();

    lose(() -> db.delete(db.deleteOf(0, null, 1, 1)));
    rig.settle().request(TimeRange.ALL, true);
    rig.settle();

    assertThat(rig.gapIds()).hasSize(1);
    assertThat(resyncRecords()).isEmpty();
    assertThat(last("ABORTED").get("message").asText()).contains("skipped.operations");
  }

  @ParameterizedTest
  @ValueSource(strings = {"safe", "always"})
  void aLoadThatCompactionMovedBeforeAScanClearsNothing(String mode) {
    tree();
    StoredFile old = flushed(1, 1, 5);
    rig.set("snapshot.clear.mode", mode).start().settle();
    db.expire(old);
    rig.settle().stop();

    StoredFile file = db.beginLoad(rows(0, 1, 5), false);
    file.deletions.add(new TreeDelete("root.sg.**", 1, 2));
    db.move(file, old.name.time() + 1);
    rig.start().settle();

    assertThat(rig.clears()).isEmpty();
    assertThat(rig.records("load")).hasSize(3);
  }

  @Test
  void safeTakesNoDeleteFromALoadedFileWhoseDeletionFileComesAfterAScan() {
    table();
    flushed(0, 1, 5);
    rig.start().settle();

    db.beginLoad(rows(1, 1, 5), false).deletions.add(db.deleteOf(0, null, 1, 2));
    db.step();
    rig.run(1200);
    db.finish();
    rig.settle();

    assertThat(rig.clears()).isEmpty();
    assertExactCopy();
  }

  @Test
  void safeDoesNotSendTheOldDeletesOfAFileThatCompactionMoved() {
    tree();
    flushed(0, 50, 59);
    StoredFile late = flushed(0, 1, 9);
    db.delete(db.deleteOf(0, null, 2, 3));
    rig.start().settle();

    lose(
        () -> {
          db.move(late, late.name.time() / 2);
          db.delete(db.deleteOf(0, null, 9, 9));
        });
    rig.settle();

    assertThat(rig.clears()).containsExactly(new TreeDelete("root.sg.d0.*", 9, 9));
  }

  @Test
  void aSafeRequestDoesNotSendAReportedDeleteOverRowsThatCameLaterAndExpired() throws IOException {
    table();
    db.logsEveryDelete = false;
    StoredFile first = flushed(0, 1, 5);
    rig.set("snapshot.mode", "initial").start().settle();
    db.delete(db.deleteOf(0, null, 1, 5));
    rig.settle();
    StoredFile corrected = flushed(0, 1, 5);
    rig.settle();
    db.expire(first);
    db.expire(corrected);

    rig.settle().request(TimeRange.ALL, false);
    rig.settle();

    assertThat(rig.clears()).isEmpty();
    assertThat(rig.gauge("UnloggedChanges")).isEqualTo(1);
    rig.request(TimeRange.ALL, true);
    assertThat(rig.settle().gauge("UnloggedChanges")).isZero();
  }

  @Test
  void aRequestClearsATableWhoseUnloggedDropWasCompactedUnseen() throws IOException {
    table();
    db.logsEveryDelete = false;
    write(0, 1, 3);
    flushed(2, 1, 3);
    rig.start().settle().stop();
    db.delete(db.deleteOf(2, null, Long.MIN_VALUE, Long.MAX_VALUE));
    db.beginCompaction(0);
    db.finish();

    rig.start().settle().request(TimeRange.ALL, true);
    rig.settle();

    assertExactCopy();
  }

  @Test
  void loadedRowsThatWereSentAndThenDeletedInAGapAreCleared() {
    tree();
    flushed(0, 1, 3);
    rig.set("snapshot.clear.mode", "always").start().settle();
    rig.task.deliver(Delivery.AT_LEAST_ONCE);
    write(0, 1500, 1500);
    load(1, 500, 5);
    pollUntilResyncRecords(3 + 1);

    rig.kill();
    db.flush();
    db.delete(db.deleteOf(1, null, 500, 500));
    db.beginCompaction(0);
    db.flush();
    rig.start().settle();

    assertExactCopy();
  }

  @Test
  void aClearClosesAGapWhoseRepairIsStillOpen() throws IOException {
    tree();
    flushed(0, 1, 9);
    rig.start().settle();
    lose(() -> write(0, 10, 11));

    rig.stop().request(TimeRange.ALL, true);
    rig.start().settle();

    assertThat(rig.gauge("PartlyRepairedGaps")).isZero();
    assertThat(rig.gapsIn("repaired_gaps")).hasSize(1).isEqualTo(rig.gapIds());
  }

  @Test
  void aClearIsInTheStreamOfItsOwnRegionAlone() throws IOException {
    tree();
    Database other = new Database(db.files, false, 2);
    other.insert(7, 2, Map.of("a", 7L));
    flushed(0, 1, 3);
    rig.start().settle().request(TimeRange.ALL, true);
    rig.settle();

    assertThat(rig.records("initial")).hasSize(4);
    assertThat(rig.records("request"))
        .hasSize(1 + 3)
        .allMatch(record -> record.at("/source/region").asText().equals(db.region()));
  }
}
