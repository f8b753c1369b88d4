package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.FaultyDisk.Call;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Deletes that the log lacks, of rows that were published before a region's first scan. */
class FirstScanTest extends ResyncScenario {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSnapshotSendsAnUnloggedDeleteOfRowsThatWereSentBeforeTheFirstScan(
      boolean workerRestarts) {
    table();
    db.logsEveryDelete = false;
    flushed(0, 1, 9);
    db.delete(db.deleteOf(0, null, 2, 3));
    failScans();
    rig.start().settle();
    flushed(0, 11, 19);
    db.delete(db.deleteOf(0, null, 12, 13));
    assertThat(rig.settle().task.times()).contains(12L, 13L);

    rig.heal();
    if (workerRestarts) {
      rig.kill().start();
    }
    rig.settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(0, null, 12, 13));
    assertThat(notified()).allMatch(each -> each.endsWith("initial [history]"));
    assertThat(last("COMPLETED").get("clear").asText()).isEqualTo("proven_deletes");
    assertExactCopy();
  }

  @Test
  void theSnapshotRepeatsNoLoggedDelete() {
    table();
    flushed(0, 1, 9);
    failScans();
    rig.start().settle();
    flushed(0, 11, 19);
    db.delete(db.deleteOf(0, null, 12, 13));
    rig.settle().heal();

    assertThat(rig.settle().clears()).isEmpty();
    assertThat(last("COMPLETED").get("clear").asText()).isEqualTo("none");
    assertExactCopy();
  }

  @Test
  void theSnapshotSendsNoOldDeleteForTheTimesOfUnflushedRows() {
    tree();
    flushed(0, 1, 9);
    db.delete(db.deleteOf(0, null, 2, 8));
    db.flush();
    rig.start();
    write(1, 3, 5);

    assertThat(rig.settle().clears()).isEmpty();
    assertExactCopy();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSnapshotSendsNoOldDeleteOverNewerRowsThatHaveExpired(boolean oneRowIsReplicated) {
    tree();
    flushed(0, 1, 9);
    db.delete(db.deleteOf(0, null, 2, 8));
    db.flush();
    failScans();
    rig.start().settle();
    if (oneRowIsReplicated) {
      db.insertReplicated(0, 6, Map.of("a", 6L));
    }
    StoredFile later = flushed(0, 3, 5);
    rig.settle();

    db.expire(later);
    rig.heal();

    assertThat(rig.settle().clears()).isEmpty();
    assertThat(rig.copy().lines()).contains("root.sg.d0@4 a=4");
  }

  @Test
  void theSnapshotSendsADeleteThatACrashLostBeforeTheFirstScan() {
    tree();
    flushed(0, 1, 3);
    failScans();
    rig.start().settle();
    flushed(0, 4, 9);
    rig.settle();
    db.async = true;
    db.delete(db.deleteOf(0, null, 5, 6));
    db.restart(false);
    write(1, 500, 500);

    rig.heal();
    rig.settle();
    db.wal.sync();

    assertThat(rig.settle().clears()).containsExactly(db.deleteOf(0, null, 5, 6));
    assertExactCopy();
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void aCrashBeforeTheFirstScanIsRepairedAlthoughTheLostDeleteIsCompacted(
      boolean recoveredFileIsCompacted, boolean startsTwice) {
    publishBeforeTheFirstScan();
    db.async = true;
    db.delete(db.deleteOf(0, null, 5, 6));
    db.restart(false);
    db.async = false;
    db.beginCompaction(0);
    if (recoveredFileIsCompacted) {
      db.beginCompaction(1);
    }
    db.finish();
    if (startsTwice) {
      db.restart(true);
    }
    write(1, 500, 500);

    rig.heal();
    rig.settle();

    assertThat(notified()).contains("COMPLETED repair [crash]");
    assertExactCopy();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void neitherACleanRestartNorALoadBeforeTheFirstScanIsACrash(boolean restarts) {
    publishBeforeTheFirstScan();
    if (restarts) {
      db.restart(true);
    } else {
      load(2, 1, 1);
    }

    rig.heal();
    rig.settle();

    assertThat(notified()).noneMatch(each -> each.contains("crash"));
    assertExactCopy();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAdmittedDatabaseGetsTheUnloggedDeletesOfItsBacklog(boolean workerRestarts) {
    table();
    rig.set("database.exclude.list", "plant").start().settle();
    flushed(0, 1, 3);
    rig.settle().stop();
    leaveABacklogWithAnUnloggedDelete();

    rig.set("database.exclude.list", "");
    if (workerRestarts) {
      failScans();
      rig.start().settle().kill().heal();
    }
    rig.start().settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(0, null, 12, 13));
    assertExactCopy();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSlotThatIsFullAtTheFirstStartHidesNoUnloggedDelete(boolean workerRestarts) {
    table();
    flushed(0, 1, 3);
    Path state = ResyncRig.SLOT.resolve("resync");
    for (Call call : Call.WRITES) {
      rig.task.disk.fail(call, path -> path.startsWith(state), new IOException("ENOSPC"));
    }
    rig.start().run(3000);
    if (workerRestarts) {
      rig.kill();
    }
    leaveABacklogWithAnUnloggedDelete();

    rig.heal();
    if (workerRestarts) {
      rig.start();
    }
    rig.settle();

    assertExactCopy();
  }

  @Test
  void aFileOfAnotherNodesWritesCountsByTheTimeAtWhichItWasSealed() {
    table();
    db.logsEveryDelete = false;
    flushed(0, 1, 9);
    failScans();
    rig.start().settle();
    StoredFile file = flushed(0, 11, 19);
    file.node = 2;
    file.writeResource();
    db.delete(db.deleteOf(0, null, 12, 13));
    rig.settle().kill().heal();

    rig.start().settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(0, null, 12, 13));
  }

  @ParameterizedTest
  @CsvSource({
    "safe, false, false, 0",
    "safe, true, false, 0",
    "safe, false, true, 0",
    "always, false, false, 1"
  })
  void onlyAlwaysSendsTheDeleteThatALoadBrought(
      String clearMode, boolean moved, boolean restarts, int deletesSent) {
    tree();
    StoredFile older = flushed(0, 50, 59);
    db.restart(true);
    failScans();
    rig.set("snapshot.clear.mode", clearMode).start().settle();
    StoredFile expiring = flushed(0, 3, 5);
    rig.settle();
    db.expire(expiring);
    if (restarts) {
      db.restart(true);
    }
    StoredFile loaded = db.beginLoad(rows(0, 2, 8), false);
    loaded.deletions.add(db.deleteOf(0, null, 3, 5));
    db.finish();
    if (moved) {
      db.move(loaded, older.name.time() - 1);
    }

    rig.heal();

    assertThat(rig.settle().clears()).hasSize(deletesSent);
  }

  @Test
  void aFileThatALoadWasCompactedIntoGivesItsDeletes() {
    table();
    db.logsEveryDelete = false;
    load(1, 1, 1);
    failScans();
    rig.start().settle();
    flushed(0, 11, 19);
    rig.settle();
    db.beginCompaction(0);
    db.finish();
    db.delete(db.deleteOf(0, null, 12, 13));

    rig.heal();

    assertThat(rig.settle().clears()).containsExactly(db.deleteOf(0, null, 12, 13));
    assertExactCopy();
  }

  @Test
  void aDeleteThatASecondCrashLostFromARecoveredFileIsRepaired() {
    publishBeforeTheFirstScan();
    db.restart(false);
    rig.settle();
    db.async = true;
    db.delete(db.deleteOf(1, null, Database.PARTITION, Database.PARTITION));
    db.restart(false);

    rig.heal();
    rig.settle();

    assertExactCopy();
  }

  @Test
  void aRecoveredFileGivesItsDeletesWithoutAConnection() {
    table();
    db.logsEveryDelete = false;
    flushed(0, 1, 3);
    failScans();
    rig.start().settle();
    write(0, 11, 19);
    rig.settle();
    db.restart(false);
    rig.settle();
    db.delete(db.deleteOf(0, null, 12, 13));

    rig.heal();

    assertThat(rig.settle().clears()).containsExactly(db.deleteOf(0, null, 12, 13));
    assertThat(rig.notifications("COMPLETED"))
        .filteredOn(each -> each.get("reason").asText().equals("repair"))
        .map(each -> each.get("clear").asText())
        .containsExactly("proven_deletes");
    assertExactCopy();
  }

  @Test
  void aCrashBeforeAnyRowIsPublishedStartsNoRepair() {
    connected(false);
    flushed(0, 1, 3);
    write(1, 4, 9);
    failScans();
    rig.set("start.position", "latest").start().settle();
    db.restart(false);

    rig.heal();
    rig.settle();

    assertThat(notified()).noneMatch(each -> each.contains("crash"));
    assertExactCopy();
  }

  @Test
  void aBacklogsFileCountsIfItsLastRowIsTheFirstThatWasPublished() {
    table();
    rig.set("database.exclude.list", "plant").start().settle();
    flushed(0, 1, 3);
    rig.settle().stop();
    write(0, 12, 12);
    db.beginFlush();
    db.finish();
    db.logsEveryDelete = false;
    db.delete(db.deleteOf(0, null, 12, 12));
    rig.task.time.advance(1000);

    rig.set("database.exclude.list", "").start().settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(0, null, 12, 12));
    assertExactCopy();
  }

  /** Leaves an old loaded file, flushed rows in partition 0 and an unflushed row in partition 1. */
  private void publishBeforeTheFirstScan() {
    connected(false);
    load(2, 2 * Database.PARTITION, 1);
    flushed(0, 1, 3);
    failScans();
    rig.start().settle();
    flushed(0, 4, 9);
    write(1, Database.PARTITION, Database.PARTITION);
    rig.settle();
  }

  private void leaveABacklogWithAnUnloggedDelete() {
    write(0, 11, 19);
    db.beginFlush();
    db.finish();
    db.logsEveryDelete = false;
    db.delete(db.deleteOf(0, null, 12, 13));
    rig.task.time.advance(1000);
  }
}
