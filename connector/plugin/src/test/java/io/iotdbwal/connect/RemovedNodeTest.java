package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows 1 and 2 are published, and rows 3 and 4 are only in the slot when the node is removed. */
class RemovedNodeTest {
  private static final String REGION = "root.sg-1";

  @TempDir Path dir;
  private Path node;
  private Path links;
  private RegionFolder region;
  private TaskRig rig;

  @BeforeEach
  void fallBehind() throws IOException {
    node = RegionFolder.emptyDataNode(dir);
    links = dir.resolve("wal-slots/plant/regions").resolve(REGION);
    region = RegionFolder.of(node, REGION);
    region.add(0, 0, new WalWriter().requests(1, 2).live());
    rig = new TaskRig(node).withoutThreads().start().drain().commit();
    region.write(0, new WalWriter().requests(1, 2).sealed());
    rig.watchers.created(region.add(1, 2, new WalWriter().requests(3, 4).sealed()));
    rig.jobs.turn(ManualThreads.LINK);
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void aRunningTaskDrainsAndEmptiesTheSlot() throws IOException {
    removeNode();

    assertDrains();
    rig.commit().run(120_000).commit();
    rig.jobs.turnAll();
    assertThat(links).doesNotExist();
  }

  @Test
  void aRestartedTaskDrainsTheSlotUnderTheSameIdentity() throws IOException {
    removeNode();
    rig.restart();

    assertDrains();
    assertThat(rig.records()).allMatch(record -> record.at("/source/node").asInt() == 1);
    assertThat(rig.warnings()).singleElement().asString().contains("was removed from its cluster");
  }

  @Test
  void aRemovalThatNobodyWatchedIsDrainedAndReported() throws IOException {
    rig.stop();
    region.remove();
    Files.delete(node.resolve("system/system.properties"));

    assertThat(rig.start().drain().times()).containsExactly(1L, 2L, 3L, 4L);
    assertThat(rig.gaps()).singleElement().asString().contains("region_removed");
  }

  @Test
  void theConnectorInstanceStartsOnIt() throws IOException {
    removeNode();
    rig.stop();
    Path claim = dir.resolve("wal-slots/plant/connector.claim");
    IoTDBWalSourceConnector connector = new IoTDBWalSourceConnector();

    connector.start(Map.of("name", "plant", "iotdb.datanode.dir", node.toString()));

    assertThat(claim).exists();
    connector.stop();
  }

  @Test
  void aRegionThatTheRemovalFailedToDeleteIsReadToo() throws IOException {
    rig.stop();
    region.add(2, 4, new WalWriter().requests(5, 5).live());
    Files.delete(node.resolve("system/system.properties"));

    assertThat(rig.start().drain().times()).containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(rig.gaps()).isEmpty();
  }

  @Test
  void aNewNodeInTheSameFolderFailsTheTaskAndEmptyFoldersStandInForTheOldOne() throws IOException {
    removeNode();
    Files.writeString(node.resolve("system/system.properties"), "cluster_id=c\ndata_node_id=7\n");
    RegionFolder.of(node, "root.other-9").add(0, 0, new WalWriter().requests(90, 90).live());
    rig.time.advance(1000);

    assertThatThrownBy(rig::drain).hasMessageContaining("now belongs to DataNode \"c/7\"");
    assertThat(rig.times()).doesNotContain(90L);
    assertThatThrownBy(rig.stop()::start).hasMessageContaining("c/7");

    Files.createDirectories(dir.resolve("removed/wal"));
    Files.createDirectories(dir.resolve("removed/system"));
    rig.set("iotdb.datanode.dir", dir.resolve("removed")).start();
    assertDrains();
  }

  /** The slot is on the parent's mount here, so it stays in sight. */
  @ParameterizedTest
  @ValueSource(strings = {"", "wal", "system"})
  void anEmptyMountFailsTheStart(String folderLeft) throws IOException {
    rig.stop();
    Files.move(node, dir.resolve("unmounted"));
    Files.createDirectories(node.resolve(folderLeft));

    assertThatThrownBy(rig::start).hasMessageContaining("is not a DataNode's folder");
    assertThat(links.resolve("0/removed")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"wal", "wal,system"})
  void emptyMountsUnderARunningTaskAreAStallAndNoRemoval(String mounts) throws IOException {
    List<String> names = List.of(mounts.split(","));
    for (String name : names) {
      Files.move(node.resolve(name), dir.resolve(name));
      Files.createDirectory(node.resolve(name));
    }
    rig.run(60_000).jobs.turn(ManualThreads.LINK);

    assertThat(rig.gauge(REGION, "SecondsStalled")).isGreaterThan(50);
    assertThat(links.resolve("0/removed")).doesNotExist();

    for (String name : names) {
      Files.delete(node.resolve(name));
      Files.move(dir.resolve(name), node.resolve(name));
    }
    rig.run(10_000);
    assertDrains();
  }

  @Test
  void anotherNodesLogIsNotTakenForTheRemovedOnes() throws IOException {
    removeNode();
    rig.stop();
    region.add(1, 2, new WalWriter().requests(3, 9).live());

    assertThatThrownBy(rig::start).hasMessageContaining("is not a DataNode's folder");
  }

  @Test
  void withoutItsOwnSlotAConnectorIsRefused() throws IOException {
    removeNode();
    rig.stop();

    assertThatThrownBy(rig.set("name", "other")::start)
        .hasMessageContaining("is not a DataNode's folder");
    assertThatThrownBy(rig.set("slot.dir", dir.resolve("wal-slots/plant"))::start)
        .hasMessageContaining("belongs to connector \"plant\"");
  }

  /** The keeper hears of it only when the identity is gone too. */
  private void removeNode() throws IOException {
    region.remove();
    Files.delete(node.resolve("system/system.properties"));
    rig.watchers.deleted(region.path());
    rig.jobs.turn(ManualThreads.LINK);
  }

  private void assertDrains() {
    assertThat(rig.drain().times()).containsExactly(1L, 2L, 3L, 4L);
    assertThat(rig.gaps()).isEmpty();
    assertThat(rig.gauge(REGION, "SecondsStalled")).isZero();
  }
}
