package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The {@code resync} command, for a connector that resyncs nothing by itself. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class RequestIT {
  @Test
  void aRangeWhileTheWorkerRunsAndTheRestWhileItIsDown(Scenario s) {
    ResyncRig rig = new ResyncRig(s, "snapshot.mode", "no_data");
    rig.writeHistory(400);
    s.pin(rig.pipeline);
    rig.pipeline.start();
    rig.writer.start();
    rig.readUntil(
        "each region to report its history",
        () -> rig.mirror.notifications("SKIPPED", "initial").size() == Plant.REGIONS);
    long from = Plant.time(1, 0);
    long to = Plant.time(2, 0) - 1;
    assertThat(rig.difference().missing()).anyMatch(cell -> cell.time() == from + Plant.STEP);

    rig.request("--from", String.valueOf(from), "--to", String.valueOf(to));
    rig.awaitCompleted("request", Plant.REGIONS);
    rig.writer.stop();
    rig.readUntil(
        "the range to equal SELECT",
        () -> rig.difference().missing().stream().allMatch(c -> c.time() < from || c.time() > to));
    assertThat(rig.difference().missing()).isNotEmpty();
    List<Delivery> inRange = rig.mirror.resentRows("request");
    assertThat(inRange).allMatch(each -> each.row().time() >= from && each.row().time() <= to);

    rig.writer.start();
    s.worker.process().stop();
    rig.request("--clear");
    s.worker.start().awaitReady();
    rig.readUntil(
        "the second request",
        () ->
            Mirror.texts(rig.mirror.notifications("COMPLETED", "request"), "id").size()
                == 2 * Plant.REGIONS);
    rig.assertEqualsSelect();

    rig.assertOverlappedWrites("request");
    rig.assertResyncedOnlyFor("history", "request");
    assertThat(rig.pipeline.gauge("iotdb_wal_unlogged_changes")).isZero();
    rig.report("request", "rows of the first request", inRange.size());
  }
}
