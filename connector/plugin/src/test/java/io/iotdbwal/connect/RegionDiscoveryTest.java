package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.connect.task.TaskAssignment;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which regions a task follows, and from where. */
class RegionDiscoveryTest {
  @TempDir Path dir;

  private Path node;
  private TaskRig rig;

  @BeforeEach
  void makeNode() throws IOException {
    node = RegionFolder.emptyDataNode(dir);
    rig = new TaskRig(node);
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void aNewDatabaseIsPickedUpWithoutARestart() throws IOException {
    rig.start().drain();
    assertThat(rig.warnings()).singleElement().asString().contains("has no data region");

    region("root.late-1").add(0, 0, new WalWriter().requests(1, 2).live());
    rig.run(6000);

    assertThat(rig.times()).containsExactly(1L, 2L);
    assertThat(rig.attribute("task", "", "Regions")).isEqualTo(1L);
  }

  @Test
  void tasksShareTheRegionsWithNoneLeftOutOrTakenTwice() throws IOException {
    for (int id = 1; id < 24; id += 2) {
      region("root.sg-" + id)
          .add(0, 0, new WalWriter().segment(Entries.row(1, id), Entries.separator()).live());
    }
    List<Long> all = new ArrayList<>();
    for (int task = 0; task < 3; task++) {
      try (TaskRig one = new TaskRig(node)) {
        new TaskAssignment(task, 3).addTo(Map.of()).forEach(one::set);
        assertThat(one.start().drain().times()).hasSizeBetween(3, 5);
        all.addAll(one.times());
      }
    }

    assertThat(all).hasSize(12).doesNotHaveDuplicates();
  }

  @Test
  void latestAppliesOnlyToTheRegionsOfTheVeryFirstStart() throws IOException {
    RegionFolder old = region("root.old-1");
    old.add(0, 0, new WalWriter().requests(1, 2).sealed());
    old.add(1, 2, new WalWriter().requests(3, 4).live());
    rig.set("start.position", "latest").start().drain().commit().stop();
    assertThat(rig.records()).isEmpty();

    old.write(1, new WalWriter().requests(3, 5).live());
    region("root.born-3").add(0, 0, new WalWriter().requests(1, 1).live());
    rig.start().drain();

    assertThat(rig.times()).containsExactlyInAnyOrder(5L, 1L);
    assertThat(rig.gaps()).isEmpty();
  }

  @Test
  void filesGoneBeforeTheFirstStartAreNoGapButThoseOfALaterRegionAre() throws IOException {
    region("root.old-1").add(7, 40, new WalWriter().requests(41, 41).live());
    rig.start().drain().commit().stop();
    assertThat(rig.gaps()).isEmpty();

    region("root.born-3").add(2, 9, new WalWriter().requests(10, 10).live());
    rig.start().drain();

    assertThat(rig.times()).containsExactly(41L, 10L);
    assertThat(rig.gaps())
        .singleElement()
        .satisfies(
            gap -> {
              assertThat(gap.get("region").asText()).isEqualTo("root.born-3");
              assertThat(gap.get("skipped_files").asInt()).isEqualTo(2);
              assertThat(gap.get("search_index_gap").asInt()).isEqualTo(9);
            });
  }

  @Test
  void iotdbsOwnDatabasesAreLeftOutUnlessAskedFor() throws IOException {
    region("root.__audit-1").add(0, 0, new WalWriter().requests(1, 1).live());
    region("root.__system-3").add(0, 0, new WalWriter().requests(2, 2).live());
    region("root.sg-5").add(0, 0, new WalWriter().requests(3, 3).live());

    assertThat(rig.start().drain().times()).containsExactly(3L);
    assertThat(rig.stop().set("database.include.list", "root\\.__audit").start().drain().times())
        .containsExactly(1L);
  }

  @Test
  void aTaskOnAnotherNodesFolderFailsBeforeItMakesASlot() throws IOException {
    rig.start().drain().commit().stop();
    Path other = RegionFolder.emptyDataNode(dir.resolve("other"));
    Files.writeString(other.resolve("system/system.properties"), "cluster_id=c\ndata_node_id=2\n");

    assertThatThrownBy(() -> rig.set("iotdb.datanode.dir", other).start())
        .hasMessageContainingAll("serves DataNode \"c/1\"", "belongs to DataNode \"c/2\"");
    assertThat(dir.resolve("other/wal-slots")).doesNotExist();
  }

  @Test
  void severalWalDirsAreAllFollowed() throws IOException {
    region("root.a-1").add(0, 0, new WalWriter().requests(1, 1).live());
    new RegionFolder(dir.resolve("second/root.b-3"))
        .add(0, 0, new WalWriter().requests(2, 2).live());

    rig.set("iotdb.wal.dirs", node.resolve("wal") + "," + dir.resolve("second")).start().drain();

    assertThat(rig.times()).containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void aDroppedRegionLeavesNoGaugeNoLinkAndNoEntryInTheNodesOffset() throws IOException {
    RegionFolder dropped = region("root.sg-1");
    dropped.add(0, 0, new WalWriter().requests(1, 2).live());
    rig.start().drain().commit();

    dropped.remove();

    await()
        .pollInSameThread()
        .until(
            () ->
                !rig.run(6000)
                    .commit()
                    .offsets
                    .offset(Partitions.NODE)
                    .containsKey("region:root.sg-1"));
    await()
        .pollInSameThread()
        .until(() -> rig.run(1000).attribute("task", "", "Regions").equals(0L));
    assertThat(rig.attribute("region", "", "FileGap")).isNull();
    assertThat(dir.resolve("wal-slots/plant/regions")).isEmptyDirectory();
    assertThat(rig.restart().drain().gaps()).isEmpty();
    assertThat(rig.times()).containsExactly(1L, 2L);
  }

  @Test
  void aLostMountIsAStallAndNotADroppedDatabase() throws IOException {
    region("root.sg-1").add(0, 0, new WalWriter().requests(1, 2).live());
    rig.start().drain();

    Files.move(node, dir.resolve("unmounted"));
    rig.run(60_000);
    assertThat(rig.gauge("root.sg-1", "SecondsStalled")).isGreaterThan(50);

    Files.move(dir.resolve("unmounted"), node);
    region("root.sg-1").write(0, new WalWriter().requests(1, 3).live());
    rig.run(6000);
    assertThat(rig.times()).containsExactly(1L, 2L, 3L);
    assertThat(rig.gaps()).isEmpty();
  }

  @Test
  void aPrecisionThatContradictsTheClustersIsRefused() {
    assertThatThrownBy(() -> rig.set("timestamp.precision", "ns").start())
        .hasMessageContainingAll("timestamp.precision is ns", "says ms");
  }

  private RegionFolder region(String name) {
    return RegionFolder.of(node, name);
  }
}
