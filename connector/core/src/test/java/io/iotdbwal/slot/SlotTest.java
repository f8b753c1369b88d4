package io.iotdbwal.slot;

import static io.iotdbwal.slot.SlotRig.NO_LIMIT;
import static io.iotdbwal.slot.SlotRig.REGION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Listing;
import io.iotdbwal.slot.SlotRig.Replay;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the slot keeps, and what a reader makes of it. Counts are those of the case's entries.txt.
 */
class SlotTest {
  private static final long ROWS = 114;

  private SlotRig rig;

  @BeforeEach
  void copyCase(@TempDir Path home) throws IOException {
    rig = new SlotRig(home);
  }

  @Test
  void filesThatIotdbDeletesAreStillRead() throws Exception {
    Slot slot = rig.filled(NO_LIMIT);
    assertThat(slot.usage().bytes()).isZero();

    rig.deleteVersions(0, 9);

    assertThat(slot.usage())
        .extracting(SlotUsage::files, SlotUsage::bytes)
        .containsExactly(10L, 13_364L);
    Replay replay = rig.replay(slot);
    assertThat(replay.rows()).isEqualTo(ROWS);
    assertThat(replay.skipped()).isEmpty();
  }

  @Test
  void eventsAloneLinkNewFilesAndNewRegions() throws Exception {
    Path staged = Files.move(rig.folder, rig.home.resolve("staged"));
    Slot slot = rig.open(NO_LIMIT);
    try (SlotKeeper keeper = SlotRig.keep(slot)) {
      Files.createDirectory(rig.folder);
      for (WalFileName name : WalFileName.byVersion(Disk.LOCAL.list(staged)).values()) {
        // As in a roll, each file is created with status 1.
        Path created = rig.folder.resolve(name.withStatus(true).toString());
        Files.move(staged.resolve(name.toString()), created);
        Files.move(created, rig.folder.resolve(name.toString()));
        await()
            .pollInterval(Duration.ofMillis(5))
            .until(() -> rig.linked(slot).contains(name.version()));
        rig.deleteVersions(0, name.version() - 1);
      }
    }

    assertThat(rig.replay(slot).rows()).isEqualTo(ROWS);
  }

  @Test
  void onlyWhatLiesBeforeTheStoredOffsetAndIsGoneFromIotdbIsReclaimed() throws Exception {
    Slot slot = rig.filled(NO_LIMIT);
    Checkpoint stored = checkpointIn(rig.replay(slot), 4);
    rig.deleteVersions(1, 9);

    assertThat(slot.reclaim(REGION, stored)).isFalse();
    assertThat(rig.linked(slot)).containsExactly(0L, 4L, 5L, 6L, 7L, 8L, 9L, 10L);

    rig.deleteVersions(0, 0);
    assertThat(slot.reclaim(REGION, stored)).isTrue();
    assertThat(rig.linked(slot)).containsExactly(4L, 5L, 6L, 7L, 8L, 9L, 10L);
    assertThat(rig.replay(slot, stored).skipped()).isEmpty();
  }

  @Test
  void atTheLimitTheOldestAreEvictedAndOnlyUnreadOnesAreAGap() throws Exception {
    Slot slot = rig.filled(7_500);
    Checkpoint stored = checkpointIn(rig.replay(slot), 2);

    try (SlotKeeper keeper = SlotRig.keep(slot)) {
      rig.deleteVersions(0, 9);
      await().until(() -> slot.usage().bytes() <= 7_500);
    }

    assertThat(rig.linked(slot)).containsExactly(4L, 5L, 6L, 7L, 8L, 9L, 10L);
    assertThat(slot.usage().headroom()).isEqualTo(7_500 - 7_469);
    long read = stored.position().entry();
    assertThat(rig.replay(slot, stored).skipped())
        .extracting(
            SkippedFile::cause, SkippedFile::version, SkippedFile::fromEntry, SkippedFile::entries)
        .containsExactly(
            tuple(Cause.SLOT_LIMIT, 2L, read, 6 - read), tuple(Cause.SLOT_LIMIT, 3L, 0L, 7L));
  }

