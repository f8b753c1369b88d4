package io.iotdbwal.slot;

import static io.iotdbwal.slot.SlotRig.NO_LIMIT;
import static io.iotdbwal.slot.SlotRig.REGION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import io.iotdbwal.slot.SlotRig.Replay;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The slot on a disk that refuses, and between threads that meet at the worst moment. */
class SlotFaultTest {
  private SlotRig rig;

  @BeforeEach
  void copyCase(@TempDir Path home) throws IOException {
    rig = new SlotRig(home);
  }

  @Test
  void aRemovedRegionThatIsReclaimedDuringAListingHasNotComeBack() throws IOException {
    Slot slot = rig.filled(NO_LIMIT);
    Checkpoint stored = removeAndReplay(slot);
    FaultyDisk reclaiming = new FaultyDisk();
    reclaiming.before(Call.READ, FaultyDisk.named("removed"), () -> slot.reclaim(REGION, stored));

    Replay replay = rig.replay(through(slot, reclaiming), stored);

    assertThat(slot.regions()).isEmpty();
    assertThat(replay.events()).isEmpty();
    assertThat(replay.end()).isEqualTo(stored);
  }

  @Test
  void aSlowKeeperDoesNotMarkAReclaimedRemovalAgain() throws IOException {
    Slot slot = rig.filled(NO_LIMIT);
    RegionLinks slow = SlotRig.linked(slot, Disk.LOCAL);
    Checkpoint stored = removeAndReplay(slot);
    slot.reclaim(REGION, stored);

    slow.markRemoved(RemovalEvidence.WATCHED, stored.removed() + 1);

    assertThat(slot.regions()).isEmpty();
  }

  @Test
  void aLaterGenerationIsNotReclaimedByTheOffsetOfAnEarlierRemoval() throws IOException {
    Slot slot = rig.filled(NO_LIMIT);
    Checkpoint stored = removeAndReplay(slot);
    slot.reclaim(REGION, stored);
    Files.createDirectory(rig.folder);
    rig.recreate();
    RegionLinks links = SlotRig.linked(slot, Disk.LOCAL);
    SlotRig.deleteTree(rig.folder);
    links.markRemoved(RemovalEvidence.WATCHED, stored.removed() + 1);

    slot.reclaim(REGION, stored);

    assertThat(rig.replay(slot, stored).rows()).isEqualTo(4);
  }

  @Test
  void aDiskTooFullForANoteIsStillFreed() throws IOException {
    Slot slot = rig.filled(7_500);
    rig.deleteVersions(0, 9);
    FaultyDisk full = new FaultyDisk();
    full.before(
        Call.WRITE_DURABLY,
        FaultyDisk.ANY,
        () -> {
          if (rig.linked(slot).contains(0L)) {
            throw new IOException("No space left on device");
          }
        });

    RetentionEnforcer.take(through(slot, full), full).enforce(() -> {});

    assertThat(rig.linked(slot)).startsWith(4L);
    assertThat(rig.replay(slot).skipped())
        .hasSize(4)
        .allMatch(file -> file.cause() == Cause.SLOT_LIMIT && file.entries() != null);
  }

  @Test
  void aFileThatCannotBeReadIsEvictedWithoutItsCount() throws IOException {
    Slot slot = rig.filled(7_500);
    rig.deleteVersions(0, 9);
    Disk disk = refusing(Call.OPEN, "_0-0-1.wal");

    RetentionEnforcer.take(through(slot, disk), disk).enforce(() -> {});

    assertThat(rig.linked(slot)).startsWith(4L);
    assertThat(rig.replay(slot).skipped())
        .first()
        .extracting(SkippedFile::cause, SkippedFile::entries)
        .containsExactly(Cause.SLOT_LIMIT, null);
  }

  @Test
  void aLinkThatCannotBeDeletedDoesNotLiftTheLimit() throws IOException {
    Slot slot = rig.filled(7_500);
    rig.deleteVersions(0, 9);
    Disk disk = refusing(Call.DELETE, "_0-0-1.wal");

    assertThatThrownBy(() -> RetentionEnforcer.take(through(slot, disk), disk).enforce(() -> {}))
        .isInstanceOf(AccessDeniedException.class);

    assertThat(rig.linked(slot)).contains(0L);
    assertThat(slot.usage().bytes()).isLessThanOrEqualTo(7_500);
  }

  @Test
  void aRecreatedFolderWithAnEmptyFileIsNotMixedWithItsOldGeneration() throws IOException {
    rig.deleteVersions(1, 10);
    Slot slot = rig.filled(NO_LIMIT);
    long oldRows = rig.replay(slot).rows();
    rig.recreate();
    Path first = rig.walFiles().get(0);
    Path second = rig.walFiles().get(1);
    byte[] firstBytes = Files.readAllBytes(first);
    byte[] secondBytes = Files.readAllBytes(second);
    rig.deleteVersions(1, Long.MAX_VALUE);
    Files.write(first, Arrays.copyOf(firstBytes, 6));
    RegionLinks keeper = SlotRig.linked(slot, Disk.LOCAL);

    Files.write(first, firstBytes);
    Files.write(second, secondBytes);
    keeper.changed(WalFileName.parse(second.getFileName().toString()));

    assertThat(rig.replay(slot).rows()).isEqualTo(oldRows + 4);
  }

  private Checkpoint removeAndReplay(Slot slot) throws IOException {
    RegionLinks links = SlotRig.linked(slot, Disk.LOCAL);
    SlotRig.deleteTree(rig.folder);
    links.markRemoved(RemovalEvidence.WATCHED, 1234);
    return rig.replay(slot).end();
  }

  /** The same slot, as a thread with this disk sees it. */
  private Slot through(Slot slot, Disk disk) throws IOException {
    return Slot.open(disk, rig.node, slot.settings());
  }

  private static Disk refusing(Call call, String name) {
    FaultyDisk disk = new FaultyDisk();
    disk.fail(call, FaultyDisk.named(name), new AccessDeniedException(name));
    return disk;
  }
}
