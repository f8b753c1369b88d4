package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.DataType;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.TsFileBuilder;
import io.iotdbwal.testing.Wire;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be read must never look like an empty range. */
class DoubtTest extends ResyncScenario {
  private StoredFile file;

  @BeforeEach
  void snapshot() {
    tree();
    file = flushed(0, 1, 9);
    db.delete(db.deleteOf(0, null, 9, 9));
    rig.set("snapshot.clear.mode", "always").start().settle();
  }

  @ParameterizedTest
  @CsvSource({
    "LIST, /0",
    "LIST, root.sg/1",
    "STAT, data/sequence",
    "OPEN, .tsfile",
    "READ, .tsfile",
    "OPEN, .mods2",
    "READ, .mods2",
    "READ, .checkpoint"
  })
  void anIoErrorStopsTheResyncBeforeItsClearUntilItEnds(Call call, String suffix)
      throws IOException {
    rig.task.disk.fail(
        call,
        path -> path.startsWith(Database.NODE) && path.toString().endsWith(suffix),
        new IOException("bad sector"));

    assertBlockedBy("bad sector");
    rig.heal();
    assertCompletes();
  }

  @ParameterizedTest
  @CsvSource({"'', .tsfile", ".mods2, .mods2"})
  void aFileOfGarbageStopsItByName(String suffix, String named) throws IOException {
    byte[] sound = db.files.read(file.beside(suffix));
    db.files.write(
        file.beside(suffix), "not what IoTDB wrote here".getBytes(StandardCharsets.UTF_8));

    assertBlockedBy(named);
    db.files.write(file.beside(suffix), sound);
    assertCompletes();
  }

  @Test
  void aNewFileWithAnUnreadableResourceStopsIt() throws IOException {
    StoredFile other = flushed(1, 1, 2);
    db.files.write(other.beside(".resource"), new byte[] {1, 3, 0});

    assertBlockedBy(".resource");
    other.writeResource();
    assertCompletes();
  }

  @Test
  void aTruncatedFileStopsIt() throws IOException {
    byte[] sound = db.files.read(file.path);
    db.files.write(file.path, Arrays.copyOf(sound, sound.length - 20));

    assertBlockedBy(".tsfile");
  }

  @Test
  void anEncodingThatTheLibraryMisreadsIsFoundBeforeTheClear() throws IOException {
    StoredFile other = flushed(3, 1, 1);
    rig.settle();
    TsFileBuilder floats = new TsFileBuilder().encoding(DataType.DOUBLE, "RLBE");
    db.files.write(other.path, floats.row("root.sg.d3", 1, Map.of("a", 1.5)).seal());

    assertBlockedBy("RLBE");
  }

  @Test
  void aFileWithAnUnknownNameStopsIt() throws IOException {
    db.files.write(file.path.resolveSibling("copy.tsfile"), db.files.read(file.path));

    assertBlockedBy("copy.tsfile");
  }

  @Test
  void aDataFolderThatIsNotMountedStopsIt() throws IOException {
    rig.stop().set("iotdb.data.dirs", Database.NODE.resolve("data") + ",/mnt/second");
    db.files.createFolders(Path.of("/mnt/second"));
    rig.start();

    assertBlockedBy("/mnt/second");
  }

  @Test
  void aDataFolderWithoutTheRegionStopsIt() throws IOException {
    db.files.createFolders(Path.of("/old/data/sequence"));
    rig.stop().set("iotdb.data.dirs", "/old/data").start();

    assertBlockedBy("has no folder of it");
  }

  @Test
  void aDataFolderThatTheSettingsLackStopsIt() throws IOException {
    Path elsewhere = Path.of("/mnt/second/sequence/root.sg/1/0/5-5-0-0.tsfile");
    db.wal.noteMemtable(false, 99, elsewhere);
    db.wal.sync();

    assertBlockedBy("/mnt/second");
  }

  @Test
  void aFileThatIsNeitherSealedNorAMemtableHoldsItUp() throws IOException {
    db.files.delete(file.beside(".resource"));
    rig.request(TimeRange.ALL, false);
    rig.run(60_000);

    assertThat(rig.clears()).isEmpty();
    assertThat(last("IN_PROGRESS").get("message").asText()).contains(file.name.fileName());
    file.writeResource();
    assertCompletes();
  }

