package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.FaultyDisk.Call;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A crash of IoTDB is repaired, and a clean restart is not. */
class CrashTest extends ResyncScenario {
  @Test
  void rowsThatWereFlushedAndNeverLoggedAreSentAfterTheCrash() {
    tree();
    flushed(0, 1, 3);
    rig.start().settle();
    db.async = true;
    write(0, 4, 6);
    db.beginFlush();
    db.finish();
    rig.settle();

    db.restart(false);
    rig.settle();

    assertThat(notified()).endsWith("COMPLETED repair [crash]");
    assertThat(rig.records("repair")).hasSize(3);
    assertExactCopy();
  }

  @ParameterizedTest
  @ValueSource(strings = {"no_data", "when_needed"})
  void theMarksOfCrashRecoveryAreNoLoads(String mode) {
    tree();
    rig.set("snapshot.mode", mode).start().settle();
    write(0, 1, 3);
    rig.settle();

    db.restart(false);
    rig.settle();

    assertThat(notified()).noneMatch(each -> each.contains("load"));
    assertThat(rig.gauge("UnloggedChanges")).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10_000, 100_000})
  void aTreeDeleteThatACrashKeptOutOfTheLogIsSent(int millisUntilTheStart) {
    tree();
    flushed(0, 1, 9);
    rig.start().settle();
    db.async = true;

    db.delete(db.deleteOf(0, null, 2, 3));
    rig.run(millisUntilTheStart);
    db.restart(false);
    db.async = false;
    write(1, 500, 500);
    rig.settle();

    assertExactCopy();
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void aCleanRestartRightAfterDeletesIsNoCrash(boolean tableModel, boolean workerRestarts) {
    rig = new ResyncRig(tableModel);
    db = rig.db;
    flushed(0, 1, 9);
    rig.start().settle();
    db.delete(db.deleteOf(0, null, 2, 3));
    rig.poll();
    flushed(0, 11, 19);
    db.delete(db.deleteOf(0, null, 12, 13));

    if (workerRestarts) {
      rig.stop();
    }
    db.restart(true);
    if (workerRestarts) {
      rig.start();
    }
    rig.settle();

    assertThat(notified()).isEqualTo(SNAPSHOT);
    assertExactCopy();
  }

  @Test
  void aStatementThatIsLoggedOnceAndThenLostInACrashIsSent() {
    tree();
    flushed(0, 1, 9);
    rig.start().settle();
    db.delete(db.deleteOf(0, null, 5, 15));
    flushed(0, 11, 19);
    db.async = true;

    db.delete(db.deleteOf(0, null, 5, 15));
    db.restart(false);
    rig.settle();

    assertThat(notified()).endsWith("COMPLETED repair [crash]");
    assertExactCopy();
  }

  @Test
  void aCrashIsRepairedAlthoughASecondStartFollowed() {
    tree();
    flushed(0, 1, 3);
    rig.start().settle();
    db.async = true;
    write(0, 4, 6);
    db.beginFlush();
    db.finish();
    rig.settle().stop();

    db.restart(false);
    db.async = false;
    write(1, 500, 509);
    db.beginFlush();
    db.finish();
    db.wal.roll();
    db.restart(false);
    rig.start().settle();

    assertExactCopy();
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void aCrashIsRepairedAlthoughTheLogAroundItIsReclaimedBeforeAScan(
      boolean workerRestarts, boolean startIsUnreadable) {
    crashAfterAnUnloggedFlush();

    replayPastTheRestart(startIsUnreadable);
    if (workerRestarts) {
      rig.kill().start();
    }
    rig.settle();

    assertThat(notified()).endsWith("COMPLETED repair [crash]");
    assertExactCopy();
  }

  @Test
  void aCrashIsRepairedAlthoughWhatWasNotedOfItIsDamaged() {
    crashAfterAnUnloggedFlush();
    replayPastTheRestart(false);

    rig.kill();
    db.files.write(ResyncRig.SLOT.resolve("resync/root.sg-1/boot.json"), new byte[] {'{'});
    rig.start().settle();

    assertThat(notified()).endsWith("COMPLETED repair [crash]");
    assertExactCopy();
  }

  @Test
  void aCleanRestartIsNoCrashAlthoughTheStartBeforeItWasUnreadable() {
    tree();
    flushed(0, 1, 3);
    rig.start().settle();
    replayPastTheRestart(true);
    write(0, 4, 6);
    rig.settle();

    db.restart(true);
    rig.settle();

    assertThat(notified()).isEqualTo(SNAPSHOT);
    assertExactCopy();
  }

  @Test
  void aCleanRestartIsNoCrashAlthoughTheLogAroundItIsReclaimedBeforeAScan() {
    tree();
    flushed(0, 1, 3);
    rig.start().settle();
    write(0, 4, 6);
    db.restart(true);

    replayPastTheRestart(false);
    rig.kill().start().settle();

    assertThat(notified()).isEqualTo(SNAPSHOT);
    assertExactCopy();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLostTreeDeleteThatAScanSawIsRepairedAfterACompaction(boolean logMovesFirst) {
    tree();
    flushed(0, 1, 9);
    rig.start().settle();
    db.async = true;
    db.delete(db.deleteOf(0, null, 2, 3));
    rig.settle();

    db.beginCompaction(0);
    db.restart(false);
    if (logMovesFirst) {
      replayPastTheRestart(false);
    }
    rig.settle();

    assertThat(notified()).endsWith("COMPLETED repair [crash]");
    assertExactCopy();
  }

  private void crashAfterAnUnloggedFlush() {
    tree();
    flushed(0, 1, 3);
    rig.start().settle();
    db.async = true;
    write(0, 4, 6);
    db.beginFlush();
    db.restart(false);
  }

  /** The log goes on past the search indexes from before the restart, while no scan succeeds. */
  private void replayPastTheRestart(boolean startIsUnreadable) {
    failScans();
    if (startIsUnreadable) {
      rig.task.disk.fail(
          Call.STAT, path -> path.endsWith("reboot_times.txt"), new IOException("EIO"));
    }
    db.async = false;
    flushed(1, 500, 509);
    rig.settle();
    flushed(1, 510, 519);
    rig.settle().heal();
  }
}
