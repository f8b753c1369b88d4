package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.e2e.Rows.Device;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** TsFiles are loaded, which leaves nothing in the log. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class LoadIT {
  private static final String UNLOGGED = "iotdb_wal_unlogged_changes";

  @Test
  void wholeFilesWhileTheConnectorRuns(Scenario s) {
    ResyncRig rig = new ResyncRig(s);
    rig.startWithoutHistory(400);
    rig.writer.flushes(false);
    rig.writer.awaitRounds(1);
    List<Device> devices = List.of(rig.plant.devices(false).get(1), rig.plant.devices(true).get(0));

    overwrite(rig, devices);
    for (Device device : devices) {
      rig.plant.load(List.of(rig.writer.rows(device, List.of(1), 0, 400)));
    }
    rig.awaitCompleted("load", devices.size());
    rig.writer.stop();
    Map<Cell, String> late = overwrite(rig, devices);
    rig.readUntil(
        "the late writes", () -> new Difference(rig.mirror.copy.cells(), late).missing().isEmpty());
    List<Cell> outranked = new Difference(rig.plant.select(), late).missing();
    assertThat(outranked).as("late writes that lose to the load").hasSameSizeAs(late.keySet());

    rig.writer.flushes(true);
    rig.writer.start();
    rig.readUntil(
        "the second pass", () -> rig.mirror.notifications("COMPLETED", "load").size() >= 4);
    finish(rig, outranked.size());
  }

  @Test
  void splitFilesWhileTheWorkerIsDown(Scenario s) {
    ResyncRig rig = new ResyncRig(s);
    s.pin(rig.pipeline);
    rig.startWithoutHistory(400);
    s.worker.process().stop();
    rig.writer.stop();

    overwrite(rig, rig.plant.devices);
    loadSplit(rig, false, List.of(0, 1, 3));
    loadSplit(rig, true, List.of(0, 1, 3));
    Map<Cell, String> late = overwrite(rig, rig.plant.devices);
    List<Cell> outranked = new Difference(rig.plant.select(), late).missing();
    assertThat(outranked).as("late writes that lose to the load").hasSameSizeAs(late.keySet());
    rig.writer.start();
    rig.writer.awaitRounds(30);
    rig.awaitCompactions();

    s.worker.start().awaitReady();
    rig.awaitCompleted("load", Plant.REGIONS);
    finish(rig, outranked.size());
  }

  @Test
  void reportedUnderNoData(Scenario s) {
    ResyncRig rig = new ResyncRig(s, "snapshot.mode", "no_data");
    rig.startWithoutHistory(100);
    assertThat(rig.pipeline.gauge(UNLOGGED)).isZero();

    Rows whole = rig.writer.rows(rig.plant.devices(false).get(0), List.of(3), 0, 400);
    rig.plant.load(List.of(whole));
    rig.readUntil("the report", () -> !rig.mirror.notifications("SKIPPED", "load").isEmpty());
    await("the gauge").untilAsserted(() -> assertThat(rig.pipeline.gauge(UNLOGGED)).isOne());
    Map<Cell, String> loaded = loadSplit(rig, true, List.of(3, 4));
    loaded.putAll(whole.cells());
    rig.readUntil(
        "a report from each of the table's regions",
        () -> Mirror.texts(rig.mirror.notifications("SKIPPED", "load"), "region").size() == 3);
    rig.awaitCompactions();
    rig.writer.stop();
    rig.readUntil(
        "the topics to lack only what was loaded",
        () -> {
          Difference difference = rig.difference();
          return difference.extra().isEmpty()
              && Set.copyOf(difference.missing()).equals(loaded.keySet());
        });

    assertThat(Mirror.texts(rig.mirror.notifications, "type")).containsExactly("SKIPPED");
    rig.assertResyncedOnlyFor("load");
    assertThat(rig.mirror.deliveries).noneMatch(Delivery::isResync);
    assertThat(rig.mirror.gaps).isEmpty();
    assertThat(rig.pipeline.gapCounts()).isEqualTo(Pipeline.GapCounts.NONE);
    assertThat(rig.pipeline.gauge(UNLOGGED)).isEqualTo(rig.mirror.notifications.size());
    rig.report("load", "loaded cells", loaded.size(), "reports", rig.mirror.notifications.size());
  }

  private static void finish(ResyncRig rig, int outranked) {
    rig.assertEqualsSelect();
    rig.assertOverlappedWrites("load");
    rig.assertResyncedOnlyFor("load");
    assertThat(rig.differenceOfLogAlone().missing()).isNotEmpty();
    rig.report("load", "late cells that lost to the load", outranked);
  }

  /** Loads a file that spans these partitions and both regions of one model. */
  private static Map<Cell, String> loadSplit(
      ResyncRig rig, boolean inTable, List<Integer> partitions) {
    List<Rows> content =
        rig.plant.devices(inTable).stream()
            .map(device -> rig.writer.rows(device, partitions, 0, 400))
            .toList();
    rig.plant.load(content);
    Map<Cell, String> cells = new HashMap<>();
    content.forEach(rows -> cells.putAll(rows.cells()));
    return cells;
  }

  /** Writes flushed rows of partition 1 again, which go to unsequence memtables. */
  private static Map<Cell, String> overwrite(ResyncRig rig, List<Device> devices) {
    Map<Cell, String> cells = new HashMap<>();
    for (Device device : devices) {
      Rows rows = rig.writer.rows(device, List.of(1), 0, 20);
      rig.plant.insertTablet(rows);
      cells.putAll(rows.cells());
    }
    return cells;
  }
}
