package io.iotdbwal.connect;

import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.tablet;
import static io.iotdbwal.testing.FaultyDisk.version;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.RegionFolder.Rewrite;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.connector.Task;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Crash repair, and folders that are removed or recreated. */
class RewindTest extends ReplayScenario {
  @ParameterizedTest
  @CsvSource({
    "iotdb-2.0.10, RUNNING, IN_PLACE",
    "iotdb-2.0.10, RUNNING, NEW_INODE",
    "iotdb-2.0.10, STOPPED, IN_PLACE",
    "iotdb-2.0.10, STOPPED, NEW_INODE",
    "iotdb-2.0.1-beta, RUNNING, IN_PLACE"
  })
  void aRepairThatCutsOffPublishedRowsIsAGapAndThenTheNewWritesFollow(
      String server, Task task, Rewrite how) throws IOException {
    String after = server + "/crash-table-delete";
    Corpus.copy(after + "-before", dir);
    List<String> expected = new ArrayList<>(expected(after + "-before"));
    int before = rig.start().drain().records().size();
    assertThat(before).isEqualTo(expected.size());

    meanwhile(task, () -> recoverTo(after, how));

    List<String> fresh = new ArrayList<>(expected(after));
    fresh.removeAll(expected);
    assertThat(rig.records().subList(before, rig.records().size()))
        .hasSameSizeAs(fresh)
        .allMatch(r -> r.at("/source/epoch").asInt() == 1 && r.at("/source/file").asInt() == 1);
    assertThat(rig.gaps()).hasSize(1);
    String detail = detail(rig.gaps().get(0).at("/files/0"));
    assertThat(detail).matches("rewound 0 \\(0,\\d+] \\d+\\.\\.\\?=\\?");
    assertOneGap("files=1 entries=0+? indexes=?", detail);
  }

  @ParameterizedTest
  @CsvSource({
    "iotdb-2.0.10, RUNNING, IN_PLACE",
    "iotdb-2.0.10, RUNNING, NEW_INODE",
    "iotdb-2.0.10, STOPPED, IN_PLACE",
    "iotdb-2.0.10, STOPPED, NEW_INODE",
    "iotdb-2.0.12, RUNNING, NEW_INODE",
    "iotdb-2.0.12, STOPPED, NEW_INODE",
    "iotdb-2.0.1-beta, RUNNING, IN_PLACE",
    "iotdb-1.3.3, STOPPED, IN_PLACE"
  })
  void aRepairThatKeepsEverythingIsNoGap(String server, Task task, Rewrite how) throws IOException {
    Corpus.copy(server + "/crash-before", dir);
    rig.start().drain();

    meanwhile(task, () -> recoverTo(server + "/crash", how));

    assertThat(rig.records())
        .hasSameSizeAs(expected(server + "/crash"))
        .doesNotHaveDuplicates()
        .allMatch(record -> record.at("/source/epoch").asInt() == 0);
    assertThat(rig.gaps()).isEmpty();
    assertThat(rig.warnings()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aRepairThatDropsOnlyATornSegmentIsNoGap(Task task) throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 4).live());
    region.cut(0, 1);
    rig.start().drain();

    meanwhile(task, () -> addFiles(0, 1));

