package io.iotdbwal.slot;

import static io.iotdbwal.slot.SlotRig.NO_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.SlotRig.Replay;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The slot as stored data: its layout, its owner, and what a kill leaves. */
class SlotLayoutTest {

  @TempDir Path home;

  /** Spelt out, so that a release that changes the layout fails here until it migrates. */
  @Test
  void layoutVersion1Opens() throws Exception {
    SlotRig rig = new SlotRig(home);
    Path root = home.resolve("wal-slots/plant");
    Path generation = Files.createDirectories(root.resolve("regions/root.mast24.press25-1/0"));
    Files.writeString(
        root.resolve("slot.properties"),
        "version=1\nconnector=plant\ndatanode=" + rig.node.identity());
    for (Path file : rig.walFiles().subList(1, 9)) {
      Files.move(file, generation.resolve(file.getFileName()));
    }
    Files.writeString(generation.resolve("_0-0-1.wal.note"), "entries=15\n");
    Files.writeString(
        generation.resolve("removed"), "watched=true\nlast_version=8\nstamp=1767225600000\n");
    SlotRig.deleteTree(rig.folder);

    Replay replay = rig.replay(rig.open(NO_LIMIT));

    assertThat(replay.skipped())
        .extracting(SkippedFile::cause, SkippedFile::version, SkippedFile::entries)
        .containsExactly(tuple(Cause.SLOT_LIMIT, 0L, 15L));
    assertThat(replay.rows()).isEqualTo(104);
    assertThat(replay.end().removed()).isEqualTo(1767225600000L);
  }

  @Test
  void aKillAtAnyWriteLeavesEveryFileLinkedOrNoted() throws Exception {
    boolean killed = true;
    int kills = 0;
    for (; killed; kills++) {
      SlotRig rig = new SlotRig(home.resolve("run" + kills));
      AtomicInteger left = new AtomicInteger(kills);
      FaultyDisk dying = new FaultyDisk();
      for (Call write : Call.WRITES) {
        dying.before(
            write,
            FaultyDisk.ANY,
            () -> {
              if (left.getAndDecrement() <= 0) {
                throw new IllegalStateException("killed");
              }
            });
      }
      try {
        fillAndEvict(rig, dying);
        killed = false;
      } catch (IllegalStateException e) {
        assertThat(e).hasMessage("killed");
        fillAndEvict(rig, Disk.LOCAL);
      }

      Replay replay = rig.replay(rig.open(NO_LIMIT));
      assertThat(replay.skipped())
          .as("killed at write %d", kills)
          .extracting(SkippedFile::cause, SkippedFile::version, SkippedFile::entries)
          .containsExactly(tuple(Cause.SLOT_LIMIT, 0L, 15L), tuple(Cause.SLOT_LIMIT, 1L, 12L));
      assertThat(replay.rows()).isEqualTo(89);
    }
    assertThat(kills).isGreaterThan(20);
  }

  private static void fillAndEvict(SlotRig rig, Disk disk) throws IOException {
    Slot slot = Slot.open(disk, rig.node, SlotRig.settings("plant", 11_000));
    SlotRig.linked(slot, disk);
    rig.deleteVersions(0, 9);
    RetentionEnforcer.take(slot, disk).enforce(() -> {});
  }

  @Test
  void aLaterLayoutIsRefusedAndLeftAlone() throws Exception {
    SlotRig rig = new SlotRig(home);
    Path descriptor = rig.filled(NO_LIMIT).roots().get(0).resolve("slot.properties");
    Files.writeString(descriptor, "version=2");

    assertThatThrownBy(() -> rig.open(NO_LIMIT)).hasMessageContaining("layout version \"2\"");
    assertThat(descriptor).hasContent("version=2");
  }

  @Test
  void anotherConnectorsSlotIsRefused() throws Exception {
    SlotRig rig = new SlotRig(home);
    SlotSettings intruder =
        new SlotSettings("other", rig.open(NO_LIMIT).roots(), NO_LIMIT, 0, 1000);

    assertThatThrownBy(() -> Slot.open(Disk.LOCAL, rig.node, intruder))
        .hasMessageContainingAll("belongs to connector \"plant\"", "slot.dir");
  }

  @Test
  void aSlotInsideTheWalIsRefusedBeforeAnythingIsWritten() throws Exception {
    SlotRig rig = new SlotRig(home);
    Path inside = rig.node.walDirs().get(0).resolve("slot");
    SlotSettings settings = new SlotSettings("plant", List.of(inside), NO_LIMIT, 0, 1000);

    assertThatThrownBy(() -> Slot.open(Disk.LOCAL, rig.node, settings))
        .hasMessageContaining("lies in IoTDB's WAL folder");
    assertThat(inside).doesNotExist();
  }

  @Test
  void whereLinksFailTheErrorNamesTheWaysOut() throws Exception {
    SlotRig rig = new SlotRig(home);
    Disk otherMount = refusingLinksInto(home.resolve("wal-slots"));

    assertThatThrownBy(() -> Slot.open(otherMount, rig.node, SlotRig.settings("plant", NO_LIMIT)))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("Invalid cross-device link", "slot.dir", "owns", "slot.mode=off");
  }

  @Test
  void aSlotThatFailsOnceOpenIsAnIoFailureSoThatCallersRetry() throws Exception {
    SlotRig rig = new SlotRig(home);
    Slot slot = rig.open(NO_LIMIT);
    SlotRig.deleteTree(home.resolve("wal-slots"));
    Files.createSymbolicLink(home.resolve("wal-slots"), home.resolve("unmounted"));

    assertThatThrownBy(() -> SlotRig.linked(slot, Disk.LOCAL))
        .isInstanceOf(IOException.class)
        .hasCauseInstanceOf(SetupException.class)
        .hasMessageContaining("Cannot create the slot");
  }

  @Test
  void eachRegionGoesToTheSlotFolderOnItsOwnMount() throws Exception {
    SlotRig rig = new SlotRig(home);
    List<Path> dirs = List.of(home.resolve("far"), home.resolve("near"));
    Slot slot =
        Slot.open(
            refusingLinksInto(dirs.get(0)),
            rig.node,
            new SlotSettings("plant", dirs, NO_LIMIT, 0, 1000));
    SlotRig.keep(slot).close();

    assertThat(rig.replay(slot).rows()).isEqualTo(114);
    assertThat(dirs.get(1).resolve("regions/root.mast24.press25-1/0/_0-0-1.wal")).exists();
  }

  @Test
  void anyConnectorNameGetsAFolderOfItsOwnInsideWalSlots() throws Exception {
    DataNode node = new SlotRig(home).node;

    List<Path> dirs =
        Stream.of("plant", "..", ".", "../wal", "a/b", "a_b", "a b", "温度", "湿度", "x".repeat(300))
            .map(name -> SlotRig.settings(name, 0).dirsFor(node).get(0).normalize())
            .toList();

    assertThat(dirs).doesNotHaveDuplicates().startsWith(home.resolve("wal-slots/plant"));
    for (Path dir : dirs) {
      assertThat(Files.createDirectories(dir)).hasParent(home.resolve("wal-slots"));
    }
  }

  private static Disk refusingLinksInto(Path folder) {
    FaultyDisk disk = new FaultyDisk();
    disk.failLinks(
        (existing, link) -> link.startsWith(folder) && !existing.startsWith(folder),
        new FileSystemException("link", "file", "Invalid cross-device link"));
    return disk;
  }
}