  @Test
  void aCompactionIsWaitedForUntilItsTargetHasItsDeletes() throws IOException {
    db.beginCompaction(0);
    db.delete(db.deleteOf(0, null, 1, 2));
    IntStream.range(0, 3).forEach(step -> db.step());
    rig.request(TimeRange.ALL, false);
    rig.run(5000);

    assertThat(rig.records("request")).isEmpty();
    db.finish();
    assertCompletes();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRepairWaitsForTheFlushOfAMemtableWhoseLogIsNotWhole(boolean deleted) {
    write(1, 1, 2);
    rig.settle().stop();
    db.wal.roll();
    long damaged = db.wal.liveVersion();
    write(1, 3, 4);
    db.wal.roll();
    db.wal.roll();
    if (deleted) {
      db.wal.delete(damaged);
    } else {
      db.files.write(db.wal.file(damaged), Arrays.copyOf(db.files.read(db.wal.file(damaged)), 30));
    }
    rig.start().run(60_000);

    assertThat(rig.gapIds()).hasSize(1);
    assertThat(rig.records("repair")).isEmpty();
    assertThat(last("IN_PROGRESS").get("message").asText()).contains("FLUSH");
    assertThat(rig.gauge("ResyncSecondsBlocked")).isGreaterThan(50);

    db.flush();
    rig.settle();
    assertExactCopy();
    assertThat(rig.gapsIn("repaired_gaps")).hasSize(1).isEqualTo(rig.gapIds());
  }

  @Test
  void damageInALogThatWasPublishedHoldsUpARequestAndRaisesNoGap() throws IOException {
    long damaged = db.wal.liveVersion();
    write(1, 1, 4);
    db.wal.roll();
    rig.settle();
    db.files.write(db.wal.file(damaged), Arrays.copyOf(db.files.read(db.wal.file(damaged)), 30));
    rig.request(TimeRange.ALL, false);
    rig.run(60_000);

    assertThat(rig.records("request")).isEmpty();
    db.flush();
    assertCompletes();
    assertThat(rig.gapIds()).isEmpty();
  }

  @Test
  void aResyncThatStopsAfterItsClearStaysOpenThroughARestart() throws IOException {
    rig.stop().set("max.batch.size", 1).start().request(TimeRange.ALL, false);
    pollUntilResyncRecords(8 + 1);
    rig.task.disk.fail(
        Call.READ, path -> path.toString().endsWith(".tsfile"), new IOException("bad sector"));
    rig.settle();

    assertThat(rig.copy().lines()).isEmpty();
    assertThat(rig.gauge("OpenResyncs")).isEqualTo(1);
    rig.kill().start();
    assertCompletes();
    assertThat(rig.clears()).hasSize(1);
  }

  @Test
  void aRepairWaitsForAMemtableWhoseFirstVersionASnapshotRaised() {
    rig.stop();
    db.wal.roll();
    write(0, 10, 12);
    long damaged = db.wal.liveVersion();
    db.wal.roll();
    write(0, 500, 500);
    db.wal.delete(damaged);
    StoredFile open = db.openMemtables().get(0);
    Path rolled = db.wal.file(db.wal.liveVersion()).resolveSibling("_1.checkpoint");
    byte[] created =
        Formats.checkpointRecord(false, open.memtable, open.path, db.wal.liveVersion());
    db.files.write(rolled, new Wire().raw(Formats.newCheckpoint(open.memtable), created).bytes());

    assertThat(rig.start().settle().records("repair")).isEmpty();
    db.files.delete(rolled);
    db.flush();
    rig.settle();
    assertExactCopy();
  }

  private void assertBlockedBy(String cause) throws IOException {
    rig.request(TimeRange.ALL, false);
    write(2, 2000, 2000);
    rig.run(60_000);

    assertThat(rig.clears()).isEmpty();
    assertThat(rig.notifications("ABORTED"))
        .singleElement()
        .extracting(each -> each.get("message").asText())
        .asString()
        .contains(cause);
    assertThat(rig.task.warnings()).anyMatch(line -> line.contains(cause));
    assertThat(rig.gauge("OpenResyncs")).isEqualTo(1);
    assertThat(rig.gauge("ResyncSecondsBlocked")).isGreaterThan(50);
    assertThat(rig.copy().lines()).as("live changes go on").contains("root.sg.d2@2000 a=2000");
  }

  private void assertCompletes() {
    rig.settle();

    assertThat(rig.clears()).isNotEmpty();
    assertThat(last("COMPLETED").get("reason").asText()).isEqualTo("request");
    assertThat(rig.gauge("OpenResyncs") + rig.gauge("ResyncSecondsBlocked")).isZero();
    assertExactCopy();
  }
}
