package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes with two WAL directories, or a system folder of their own. */
class NodeFoldersTest {
  private static final String REGION = "root.sg-1";

  @TempDir Path dir;
  private Path node;
  private TaskRig rig;

  @BeforeEach
  void makeNode() throws IOException {
    node = RegionFolder.emptyDataNode(dir);
    rig = new TaskRig(node).withoutThreads();
    rig.set("iotdb.wal.dirs", node.resolve("wal") + "," + Files.createDirectory(in("wal2")));
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @ParameterizedTest
  @CsvSource({"wal,wal2,link", "wal2,wal,link", "wal,wal2,off", "wal2,wal,off"})
  void theFolderWithTheFilesIsRead(String used, String unused, String slot) throws IOException {
    Path leftover = leftover(unused);
    region(used).add(0, 0, new WalWriter().requests(1, 2).live());

    rig.set("slot.mode", slot).start().drain();

    assertThat(rig.times()).containsExactly(1L, 2L);
    assertThat(rig.gaps()).isEmpty();
    assertThat(rig.warnings()).singleElement().asString().contains(leftover + "\" has no WAL file");
  }

  @ParameterizedTest
  @CsvSource({"wal,wal2,link", "wal2,wal,link", "wal,wal2,off", "wal2,wal,off"})
  void filesThatAppearLaterAreFoundInEitherFolder(String used, String unused, String slot)
      throws IOException {
    rig.set("slot.mode", slot).start();
    rig.watchers.created(leftover(unused));
    settle();
    rig.watchers.created(Files.createDirectory(region(used).path()));
    settle();

    rig.watchers.created(region(used).add(0, 0, new WalWriter().requests(1, 2).live()));
    settle();

    assertThat(rig.times()).containsExactly(1L, 2L);
    assertThat(rig.gaps()).isEmpty();
    assertThat(Files.exists(links().resolve("0/_0-0-1.wal"))).isEqualTo(slot.equals("link"));
  }

  @ParameterizedTest
  @CsvSource({"wal,wal2", "wal2,wal"})
  void aLeftoverDoesNotKeepADroppedRegionInTheSlot(String used, String unused) throws IOException {
    leftover(unused);
    region(used).add(0, 0, new WalWriter().requests(1, 2).sealed());
    rig.start();

    region(used).remove();
    rig.watchers.deleted(region(used).path());
    settle();
    rig.commit().run(120_000).commit().jobs.turnAll();

    assertThat(rig.times()).containsExactly(1L, 2L);
    assertThat(rig.gaps()).isEmpty();
    assertThat(links()).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"link", "off"})
  void aLeftoverDoesNotHideADropThatNobodyWatched(String slot) throws IOException {
    leftover("wal");
    region("wal2").add(0, 0, new WalWriter().requests(1, 2).sealed());
    rig.set("slot.mode", slot).start().drain().commit().stop();

    region("wal2").remove();
    rig.start();
    settle();

    assertThat(rig.gaps()).singleElement().asString().contains("region_removed");
  }

  @Test
  void aLostDirectoryIsNoDropThoughTheOtherHasALeftover() throws IOException {
    leftover("wal");
    region("wal2").add(0, 0, new WalWriter().requests(1, 2).sealed());
    rig.set("slot.mode", "off").start().drain();

    Files.move(in("wal2"), dir.resolve("unmounted"));
    Files.createDirectory(in("wal2"));
    rig.run(60_000);

    assertThat(rig.gaps()).isEmpty();
    assertThat(rig.gauge(REGION, "SecondsStalled")).isGreaterThan(50);
  }

  @Test
  void aDirectoryThatTheRunningNodeHasNotLockedIsALostMount() throws IOException {
    Files.createFile(in("system/.iotdb-lock"));
    Files.createFile(in("wal/.iotdb-lock"));
    assertThatThrownBy(rig::start).hasMessageContainingAll("wal2\" is empty", "mounted");

    Files.createFile(in("wal2/.iotdb-lock"));
    region("wal2").add(0, 0, new WalWriter().requests(1, 2).live());
    assertThat(rig.start().drain().times()).containsExactly(1L, 2L);
  }

  @Test
  void aRestartInTheLeftoverStallsThatRegionAloneUntilTheOldFolderIsMoved() throws IOException {
    Corpus.copy("iotdb-2.0.1-beta/switched-folder", dir);
    Path switched = Files.move(in("wal2/root.plant-1"), dir.resolve("later"));
    rig.start().drain();

    rig.watchers.created(Files.move(switched, in("wal2/root.plant-1")));
    rig.watchers.created(region("wal").add(0, 0, new WalWriter().requests(9, 9).live()));
    settle();
    rig.run(60_000);

    assertThat(rig.times()).containsExactly(1L, 2L, 3L, 9L);
    assertThat(rig.gauge("root.plant-1", "SecondsStalled")).isGreaterThan(50);
    assertThat(rig.warnings()).anyMatch(line -> line.matches(".*move .*/wal/root.plant-1.* out.*"));

    Files.move(in("wal/root.plant-1"), dir.resolve("old"));
    settle();
    assertThat(rig.times()).containsExactly(1L, 2L, 3L, 9L, 4L);
  }

  @Test
  void theDirectoriesOfTwoNodesAreRefused() throws IOException {
    for (String wal : new String[] {"wal", "wal2"}) {
      Files.createFile(
          region(wal).add(0, 0, new WalWriter().live()).resolveSibling("_0.checkpoint"));
    }

    assertThatThrownBy(rig::start).hasMessageContaining("must name one DataNode's folders");
  }

  @Test
  void theSystemFolderCanBeAnywhere() throws IOException {
    Path system = Files.move(in("system"), dir.resolve("meta"));
    region("wal").add(0, 0, new WalWriter().requests(1, 2).live());

    assertThatThrownBy(rig::start).hasMessageContaining("set iotdb.system.dir");
    assertThatThrownBy(rig.set("iotdb.system.dir", dir)::start)
        .hasMessageContaining("has no system.properties");
    rig.set("iotdb.system.dir", system).start().drain();
    region("wal").remove();
    rig.watchers.deleted(region("wal").path());
    settle();

    assertThat(rig.times()).containsExactly(1L, 2L);
    assertThat(links().resolve("0/removed")).exists();
  }

  private void settle() {
    for (int round = 0; round < 2; round++) {
      rig.jobs.turn(ManualThreads.LINK);
      rig.run(6000);
    }
  }

  /** IoTDB had made the folder and its checkpoint, and failed to open a WAL file. */
  private Path leftover(String walDir) throws IOException {
    Path folder = Files.createDirectory(region(walDir).path());
    Files.createFile(folder.resolve("_0.checkpoint"));
    return Files.setLastModifiedTime(folder, FileTime.fromMillis(0));
  }

  private RegionFolder region(String walDir) {
    return new RegionFolder(in(walDir).resolve(REGION));
  }

  private Path links() {
    return dir.resolve("wal-slots/plant/regions").resolve(REGION);
  }

  private Path in(String name) {
    return node.resolve(name);
  }
}
