package io.iotdbwal.slot;

import static io.iotdbwal.slot.SlotRig.NO_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.ManualTime;
import io.iotdbwal.testing.ManualWatchers;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedKeeperTest {
  private final ManualTime time = new ManualTime();
  private final ManualThreads jobs = new ManualThreads();
  private final ManualWatchers watchers = new ManualWatchers(time);
  private final FaultyDisk disk = new FaultyDisk(time);
  private final Platform platform = new Platform(disk, time, jobs);

  private SlotRig rig;

  @BeforeEach
  void copyCase(@TempDir Path home) throws IOException {
    rig = new SlotRig(home);
    disk.watchWith(watchers);
  }

  @Test
  void oneKeeperRunsUntilItsLastHolderLeaves() throws Exception {
    Closeable connector = hold("plant", NO_LIMIT);
    Closeable task = hold("plant", NO_LIMIT);
    assertKeepers(1);

    connector.close();
    connector.close();
    assertKeepers(1);

    task.close();
    assertKeepers(0);
  }

  @Test
  void eachSlotHasItsOwnKeeper() throws Exception {
    try (Closeable one = hold("plant", NO_LIMIT);
        Closeable other = hold("other", NO_LIMIT)) {
      assertKeepers(2);
    }
  }

  @Test
  void theLimitOfTheLatestHolderApplies() throws Exception {
    try (Closeable old = hold("plant", 0);
        Closeable raised = hold("plant", 7_500)) {
      rig.deleteVersions(0, 9);
      jobs.turnAll();

      assertKeepers(1);
      assertThat(rig.linked(rig.open(NO_LIMIT))).startsWith(4L);
    }
  }

  @Test
  void aNewHolderRefillsADeletedSlot() throws Exception {
    try (Closeable connector = hold("plant", NO_LIMIT)) {
      SlotRig.deleteTree(rig.home.resolve("wal-slots"));

      try (Closeable task = hold("plant", NO_LIMIT)) {
        assertThat(rig.linked(rig.open(NO_LIMIT))).hasSize(11);
      }
    }
  }

  @Test
  void aDeletedSlotIsRefilledForAQuietRegionToo() throws Exception {
    Files.setLastModifiedTime(rig.folder, FileTime.fromMillis(0));
    long listMillis = SlotRig.settings("plant", NO_LIMIT).listMillis();
    try (Closeable connector = hold("plant", NO_LIMIT)) {
      SlotRig.deleteTree(rig.home.resolve("wal-slots"));

      time.advance(listMillis);
      jobs.turn(ManualThreads.LINK);

      assertThat(rig.linked(rig.open(NO_LIMIT))).hasSize(11);
    }
  }

  @Test
  void aKeeperThatCannotStartLeavesTheRunningOneAlone() throws Exception {
    try (Closeable running = hold("plant", NO_LIMIT)) {
      Slot changed = Slot.open(disk, rig.node, SlotRig.settings("plant", 0));
      disk.watchWith(
          writes -> {
            throw new IOException("Too many open files");
          });

      assertThatThrownBy(() -> SharedKeeper.hold(changed, platform))
          .hasMessage("Too many open files");
      assertKeepers(1);
    }
    assertKeepers(0);
  }

  @Test
  void threadsAreNamedAfterTheirJobAndConnector() throws Exception {
    Slot slot = Slot.open(Disk.LOCAL, rig.node, SlotRig.settings("süd\nwerk", NO_LIMIT));
    try (Closeable connector = SharedKeeper.hold(slot, Platform.SYSTEM);
        Closeable task = SharedKeeper.hold(slot, Platform.SYSTEM)) {
      assertThat(threadsOf("süd_werk"))
          .containsExactlyInAnyOrder(
              "iotdb-wal-slot-link-süd_werk", "iotdb-wal-slot-limit-süd_werk");
    }
    await().untilAsserted(() -> assertThat(threadsOf("süd_werk")).isEmpty());
  }

  private Closeable hold(String connector, long maxBytes) throws Exception {
    Slot slot = Slot.open(disk, rig.node, SlotRig.settings(connector, maxBytes));
    return SharedKeeper.hold(slot, platform);
  }

  private void assertKeepers(int count) {
    assertThat(jobs.running()).hasSize(2 * count);
    assertThat(watchers.openWatchers()).isEqualTo(count);
  }

  private static List<String> threadsOf(String connector) {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.endsWith(connector))
        .toList();
  }
}
