package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.connect.task.TaskAssignment;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The slot under a task: when it unlinks files, and what an outage does to it. */
class RetentionTest {
  private static final String REGION = "root.sg-1";

  private RegionFolder region;
  private Path links;
  private TaskRig rig;

  @BeforeEach
  void makeNode(@TempDir Path dir) throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);
    region = RegionFolder.of(node, REGION);
    region.add(0, 0, new WalWriter().live());
    links = dir.resolve("wal-slots/plant/regions/root.sg-1/0");
    rig = new TaskRig(node);
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void onlyFilesBeforeTheStoredOffsetAreReclaimed() throws IOException {
    rig.start().drain().commit();
    rollAndFlush(0, 2);
    rig.drain().acknowledge();
    assertThat(rig.times()).hasSize(6);
    assertThat(linked()).containsExactly(0L, 1L, 2L, 3L);

    List<Object> files =
        rig.sent().stream().<Object>map(record -> record.sourceOffset().get("file")).toList();
    rig.commitFirst(files.indexOf(1L) + 1);
    await().untilAsserted(() -> assertThat(linked()).containsExactly(1L, 2L, 3L));

    rig.stop().start().drain().commit();
    assertThat(rig.times()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
    await().untilAsserted(() -> assertThat(linked()).containsExactly(3L));
  }

  @ParameterizedTest
  @CsvSource({"device.exclude.list,.*", "skipped.operations,insert"})
  void filteredDataMovesTheOffsetAndDrainsTheSlot(String filter, String value) throws IOException {
    rig.set(filter, value).start().drain().commit();
    rollAndFlush(0, 2);

    rig.run(6000).restart().drain().commit();

    assertThat(rig.records()).isEmpty();
    assertThat(rig.warnings()).isEmpty();
    assertThat(rig.offsets.offset(Map.of("wal", "c/1/" + REGION))).containsEntry("file", 3L);
    await().untilAsserted(() -> assertThat(linked()).containsExactly(3L));
  }

  @Test
  void anExcludedDatabaseMovesTheOffsetAndGetsNoLinks() throws IOException {
    rig.set("database.exclude.list", "root.sg").withoutThreads().start().drain().commit();
    region.write(0, new WalWriter().requests(1, 2).sealed());
    rig.watchers.created(region.add(1, 2, new WalWriter().live()));
    rig.jobs.turn(ManualThreads.LINK);

    rig.run(6000).restart().drain().commit();

    assertThat(rig.records()).isEmpty();
    assertThat(rig.warnings()).isEmpty();
    assertThat(rig.offsets.offset(Map.of("wal", "c/1/" + REGION))).containsEntry("file", 1L);
    assertThat(linked()).isEmpty();
  }

  @Test
  void aTaskThatIsStoppedInAnOutageGoesOnLinkingUntilItsSuccessorStarts() throws IOException {
    rig.start().drain().commit();
    assertThat(rig.gauge(REGION, "SecondsStalled")).isZero();
    rig.offsets.setDown(true);
    rig.stop();

    rollAndFlush(0, 2);
    rig.time.advance(30_000);
    assertThat(rig.gauge(REGION, "FilesBehind")).isEqualTo(3);
    assertThat(rig.gauge(REGION, "SecondsStalled")).isEqualTo(30);
    assertThat(rig.attribute("slot", "", "Files")).isEqualTo(3L);

    rig.offsets.setDown(false);
    rig.start().drain();
    assertThat(rig.times()).hasSize(6);
    assertThat(rig.gaps()).isEmpty();
    assertThat(rig.gauge(REGION, "BytesBehind")).isZero();
    assertThat(rig.gauge(REGION, "SecondsStalled")).isZero();

    rig.stop();
    await()
        .until(
            () ->
                rig.attribute("slot", "", "Files") == null
                    && rig.attribute("region", "", "FileGap") == null);
  }

  @Test
  void filesEvictedAtTheLimitAreReportedWithTheirCountsOnlyIfUnread() throws IOException {
    rig.set("slot.max.bytes", new WalWriter().requests(1, 2).sealed().length).start();
    rollAndFlush(0, 0);
    rig.drain().commit();

    rollAndFlush(1, 3);
    await().untilAsserted(() -> assertThat(linked()).containsExactly(3L, 4L));
    rig.stop().start().drain();

    assertThat(rig.times()).containsExactly(1L, 2L, 7L, 8L);
    assertThat(rig.gaps()).hasSize(1);
    JsonNode gap = rig.gaps().get(0);
    assertThat(gap.get("files").findValuesAsText("cause"))
        .containsExactly("slot_limit", "slot_limit");
    assertThat(gap.get("files").findValuesAsText("version")).containsExactly("1", "2");
    assertThat(gap.get("files").findValuesAsText("entries")).containsExactly("4", "4");
    assertThat(gap.get("entries_unknown").asBoolean()).isFalse();
    assertThat(
            Stream.of("FileGap", "FileGapEntries", "WalGap").map(name -> rig.gauge(REGION, name)))
        .containsExactly(2L, 8L, 4L);
    assertThat(rig.warnings()).filteredOn(line -> line.contains("cause=slot_limit")).hasSize(2);
  }

  @Test
  void aTaskRemovedByALowerTasksMaxStopsLinking() {
    new TaskAssignment(1, 2).addTo(Map.of()).forEach(rig::set);
    rig.start().offsets.setDown(true);
    rig.stop().offsets.setDown(false);
    assertThat(rig.attribute("task", ",task=1", "Regions")).isNotNull();

    new TaskAssignment(0, 1).addTo(Map.of()).forEach(rig::set);
    rig.start();

    await().until(() -> rig.attribute("task", ",task=1", "Regions") == null);
  }

  @Test
  void aRegionThatCannotBeReclaimedHoldsUpNoOther(@TempDir Path dir) throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);
    List<RegionFolder> regions =
        List.of(RegionFolder.of(node, "root.a-1"), RegionFolder.of(node, "root.b-3"));
    for (RegionFolder each : regions) {
      each.add(0, 0, new WalWriter().requests(1, 2).sealed());
      each.add(1, 2, new WalWriter().live());
    }
    try (TaskRig two = new TaskRig(node)) {
      two.start().drain();
      for (RegionFolder each : regions) {
        each.delete(0);
      }
      // Whichever comes first is the one that is refused.
      AtomicReference<Path> refused = new AtomicReference<>();
      two.disk.fail(
          Call.DELETE,
          FaultyDisk.version(0)
              .and(
                  path -> path.equals(refused.updateAndGet(first -> first == null ? path : first))),
          new IOException("Permission denied"));

      two.commit();

      await()
          .pollInSameThread()
          .until(() -> two.run(1000).attribute("slot", "", "Files").equals(1L));
    }
  }

  /** Fills each version with two requests, rolls, and deletes it once the slot has had it. */
  private void rollAndFlush(long from, long through) throws IOException {
    for (long version = from; version <= through; version++) {
      region.write(version, new WalWriter().requests(2 * version + 1, 2 * version + 2).sealed());
      Path next = region.add(version + 1, 2 * version + 2, new WalWriter().live());
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> Files.exists(links.resolve(next.getFileName())));
      region.delete(version);
    }
  }

  private Set<Long> linked() throws IOException {
    return WalFileName.byVersion(Disk.LOCAL.list(links)).keySet();
  }
}
