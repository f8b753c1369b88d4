package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.e2e.Replica.Cell;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** IoTDB deletes its log while the connector is stopped, and the gap repairs itself. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class RepairIT {
  private static final String PARTLY_REPAIRED = "iotdb_wal_partly_repaired_gaps";

  @Test
  void clearingAlways(Scenario s) {
    ResyncRig rig = new ResyncRig(s, "snapshot.clear.mode", "always");
    rig.startWithoutHistory(400);
    Difference lost = loseInsertsAndDeletes(rig);

    rig.resume();
    rig.awaitGapsIn("repaired_gaps", "repair");
    rig.assertEqualsSelect();

    rig.assertOverlappedWrites("repair");
    rig.assertResyncedOnlyFor("gap");
    assertThat(rig.pipeline.gauge(PARTLY_REPAIRED)).isZero();
    assertThat(rig.pipeline.gapCounts().files()).isPositive();
    rig.report("repair", "before the repair", lost);
  }

  @Test
  void safeModeRepairsPartlyUntilAClearIsRequested(Scenario s) {
    ResyncRig rig = new ResyncRig(s);
    rig.startWithoutHistory(400);
    Difference lost = loseInsertsAndDeletes(rig);

    rig.resume();
    rig.awaitGapsIn("partly_repaired_gaps", "repair");
    rig.writer.stop();
    rig.readUntil("the lost inserts", () -> rig.isIdle() && rig.difference().missing().isEmpty());
    Difference left = rig.difference();
    assertThat(left.extra()).as("deletes that no deletion file proves").isNotEmpty();
    assertThat(Mirror.texts(rig.mirror.notifications, "repaired_gaps")).isEmpty();
    assertThat(rig.pipeline.gauge(PARTLY_REPAIRED)).isEqualTo(rig.gapIds().size());

    rig.writer.start();
    rig.request("--clear");
    rig.awaitGapsIn("repaired_gaps", "request");
    rig.assertEqualsSelect();

    rig.assertOverlappedWrites("repair");
    rig.assertOverlappedWrites("request");
    rig.assertResyncedOnlyFor("gap", "request");
    assertThat(rig.pipeline.gauge(PARTLY_REPAIRED)).isZero();
    rig.report("repair", "before the repair", lost, "after it", left);
  }

  /** Partition 0 expires during the gap, and partition 1 during the repair. */
  @Test
  void safeModeKeepsWhatATtlExpires(Scenario s) {
    ResyncRig rig = new ResyncRig(s, s.ownNode("ttl_check_interval", "500"), s.worker);
    rig.startWithoutHistory(600);
    rig.catchUp();
    Map<Cell, String> archive = rig.mirror.copy.cells();
    archive.keySet().removeIf(cell -> cell.time() >= Plant.time(2, 0));

    rig.pipeline.rest().stop(s.name);
    rig.writer.fill(5);
    rig.writer.keepTo(List.of(2), 0);
    rig.loseRounds(40);
    rig.plant.expireBefore(1);
    await("partition 0 to lose its files").until(() -> rig.plant.files(0).isEmpty());
    rig.resume();
    rig.readUntil("the repair to begin", () -> !rig.mirror.resentRows("repair").isEmpty());
    assertThat(rig.plant.files(1)).isNotEmpty();
    rig.plant.expireBefore(2);
    await("partition 1 to lose its files").until(() -> rig.plant.files(1).isEmpty());
    long expiredAt = System.currentTimeMillis();
    rig.awaitGapsIn("partly_repaired_gaps", "repair");
    rig.writer.stop();
    rig.readUntil("the lost inserts", () -> rig.isIdle() && rig.difference().missing().isEmpty());

    List<JsonNode> completed = rig.mirror.notifications("COMPLETED", "repair");
    assertThat(completed)
        .anyMatch(each -> each.required("sent_at").asLong() > expiredAt, "outlasted the files")
        .allMatch(each -> each.path("from").asLong() < Plant.time(1, 0), "covered partition 0");
    assertThat(rig.plant.select().keySet()).noneMatch(archive::containsKey);
    assertThat(new Difference(rig.mirror.copy.cells(), archive).missing()).isEmpty();
    rig.assertOverlappedWrites("repair");

    // A clear is what would have wiped them.
    rig.request("--clear");
    rig.awaitCompleted("request", Plant.REGIONS);
    rig.assertEqualsSelect();
    rig.report("repair", "expired cells kept", archive.size());
  }

  /** IoTDB compacts only the files that are overwritten. A repair resends any that it rewrites. */
  @Test
  void aShortGapResendsLittleOfItsPartition(Scenario s) {
    int minute = (int) (Duration.ofMinutes(1).toMillis() / Plant.STEP);
    ResyncRig rig =
        new ResyncRig(
            s,
            s.ownNode("enable_seq_space_compaction", "false"),
            s.worker,
            "snapshot.clear.mode",
            "always");
    rig.writer.keepTo(List.of(0), 100 * minute);
    rig.pipeline.start();
    rig.writer.fill(100 * minute);
    rig.plant.flush();
    rig.writer.fill(5);
    rig.writer.start();
    rig.writer.awaitRounds(16);
    rig.awaitCompleteInventories();

    rig.loseRounds(minute);
    assertThat(rig.difference().missing()).as("lost inserts").isNotEmpty();
    rig.resume();
    rig.awaitGapsIn("repaired_gaps", "repair");
    rig.assertEqualsSelect();

    int older = 100 * minute * rig.plant.devices.size();
    assertThat(rig.mirror.resentRows("repair").size()).isBetween(1, older / 10 - 1);
    rig.assertOverlappedWrites("repair");
    rig.report("repair", "older rows", older);
  }

  private static Difference loseInsertsAndDeletes(ResyncRig rig) {
    rig.catchUp();
    rig.loseRounds(80);
    Difference lost = rig.difference();
    assertThat(lost.missing()).as("lost inserts").isNotEmpty();
    assertThat(lost.extra()).as("lost deletes").isNotEmpty();
    return lost;
  }
}
