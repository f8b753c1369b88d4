package io.iotdbwal.model.resync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connect.TaskRig.Delivery;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A task starts with no stored offset while the initial snapshot is open. */
class SnapshotRestartTest extends ResyncScenario {
  @Test
  void aRestartWithNoStoredOffsetKeepsTheTimeAtWhichTheSnapshotFellDue() {
    table();
    db.logsEveryDelete = false;
    flushed(0, 1, 9);
    failScans();
    rig.start().settle();
    StoredFile file = flushed(0, 11, 19);
    file.node = 2;
    file.writeResource();
    db.delete(db.deleteOf(0, null, 12, 13));
    rig.settle().kill().resetOffsets().heal();
    rig.task.time.advance(60_000);

    rig.start().settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(0, null, 12, 13));
  }

  @ParameterizedTest
  @EnumSource(Delivery.class)
  void aWorkerThatIsKilledAfterTheFirstScanWithNoStoredOffsetMissesNoDelete(Delivery delivery) {
    table();
    rig.task.deliver(delivery);
    db.logsEveryDelete = false;
    flushed(0, 1, 9);
    rig.start();
    pollUntilResyncRecords(1);
    write(1, 500, 503);
    pollUntil(() -> rig.task.times().contains(503L));
    rig.kill();
    db.restart(false);
    db.delete(db.deleteOf(1, null, 501, 502));
    rig.task.time.advance(60_000);

    rig.start().settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(1, null, 501, 502));
    assertExactCopy();
  }

  @ParameterizedTest
  @CsvSource({"safe, false", "safe, true", "always, false"})
  void aSnapshotThatStartsAgainDeletesWhatItsFirstTrySent(String clearMode, boolean connection) {
    if (connection) {
      connected(true);
    } else {
      table();
    }
    rig.set("snapshot.clear.mode", clearMode);
    sendOldRowsAndStoreNoOffset();
    db.delete(db.deleteOf(0, null, 2, 3));

    rig.start().settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(0, null, 2, 3));
    assertThat(notified()).allMatch(each -> each.endsWith("initial [history]"));
    assertExactCopy();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFirstTrysInventoryOutlastsAStartThatCannotScan(boolean storesAnOffset) {
    table();
    sendOldRowsAndStoreNoOffset();
    db.delete(db.deleteOf(0, null, 2, 3));
    failScans();
    rig.start();
    write(1, 500, 500);
    pollUntil(() -> rig.task.times().contains(500L));
    if (storesAnOffset) {
      rig.settle();
    }
    rig.kill().heal();

    rig.start().settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(0, null, 2, 3));
    assertThat(notified()).allMatch(each -> each.endsWith("initial [history]"));
    assertExactCopy();
  }

  @Test
  void aSnapshotThatStartsAgainSendsATreeDeleteThatACrashLost() {
    tree();
    sendOldRowsAndStoreNoOffset();
    db.async = true;
    db.delete(db.deleteOf(0, null, 2, 3));
    db.restart(false);

    rig.start().settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(0, null, 2, 3));
    assertExactCopy();
  }

  @Test
  void aSnapshotThatStartsAgainRepeatsNoOldOrLoggedDelete() {
    table();
    sendOldRowsAndStoreNoOffset();
    db.logsEveryDelete = true;
    db.delete(db.deleteOf(0, null, 2, 3));

    assertThat(rig.start().settle().clears()).isEmpty();
    assertExactCopy();
  }

  @Test
  void aSnapshotThatStartsAgainKeepsTheDeletesThatItHadFound() {
    table();
    db.logsEveryDelete = false;
    flushed(0, 1, 9);
    failScans();
    rig.start().settle();
    flushed(0, 11, 19);
    db.delete(db.deleteOf(0, null, 12, 13));
    rig.settle().heal();
    pollUntil(() -> !rig.notifications("STARTED").isEmpty());
    assertThat(rig.kill().resetOffsets().clears()).isEmpty();
    db.beginCompaction(0);
    db.finish();

    rig.start().settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(0, null, 12, 13));
    assertExactCopy();
  }

  @Test
  void aSnapshotThatStartsAgainRepairsACrashWhoseLostDeleteIsCompacted() {
    connected(false);
    rig.set("start.position", "latest");
    sendOldRowsAndStoreNoOffset();
    write(1, Database.PARTITION, Database.PARTITION);
    db.async = true;
    db.delete(db.deleteOf(0, null, 2, 3));
    db.restart(false);
    db.beginCompaction(0);
    db.finish();

    rig.start().settle();

    assertThat(notified()).contains("COMPLETED repair [crash]");
    assertExactCopy();
  }

  @Test
  void aCleanRestartIsNoCrashAlthoughAnOldLoadIsCompacted() {
    table();
    rig.set("snapshot.clear.mode", "always");
    load(1, Database.PARTITION + 1, 7);
    sendOldRowsAndStoreNoOffset();
    db.beginCompaction(1);
    db.finish();
    db.restart(true);

    rig.start().settle();

    assertThat(notified()).allMatch(each -> each.endsWith("initial [history]"));
    assertThat(rig.clears()).isEmpty();
  }

  @Test
  void aDamagedInventoryOfTheFirstTryStartsARepair() throws IOException {
    table();
    rig.set("snapshot.clear.mode", "always");
    sendOldRowsAndStoreNoOffset();
    db.delete(db.deleteOf(0, null, 2, 3));
    Path inventory = ResyncRig.SLOT.resolve("resync/" + db.region() + "/inventory.json");
    db.files.disk().writeDurably(inventory, "{".getBytes(UTF_8));

    rig.start().settle();

    assertThat(notified()).contains("COMPLETED repair [gap]");
    assertExactCopy();
  }

  @Test
  void alwaysSendsTheDeletesOfAFileThatWasLoadedDuringTheFirstTry() {
    table();
    rig.task.deliver(Delivery.AT_LEAST_ONCE);
    db.logsEveryDelete = false;
    flushed(0, 1, 9);
    rig.set("snapshot.clear.mode", "always").start();
    pollUntil(() -> !rig.notifications("STARTED").isEmpty());
    db.beginLoad(rows(1, 20, 25), false);
    db.finish();
    pollUntil(() -> rig.task.times().contains(25L));
    rig.kill();
    db.delete(db.deleteOf(1, null, 21, 22));

    rig.start().settle();

    assertThat(rig.clears()).containsExactly(db.deleteOf(1, null, 21, 22));
    assertExactCopy();
  }

  /** Their file has an old delete. Later table deletes are not logged. */
  private void sendOldRowsAndStoreNoOffset() {
    rig.task.deliver(Delivery.AT_LEAST_ONCE);
    db.logsEveryDelete = false;
    flushed(0, 1, 9);
    db.delete(db.deleteOf(0, null, 5, 5));
    db.flush();
    rig.task.time.advance(60_000);
    rig.start();
    pollUntil(() -> rig.task.times().contains(9L));
    rig.kill();
    rig.task.time.advance(60_000);
  }
}
