package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Rows.Device;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** IoTDB changes its files with no entry in its log. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class UnloggedIT {
  /** 2.0.1-beta logs a table's delete only if its partition has an open memtable. */
  @Test
  void tableDeleteOnFlushedData(Scenario s) {
    ResyncRig rig = new ResyncRig(s);
    rig.writer.keepTo(List.of(0), 0);
    rig.pipeline.start();
    rig.writer.fill(2000);
    rig.writer.keepTo(List.of(1, 2), 0);
    rig.startWithoutHistory(100);
    rig.catchUp();

    rig.writer.start();
    List<Device> pumps = rig.plant.devices(true);
    rig.plant.delete(pumps.get(0), Plant.time(0, 100), Plant.time(0, 1900));
    rig.plant.deleteAll(true, Plant.time(0, 1950), Plant.time(0, 1959));
    rig.awaitCompleted("repair", 2);
    rig.assertEqualsSelect();

    assertThat(rig.differenceOfLogAlone().extra()).hasSize(2 * (1801 + 10 * pumps.size()));
    rig.assertOverlappedWrites("repair");
    rig.assertResyncedOnlyFor("unlogged_delete");
    assertThat(rig.mirror.gaps).isEmpty();
    rig.report("repair");
  }

  /** Once a recovered file is compacted it looks loaded, so compactions leave time for a scan. */
  @Test
  void iotdbKilledInAsyncMode(Scenario s) {
    IotdbNode node = s.ownNode("wal_mode", "ASYNC", "compaction_schedule_interval_in_ms", "10000");
    ResyncRig rig = new ResyncRig(s, node, s.worker, "snapshot.clear.mode", "always");
    rig.startWithoutHistory(200);

    // The writer's trickle keeps IoTDB from writing its log, while a FLUSH puts the rows in files.
    rig.writer.flushes(false);
    rig.writer.awaitRounds(20);
    try (IotdbClient client = node.tree()) {
      client.execute("FLUSH");
    }
    killAndRepair(rig);
    Difference unlogged = rig.differenceOfLogAlone();
    assertThat(unlogged.missing()).as("flushed, and never logged").isNotEmpty();

    // Now the open memtables are in the log, so recovery makes files of them, with a load's mark.
    // They hold enough rows that their repair outlasts the first rounds on a cold server.
    rig.writer.fill(200);
    rig.catchUp();
    List<Path> open = rig.plant.files(0, 1, 2).stream().filter(file -> !isSealed(file)).toList();
    node.process().kill();
    assertThat(open).isNotEmpty().noneMatch(UnloggedIT::isSealed);
    killAndRepair(rig);

    rig.assertEqualsSelect();
    rig.assertResyncedOnlyFor("crash", "gap", "unlogged_delete");
    rig.report("repair", "after the first kill", unlogged, "recovered files", open.size());
  }

  private static void killAndRepair(ResyncRig rig) {
    rig.writer.stop();
    rig.plant.node.process().kill();
    long killedAt = System.currentTimeMillis();
    rig.plant.restart();
    rig.writer.flushes(true);
    rig.writer.start();
    rig.readUntil(
        "a repair of each region",
        () ->
            rig.mirror.notifications("COMPLETED", "repair").stream()
                    .filter(each -> each.required("sent_at").asLong() > killedAt)
                    .filter(each -> Mirror.texts(List.of(each), "causes").contains("crash"))
                    .map(each -> each.required("region").asText())
                    .distinct()
                    .count()
                == Plant.REGIONS);
    rig.catchUp();

    // The log lags here, so its records need not come between the chunks.
    LongSummaryStatistics sentAt =
        rig.mirror.resentRows("repair").stream()
            .mapToLong(Delivery::sentAt)
            .filter(time -> time > killedAt)
            .summaryStatistics();
    assertThat(rig.writer.timesAppendedAfter(sentAt.getMin()))
        .as("rounds during the repair")
        .hasSizeGreaterThan(rig.writer.timesAppendedAfter(sentAt.getMax()).size());
  }

  private static boolean isSealed(Path tsFile) {
    return Files.exists(Path.of(tsFile + ".resource"));
  }
}
