package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The short test of resyncs. The long ones are in the {@code faults} profile. */
@ExtendWith(EndToEnd.class)
class ResyncIT {
  @Test
  void existingDataArrivesAndAGapRepairsItself(Scenario s) {
    ResyncRig rig = new ResyncRig(s, "snapshot.clear.mode", "always");
    rig.writeHistory(200);
    rig.writer.start();
    rig.pipeline.start();
    rig.awaitCompleted("initial", Plant.REGIONS);
    rig.catchUp();
    rig.assertOverlappedWrites("initial");
    assertThat(rig.differenceOfLogAlone().missing()).isNotEmpty();

    rig.loseRounds(40);
    assertThat(rig.difference().missing()).as("lost inserts").isNotEmpty();
    assertThat(rig.difference().extra()).as("lost deletes").isNotEmpty();
    rig.resume();
    rig.awaitGapsIn("repaired_gaps", "repair");
    rig.assertEqualsSelect();
    rig.assertOverlappedWrites("repair");
    rig.assertResyncedOnlyFor("history", "gap");
    rig.report("repair", "rows in the snapshot", rig.mirror.resentRows("initial").size());
  }
}