  @Test
  void aFileThatWasReadToItsEndRaisesNothingWhenItIsEvicted() throws Exception {
    Slot slot = rig.filled(0);
    Path successor = Files.move(rig.walFiles().get(10), rig.home.resolve("_10-34-1.wal"));
    Files.delete(slot.region(REGION).generations().get(0L).dir().resolve("_10-34-1.wal"));
    Checkpoint stored = rig.replay(slot).end();
    assertThat(stored.position()).isEqualTo(Position.ofEntry(0, 9, 1));

    Files.move(successor, rig.folder.resolve("_10-34-1.wal"));
    rig.deleteVersions(0, 9);
    RetentionEnforcer.take(slot, Disk.LOCAL).enforce(() -> {});

    Replay replay = rig.replay(slot, stored);
    assertThat(replay.events()).isEmpty();
    assertThat(replay.end().position().file()).isEqualTo(10);
  }

  @Test
  void theFreeSpaceFloorEvictsFilesToo() throws Exception {
    FaultyDisk nearlyFull = new FaultyDisk();
    Slot slot =
        Slot.open(nearlyFull, rig.node, new SlotSettings("plant", List.of(), NO_LIMIT, 10, 1000));
    SlotRig.linked(slot, Disk.LOCAL);
    rig.deleteVersions(0, 9);
    nearlyFull.pretendSpace(1_000_000, 98_000);

    RetentionEnforcer enforcer = RetentionEnforcer.take(slot, nearlyFull);
    assertThat(enforcer.usage().headroom()).isZero();
    enforcer.enforce(() -> {});

    assertThat(rig.linked(slot)).startsWith(2L);
  }

  @Test
  void evidenceOutlivesItsLinkAndIsEvictedFirst() throws Exception {
    Slot slot = rig.filled(3_000);
    Path damaged = rig.walFiles().get(3);
    Files.write(damaged, Arrays.copyOf(Files.readAllBytes(damaged), 700));
    Replay replay = rig.replay(slot);
    assertThat(replay.skipped()).extracting(SkippedFile::path).containsExactly(damaged);
    rig.deleteVersions(0, 9);

    slot.reclaim(REGION, checkpointIn(replay, 7));
    Path evidence = slot.roots().get(0).resolve("evidence/root.mast24.press25-1/0/_3-10-1.wal");
    assertThat(evidence).hasSize(700);

    RetentionEnforcer.take(slot, Disk.LOCAL).enforce(() -> {});
    assertThat(evidence).doesNotExist();
    assertThat(rig.linked(slot)).containsExactly(7L, 8L, 9L, 10L);
  }

  @Test
  void aVersionWhoseInodeChangesIsLinkedAgain() throws Exception {
    Slot slot = rig.open(NO_LIMIT);
    Path file = rig.walFiles().get(8);
    try (SlotKeeper keeper = SlotRig.keep(slot)) {
      Path link = slot.region(REGION).generations().get(0L).dir().resolve(file.getFileName());

      Disk.LOCAL.rename(Files.copy(file, rig.folder.resolve("wal-repair-1.tmp")), file);

      await().until(() -> Files.isSameFile(link, file));
    }
    assertThat(slot.region(REGION).generations()).containsOnlyKeys(0L);
  }

  @Test
  void aRecreatedFolderIsDrainedFirstAndThenReadAsANewEpoch() throws Exception {
    Slot slot = rig.open(NO_LIMIT);
    try (SlotKeeper keeper = SlotRig.keep(slot)) {
      Path staged = Files.move(rig.folder, rig.home.resolve("staged"));
      await().until(() -> slot.store(REGION).list(0).removal() != null);
      Files.move(staged, rig.folder);
      Path mark = slot.region(REGION).newest().dir().resolve("removed");
      await().until(() -> Files.notExists(mark));
      SlotRig.deleteTree(rig.folder);
      await().until(() -> Files.exists(mark));
      rig.createAnother();
      await().until(() -> slot.region(REGION).generations().size() == 2);
    }

    Replay replay = rig.replay(slot);
    assertThat(replay.rows()).isEqualTo(ROWS + 4);
    assertThat(replay.skipped()).isEmpty();
    assertThat(replay.events())
        .extracting(event -> event.after().position().epoch())
        .isSorted()
        .endsWith(1L);

    slot.reclaim(REGION, replay.end());
    assertThat(slot.region(REGION).generations()).containsOnlyKeys(1L);
  }

  @Test
  void anUnwatchedRecreationIsDetectedFromTheFiles() throws Exception {
    rig.deleteVersions(9, 10);
    Slot slot = rig.filled(NO_LIMIT);

    rig.recreate();
    SlotRig.keep(slot).close();

    Replay replay = rig.replay(slot);
    assertThat(replay.rows()).isEqualTo(ROWS + 4);
    assertThat(replay.end().position().epoch()).isEqualTo(1);
    // The old generation's last file is sealed, so it may have had a successor.
    assertThat(replay.skipped())
        .extracting(SkippedFile::cause, SkippedFile::version)
        .containsExactly(tuple(Cause.REGION_REMOVED, 9L));
  }

