package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A server that logs all it does gives no cause for a resync or a report. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class QuietServerIT {
  @Test
  void noResyncAfterTheSnapshot(Scenario s) {
    ResyncRig rig = new ResyncRig(s);
    rig.writeHistory(100);
    s.pin(rig.pipeline);
    rig.pipeline.start();
    rig.awaitCompleted("initial", Plant.REGIONS);
    work(rig);
    restartBoth(s, rig);
    rig.assertResyncedOnlyFor("history", "request");
    assertThat(Mirror.texts(rig.mirror.notifications("COMPLETED", "initial"), "id"))
        .hasSize(Plant.REGIONS);
    rig.report("repair");
  }

  @Test
  void noReportUnderNoData(Scenario s) {
    ResyncRig rig = new ResyncRig(s, "snapshot.mode", "no_data");
    s.pin(rig.pipeline);
    rig.pipeline.start();
    rig.writer.fill(100);
    work(rig);
    restartBoth(s, rig);
    rig.assertResyncedOnlyFor("request");
    rig.report("repair");
  }

  private static void restartBoth(Scenario s, ResyncRig rig) {
    rig.writer.stop();
    s.node.process().stop();
    rig.plant.restart();
    work(rig);
    s.worker.process().stop();
    s.worker.start().awaitReady();
    rig.writer.stop();
    work(rig);

    // Its completion shows that each region has compared its files with the inventory once more.
    rig.request("--to", "-1");
    rig.awaitCompleted("request", Plant.REGIONS);
    rig.assertEqualsSelect();
    assertThat(rig.mirror.gaps).isEmpty();
    assertThat(rig.pipeline.gauge("iotdb_wal_unlogged_changes")).isZero();
  }

  private static void work(ResyncRig rig) {
    rig.writer.start();
    rig.writer.awaitRounds(80);
    rig.awaitCompactions();
  }
}
