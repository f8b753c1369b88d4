package io.iotdbwal.verify;

import static io.iotdbwal.verify.Outcome.CHANGED;
import static io.iotdbwal.verify.Outcome.EQUAL;
import static io.iotdbwal.verify.Outcome.EXTRA;
import static io.iotdbwal.verify.Outcome.MISSING;
import static io.iotdbwal.verify.Outcome.UNSETTLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.verify.Outcome.Kind;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Regions with owners. At the start, node 1 owns both in term 4. */
class HandoverTest {
  private World world;

  @BeforeEach
  void create(@TempDir Path dir) {
    world = new World(dir);
    world.handOver(1, 4);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOwnerOverwritesAndDeletesWhatAnyNodeSent(boolean deviceKeys) throws Exception {
    world.keysByDevice = deviceKeys;
    world.sendAs(1, null, () -> insertAt(1, 1, 2, 3));
    world.sendAs(3, null, () -> insertAt(1, 1, 2, 3));
    insertAt(4, 4, 5, 6);
    world.handOver(2, 5);
    world.delete(0, 3, 4);
    insertAt(5, 1, 5);

    verify(Kind.EQUAL, Map.of(EQUAL, 4L));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lateRecordsUndoNothing(boolean deviceKeys) throws Exception {
    world.keysByDevice = deviceKeys;
    world.handOver(2, 5);
    world.delete(0, 0, 9);
    insertAt(5, 1, 2);
    Runnable late =
        () -> {
          world.publish(0, 1, 4);
          world.publish(0, 3, 4);
          world.publishDelete(0, "root.db.**", 2, 2);
        };
    world.sendAs(1, 4, late);
    world.sendAs(2, null, late);

    verify(Kind.EQUAL, Map.of(EQUAL, 2L));
  }

  @Test
  void aLateInsertThatNothingCoversIsIgnoredUnderRegionKeys() throws Exception {
    sendALateInsert();

    verify(Kind.DIFFERENT, Map.of(EQUAL, 1L, MISSING, 1L));
  }

  @Test
  void andCountsUnderDeviceKeys() throws Exception {
    world.keysByDevice = true;
    sendALateInsert();

    verify(Kind.EQUAL, Map.of(EQUAL, 2L));
  }

  @Test
  void underRegionKeysTheOwnersOwnLowerTermCounts() throws Exception {
    insertAt(4, 1, 2);
    world.sendAs(1, 3, () -> insertAt(3, 1));
    world.sendAs(1, 3, () -> world.delete(0, 2, 2));

    verify(Kind.EQUAL, Map.of(EQUAL, 1L));
  }

  @Test
  void differencesAreProvenWithoutTheOldOwnerAndTheLocalReplica() throws Exception {
    world.localRegions = Set.of(new Origin("c", 3, "root.db-0"));
    insertAt(4, 1, 2);
    world.pause(6000);
    world.handOver(2, 5);
    world.publish(0, 1, 5);
    world.lose(() -> world.delete(0, 2, 2));

    Report report = verify(Kind.DIFFERENT, Map.of(CHANGED, 1L, EXTRA, 1L));
    assertThat(report.owners()).map(Report.Owner::node).containsExactly(2, 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSilentOwnerProvesNothingWhateverTheOldOneSays(boolean lost) throws Exception {
    insertAt(4, 1);
    world.losing = lost;
    insertAt(4, 2);
    world.owner = 2;

    Report report =
        verify(Kind.UNCHECKED, lost ? Map.of(EQUAL, 1L, UNSETTLED, 1L) : Map.of(EQUAL, 2L));
    assertThat(report.problems()).singleElement().asString().contains("\"root.db-0\" on node 2");
  }

  @Test
  void norDoesOneThatStoppedBeforeTheRun() throws Exception {
    insertAt(4, 1);
    world.pause(6000);
    world.connectorRuns = false;
    world.pause(1000);

    verify(Kind.UNCHECKED, Map.of(EQUAL, 1L));
  }

  @Test
  void norDoesOneThatStillRunsInAnotherMode() throws Exception {
    world.term = null;
    insertAt(4, 1);

    verify(Kind.UNCHECKED, Map.of(EQUAL, 1L));
  }

  @Test
  void aRegionWithoutAnOwnerIsUnchecked() throws Exception {
    insertAt(4, 1);
    world.ownerStatus = "Adding";

    assertThat(verify(Kind.UNCHECKED, Map.of(EQUAL, 1L)).problems())
        .singleElement()
        .asString()
        .contains("\"root.db-0\" (no owner)");
  }

  @Test
  void aHandoverBetweenTheScansVoidsTheOldOwnersProof() throws Exception {
    world.lose(() -> insertAt(4, 1));
    world.afterScan = () -> world.owner = 2;

    verify(Kind.UNCHECKED, Map.of(UNSETTLED, 1L));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRegionThatTheCatalogLacksWaitsForItsHighestTermAlone(boolean runs) throws Exception {
    world.listedRegions = 0;
    world.publish(0, 1, 4);
    world.pause(6000);
    world.handOver(2, 5);
    world.pause(6000);
    world.connectorRuns = runs;

    verify(runs ? Kind.DIFFERENT : Kind.UNCHECKED, Map.of(runs ? EXTRA : UNSETTLED, 1L));
  }

  @Test
  void anOldOwnersClearsVouchForATrimmedTopic() throws Exception {
    world.trimmed = true;
    world.delete(-1, 0, 9);
    world.handOver(2, 5);
    world.lose(() -> insertAt(5, 1, 10));

    verify(Kind.DIFFERENT, Map.of(MISSING, 1L, Outcome.NOT_RETAINED, 1L));
  }

  @Test
  void anOldOwnersLateDropOfATableLeavesTheNewOwnersDeletes() {
    Deletes deletes = new Deletes(TimeRange.ALL);
    Stamp newer = new Stamp(2, 0, 5, 0, 0, 0, 0, 0, 0, 0, true);
    deletes.add(tableDelete("\"from\":1,\"to\":1,"), newer);
    deletes.add(tableDelete(""), new Stamp(1, 0, 4, 0, 1, 0, 0, 9, 0, 0, false));

    assertThat(deletes.of(Device.ofTable("db", "t", Map.of()), List.of()).get(0).last("v", 1))
        .isEqualTo(newer);
  }

  @Test
  void aUserWhoMayNotListRegionsIsRefused() {
    world.regionsHidden = true;

    assertThatThrownBy(world::verify)
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("may not list the regions of \"root.db\"");
  }

  private static Delete tableDelete(String times) {
    String json =
        """
        {"op":"delete","database":"db","table":"t","delete":[{%s"match":[]}],
         "source":{"cluster":"c","node":1,"region":"db-1","epoch":0,"file":0,"entry":0,"row":0}}""";
    return (Delete)
        new ChangeParser().parse(json.formatted(times).getBytes(StandardCharsets.UTF_8));
  }

  private void sendALateInsert() {
    world.handOver(2, 5);
    insertAt(5, 1);
    world.sendAs(1, 4, () -> insertAt(4, 2));
  }

  private void insertAt(long value, long... times) {
    for (long time : times) {
      world.insert(0, time, value);
    }
  }

  private Report verify(Kind verdict, Map<Outcome, Long> cells) throws Exception {
    return world.verifyExpecting(verdict, cells);
  }
}