    assertThat(rig.times()).isEqualTo(times(1, 6));
    assertSilence();
  }

  @ParameterizedTest
  @EnumSource
  void aFileRepairedToNothingIsARewindWithoutWaitingForAnotherRoll(Task task) throws IOException {
    addFiles(0, 0);
    rig.start().drain();

    meanwhile(
        task,
        () -> {
          keep(0, MAGIC);
          region.add(1, 0, new WalWriter().segment(row(1, 4), separator()).live());
        });

    assertThat(rig.times()).isEqualTo(times(1, 4));
    assertOneGap("files=1 entries=0+? indexes=?", "rewound 0 (0,0] 0..?=?");
  }

  @Test
  void heldFragmentsThatARepairCutsOffAreNeverPublished() throws IOException {
    region.add(0, 0, usual(0).segment(row(4, 99)).live());
    rig.set("fragment.idle.ms", 600_000).start().drain();

    meanwhile(Task.RUNNING, () -> addFiles(0, 1));

    assertThat(rig.times()).isEqualTo(times(1, 6));
    assertThat(rig.warnings()).singleElement().asString().contains("1 unpublished fragments");
    assertNoGap();
  }

  @Test
  void heldFragmentsOfAFileThatIsRepairedToNothingAreNeverPublished() throws IOException {
    region.add(0, 0, new WalWriter().segment(row(1, 99)).live());
    rig.set("fragment.idle.ms", 600_000).set("fragment.hold.max.ms", 600_000).start().drain();

    meanwhile(
        Task.RUNNING,
        () -> {
          keep(0, MAGIC);
          region.add(1, 0, usual(0).live());
        });

    assertThat(rig.times()).isEqualTo(times(1, 3));
    assertNoGap();
  }

  @Test
  void aFolderRecreatedWhileATaskWithNoSlotIsPausedIsAGap() throws IOException {
    rig.set("slot.mode", "off");
    addFiles(0, 1);
    rig.start().drain();
    rig.time.advance(60_000);
    addFiles(1, 4);

    meanwhile(Task.RUNNING, this::recreate);

    assertThat(rig.times()).endsWith(6L, 100L);
    assertOneGap("files=1 entries=0+? indexes=?", "region_removed 2 (6,?] 0..?=?");
  }

  @Test
  void anIndexThatWentBackAcrossADeletedFileIsARewind() throws IOException {
    rig.set("slot.mode", "off");
    addFiles(0, 0);
    rig.start().drain();

    meanwhile(
        Task.STOPPED,
        () -> {
          region.delete(0);
          region.add(1, 1, new WalWriter().segment(row(2, 4), separator()).live());
        });

    assertThat(rig.times()).isEqualTo(times(1, 4));
    assertThat(gauge("PositionEpoch")).isEqualTo(1);
    assertOneGap("files=1 entries=0+? indexes=?", "rewound 0 (0,1] 6..?=?");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aRecreatedFolderIsANewEpoch(int live) throws IOException {
    addFiles(0, live);
    rig.withoutThreads().start().drain();

    recreate();
    rig.jobs.turn(ManualThreads.LINK);
    rig.drain();

    assertThat(rig.records()).hasSize(3 * live + 4);
    assertThat(rig.records().get(3 * live + 3).at("/source/epoch").asInt()).isEqualTo(1);
    assertThat(gauge("UnprovenFiles")).isZero();
    assertNoGap();
  }

  @Test
  void aFolderRecreatedDuringDowntimeIsAGapUnlessTheSlotHasItsEnd() throws IOException {
    addFiles(0, 0);
    rig.start().drain();

    meanwhile(Task.STOPPED, this::recreate);

    assertThat(rig.times()).containsExactly(1L, 2L, 3L, 100L);
    assertThat(gauge("PositionEpoch")).isEqualTo(1);
    if (slotMode.equals("link")) {
      assertSilence();
    } else {
      assertOneGap("files=1 entries=0+? indexes=?", "region_removed 0 (0,?] 6..?=?");
    }
  }

  @Test
  void aRegionRemovedAfterItWasReadIsNoGapInItsSecondGenerationEither() throws IOException {
    rig.set("slot.mode", "off");
    addFiles(0, 2);
    rig.start().drain();
    meanwhile(Task.RUNNING, this::recreate);

    meanwhile(Task.RUNNING, region::remove);

    assertThat(rig.times()).hasSize(10);
    assertThat(rig.gaps()).isEmpty();
    assertThat(gapLines()).isEmpty();
  }

  @Test
  void aRegionRemovedWithUnreadFilesInNoSlotIsAGap() throws IOException {
    rig.set("slot.mode", "off");
    addFiles(0, 2);
    rig.disk.once(Call.OPEN, version(1), region::remove);

    assertThat(rig.start().drain().times()).isEqualTo(times(1, 3));
    assertOneGap(
        "files=2 entries=0+? indexes=?",
        "region_removed 1 (3,?] 0..?=?",
        "region_removed 2 (?,?] 0..?=?");
  }

  @Test
  void aListedFileThatANewGenerationReplacedUnreadIsAGap() throws IOException {
    rig.set("slot.mode", "off");
    addFiles(0, 1);
    rig.disk.once(Call.OPEN, version(1), this::recreate);

    assertThat(rig.start().drain().times()).containsExactly(1L, 2L, 3L, 100L);
    assertOneGap("files=1 entries=0+? indexes=?", "region_removed 1 (3,?] 0..?=?");
  }

  @Test
  void aRegionRemovedDuringDowntimeIsAGapUnlessTheSlotHasItsEnd() throws IOException {
    addFiles(0, 0);
    rig.start().drain();

    meanwhile(Task.STOPPED, region::remove);

    if (slotMode.equals("link")) {
      assertThat(rig.gaps()).isEmpty();
      assertThat(rig.warnings()).isEmpty();
    } else {
      assertOneGap("files=1 entries=0+? indexes=?", "region_removed 0 (0,?] 6..?=?");
    }
  }

  @Test
  void theFilesOfARemovedRegionAreNotNearLive() throws IOException {
    addFiles(0, 0);
    region.cut(0, SEPARATOR + 10);
    rig.start().drain();
    assertNoGap();

    meanwhile(slotMode.equals("link") ? Task.STOPPED : Task.RUNNING, region::remove);

    assertThat(rig.times()).isEqualTo(times(1, 2));
    assertThat(rig.gaps()).hasSize(1);
    assertThat(detail(rig.gaps().get(0).at("/files/0"))).isEqualTo("truncated 0 (0,?] 4..?=?");
  }

  private void recreate() throws IOException {
    region.remove();
    region.add(0, 0, new WalWriter().segment(tablet(1, 100, 1), separator()).live());
  }

  private static List<String> expected(String name) throws IOException {
    return Files.readAllLines(Corpus.ROOT.resolve(name).resolve("expected.jsonl"));
  }

  /** Makes the files those of a later case, in the order in which a server would. */
  private void recoverTo(String name, Rewrite how) throws IOException {
    try (var folders = Files.list(Corpus.dataNode(name).resolve("wal"))) {
      for (Path folder : folders.filter(Files::isDirectory).toList()) {
        RegionFolder from = new RegionFolder(folder);
        RegionFolder to = RegionFolder.of(node, from.name());
        for (var file : from.files().values()) {
          if (Files.exists(to.path()) && to.files().containsKey(file.version())) {
            to.write(file.version(), from.read(file.version()), how);
          } else {
            to.add(file.version(), file.startIndex(), from.read(file.version()));
          }
          if (!file.indexed()) {
            to.rename(file.version());
          }
        }
      }
    }
  }
}