  @Test
  void aWatchedRemovalLosesNothingAndLeavesNothingInTheSlot() throws Exception {
    rig.deleteVersions(9, 10);
    Slot slot = rig.open(NO_LIMIT);
    try (SlotKeeper keeper = SlotRig.keep(slot)) {
      SlotRig.deleteTree(rig.folder);
      await().until(() -> slot.store(REGION).list(0).removal() != null);
    }

    Replay replay = rig.replay(slot);
    assertThat(replay.rows()).isEqualTo(ROWS);
    assertThat(replay.events()).hasOnlyElementsOfType(SourceEvent.Changes.class);

    slot.reclaim(REGION, replay.end());
    assertThat(slot.regions()).isEmpty();
    assertThat(rig.replay(slot, replay.end()).events()).isEmpty();
  }

  @Test
  void linkingAndMarkingARemovalNeverWaitForASync() throws Exception {
    rig.open(NO_LIMIT);
    List<Call> calls = new ArrayList<>();
    FaultyDisk recording = new FaultyDisk();
    Call.WRITES.forEach(call -> recording.before(call, FaultyDisk.ANY, () -> calls.add(call)));
    Slot slot = Slot.open(recording, rig.node, SlotRig.settings("plant", NO_LIMIT));

    RegionLinks links = SlotRig.linked(slot, recording);
    SlotRig.deleteTree(rig.folder);
    links.markRemoved(Listing.RemovalEvidence.WATCHED, 2);

    assertThat(rig.open(NO_LIMIT).store(REGION).list(0).removal().stamp()).isEqualTo(2);
    assertThat(calls).contains(Call.LINK).doesNotContain(Call.WRITE_DURABLY);
  }

  @Test
  void anUnwatchedRemovalIsAGapIfTheLastFileMayHaveHadASuccessor() throws Exception {
    rig.deleteVersions(9, 10);
    Slot slot = rig.filled(NO_LIMIT);
    SlotRig.deleteTree(rig.folder);

    SlotRig.keep(slot).close();

    Replay replay = rig.replay(slot);
    assertThat(replay.rows()).isEqualTo(ROWS);
    assertThat(replay.skipped())
        .extracting(SkippedFile::cause, SkippedFile::entries)
        .containsExactly(tuple(Cause.REGION_REMOVED, null));
  }

  @Test
  void anUnwatchedRemovalAfterAnEmptyFileIsAGapToo() throws Exception {
    Slot slot = rig.filled(NO_LIMIT);
    SlotRig.deleteTree(rig.folder);

    SlotRig.keep(slot).close();

    Replay replay = rig.replay(slot);
    assertThat(replay.skipped())
        .extracting(SkippedFile::cause, SkippedFile::version)
        .containsExactly(tuple(Cause.REGION_REMOVED, 10L));
    assertThat(replay.unproven()).isZero();
  }

  @Test
  void twoConnectorsDoNotDisturbEachOther() throws Exception {
    Slot one = rig.filled(NO_LIMIT);
    Slot other = Slot.open(Disk.LOCAL, rig.node, SlotRig.settings("other", NO_LIMIT));
    SlotRig.linked(other, Disk.LOCAL);
    rig.deleteVersions(0, 9);

    one.reclaim(REGION, rig.replay(one).end());

    assertThat(one.usage().bytes()).isZero();
    assertThat(rig.replay(other).rows()).isEqualTo(ROWS);
  }

  @Test
  void aDeletedSlotDoesNotStopItsReaderAndTheKeeperRecreatesIt() throws Exception {
    Slot slot = rig.filled(NO_LIMIT);

    SlotRig.deleteTree(slot.roots().get(0));

    assertThat(rig.replay(slot).rows()).isEqualTo(ROWS);
    assertThat(slot.roots().get(0)).doesNotExist();
    SlotRig.keep(slot).close();
    assertThat(slot.roots().get(0).resolve("slot.properties")).exists();
  }

  private static Checkpoint checkpointIn(Replay replay, long version) {
    return replay.events().stream()
        .map(SourceEvent::after)
        .filter(checkpoint -> checkpoint.position().file() == version)
        .findFirst()
        .orElseThrow();
  }
}
