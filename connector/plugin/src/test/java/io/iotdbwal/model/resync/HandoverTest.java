package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.testing.FaultyDisk.Call;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A region passes to this node, or from it. */
class HandoverTest extends OwnerScenario {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theNewOwnerReportsOneGapAndSendsTheWholeRegion(boolean table) {
    standbyWithRows(table);

    becomes(OWNER);
    write(0, 7, 8);
    settle();
    rig.stop();
    start();
    settle();

    assertRepairedHandovers(1);
    assertThat(rig.task.gaps()).hasSize(1);
    assertThat(rig.task.gaps().get(0).at("/files/0/error").asText())
        .contains("DataNode 2 owned it before");
    assertThat(rig.task.times()).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
    assertThat(notified())
        .containsExactly("STARTED repair [handover]", "COMPLETED repair [handover]");
    assertThat(List.of(rig.task.gaps().get(0), last("COMPLETED")))
        .allMatch(event -> terms().contains(event.get("term").asLong()));
    assertThat(rig.gauge("FileGap")).isOne();
    assertThat(ownership("Handovers")).isOne();
  }

  @Test
  void theClearNamesATableThatWasDroppedBeforeTheHandover() {
    cluster(true, STANDBY);
    feed.table("old", null, Formats.TAG);
    start();
    settle();
    rig.stop();
    feed.dropTable("old");
    start();

    becomes(OWNER);

    assertThat(rig.clears()).contains(TableDelete.ofAllRows("old", TimeRange.ALL));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Adding", "Unknown", "Removing"})
  void onlyAWholeRunningReplicaTakesOver(String status) {
    standbyWithRows(false);

    becomes(Map.of(1, status));

    assertSentNothingOfTheRegion();
  }

  @Test
  void aRegionThatMigratesInIsKnownToHaveHadAnOwner() {
    cluster(false, Map.of(2, "Running"));
    db.wal.remove();
    start();
    settle();
    assertThat(ownership("OwnerNode")).isEqualTo(2);
    rig.stop();

    db.wal.recreate();
    flushed(0, 1, 3);
    feed.replicas = OWNER;
    start();
    settle();

    assertRepairedHandovers(1);
  }

  @ParameterizedTest
  @EnumSource(TaskRig.Delivery.class)
  void aWorkerThatIsKilledAtAnyRecordReportsTheSameGapAndRepairsIt(TaskRig.Delivery delivery) {
    for (int stored = 0; stored < 10; stored++) {
      standbyWithRows(false);
      rig.task.deliver(delivery);
      feed.replicas = OWNER;
      feed.read();
      int before = rig.task.sent().size();
      while (rig.task.sent().size() < before + stored + 1) {
        rig.poll();
      }
      rig.task.commitFirst(before + stored);
      rig.kill();
      flushed(1, 1, 2);
      start();
      settle();

      assertRepairedHandovers(1);
      assertThat(rig.gauge("FileGap")).isOne();
      assertThat(ownership("Handovers")).isOne();
      rig.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"owners", "resync"})
  void aTakeoverWaitsUntilItCanBeStored(String folder) {
    standbyWithRows(false);
    Call.WRITES.forEach(
        call ->
            rig.task.disk.fail(
                call,
                path -> path.startsWith(ResyncRig.SLOT.resolve(folder)),
                new IOException("full")));

    becomes(OWNER);
    assertSentNothingOfTheRegion();
    assertThat(ownership("Owned")).isZero();

    rig.heal();
    settle();
    assertRepairedHandovers(1);
  }

  @Test
  void withoutRepairsTheGapStaysOpenUntilARequest() throws IOException {
    cluster(false, STANDBY).set("snapshot.mode", "no_data");
    start();
    flushed(0, 1, 3);
    settle();

    becomes(OWNER);
    assertThat(rig.task.records()).isEmpty();
    assertThat(notified()).containsExactly("SKIPPED repair [handover]");

    rig.request(TimeRange.ALL, false);
    settle();
    assertRepairedHandovers(1);
  }

  @Test
  void theOldOwnerStopsAndCanTakeOverAgain() {
    ownerWithRows();
    int sent = rig.task.sent().size();

    becomes(STANDBY);
    db.delete(db.deleteOf(0, null, 1, 2));
    flushed(0, 4, 5);
    settle();
    assertThat(rig.task.sent()).hasSize(sent);
    assertThat(slotFiles()).isZero();
    assertThat(inSlot("resync")).doesNotContain(db.region());
    assertThat(List.of("Owned", "Handovers")).extracting(this::ownership).containsExactly(0L, 1L);

    becomes(OWNER);
    assertRepairedHandovers(1);
    assertThat(terms()).hasSize(2).isSorted();
    assertThat(rig.task.records()).extracting(HandoverTest::epoch).isSorted();
    assertThat(ownership("Handovers")).isEqualTo(2);
  }

  @Test
  void anOldOwnerThatComesBackWithAFullSlotSendsNoneOfIt() {
    ownerWithRows();
    feed.reachable = false;
    rig.stop();
    start();
    flushed(0, 4, 5);
    db.remove();
    feed.replicas = Map.of(2, "Running");
    int records = rig.task.records().size();
    settle();
    assertThat(slotFiles()).isPositive();

    feed.reachable = true;
    settle();
    settle();
    rig.stop();
    start();
    settle();

    assertThat(rig.task.records()).hasSize(records);
    assertThat(rig.task.gaps()).isEmpty();
    assertThat(notified()).allMatch(news -> news.contains("initial"));
    assertThat(inSlot("regions")).isEmpty();
    assertThat(inSlot("resync")).doesNotContain(db.region());
  }

  @Test
  void aSuccessorThatIsDownMayHaveTakenOverAlready() {
    ownerWithRows();
    becomes(Map.of(1, "Running", 2, "Adding"));
    long successorsTerm = rig.task.time.wallMillis();

    becomes(Map.of(1, "Running", 2, "Unknown"));
    write(0, 4, 5);
    settle();
    assertThat(rig.task.times()).containsExactly(1L, 2L, 3L);
    assertThat(ownership("OwnerRunning")).isZero();

    becomes(OWNER);
    assertRepairedHandovers(1);
    assertThat(terms()).last().matches(term -> term > successorsTerm);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stopped", "paused", "disconnected"})
  void aReplicaThatLeftAndCameBackUnseenIsAHandover(String task) {
    ownerWithRows();
    db.flush();
    settle();
    feed.reachable = false;
    if (task.equals("stopped")) {
      rig.stop();
    }
    db.wal.remove();
    db.stored.get(0).deletions.add(db.deleteOf(0, null, 1, 1));
    db.stored.get(0).writeDeletions();
    rig.task.time.advance(OUTAGE_MILLIS);
    db.wal.recreate();
    if (task.equals("stopped")) {
      start();
    } else if (task.equals("disconnected")) {
      rig.run(OUTAGE_MILLIS);
    }

    feed.reachable = true;
    settle();

    assertRepairedHandovers(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void soIsAChangeOfReplicasWhileTheOwnerPublishedUnconfirmed(boolean restart) {
    ownerWithRows();
    feed.reachable = false;
    rig.run(OUTAGE_MILLIS);
    if (restart) {
      rig.stop();
      start();
    }

    feed.reachable = true;
    becomes(Map.of(1, "Running", 3, "Adding"));

    assertRepairedHandovers(1);
  }

  @Test
  void soIsTheSwitchFromSkip() {
    cluster(false, OWNER).set("replicated.inserts", "skip").set("snapshot.mode", "no_data");
    start();
    flushed(0, 1, 3);
    settle();
    rig.stop().set("replicated.inserts", "owner").set("snapshot.mode", "when_needed");
    db.delete(db.deleteOf(0, null, 1, 1));
    start();
    settle();

    assertRepairedHandovers(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOffsetResetDoesNotReportAnOldHandoverAgain(boolean ofTheNodeToo) {
    standbyWithRows(false);
    becomes(OWNER);
    rig.stop();
    write(0, 7, 7);
    rig.task.sent().stream()
        .filter(record -> ofTheNodeToo || !record.sourcePartition().containsValue("node"))
        .forEach(record -> rig.task.offsets.put(record.sourcePartition(), null));
    start();
    settle();

    assertThat(rig.task.gaps())
        .filteredOn(gap -> gap.at("/files/0/cause").asText().equals("handover"))
        .hasSize(1);
    assertThat(notified()).contains("COMPLETED initial [history]");
    assertExactCopy();
  }

  @Test
  void aTaskThatFailsAtTheGapRepairsItAfterItsRestart() {
    cluster(false, STANDBY).set("gap.policy", "fail");
    start();
    flushed(0, 1, 3);
    settle();

    assertThatThrownBy(() -> becomes(OWNER)).hasMessageContaining("handover");
    rig.stop();
    start();
    settle();

    assertRepairedHandovers(1);
  }

  private void standbyWithRows(boolean table) {
    cluster(table, STANDBY);
    start();
    flushed(0, 1, 3);
    write(2, 4, 6);
    settle();
  }

  private void ownerWithRows() {
    cluster(false, OWNER);
    start();
    settle();
    write(0, 1, 3);
    settle();
  }

  private static long epoch(JsonNode record) {
    return record.at("/source/epoch").asLong();
  }
}
