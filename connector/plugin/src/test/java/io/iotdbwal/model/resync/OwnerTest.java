package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an owner and a standby do while the region stays in the same hands. */
class OwnerTest extends OwnerScenario {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFirstOwnerSendsASnapshotAndTheLogUnderTheRegionsKey(boolean table) {
    cluster(table, OWNER);
    flushed(0, 1, 3);
    start();
    settle();
    write(0, 4, 5);
    settle();

    assertExactCopy();
    assertThat(rig.task.times()).containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(rig.clears()).as("a clear, in case there was an owner before").hasSize(1);
    assertThat(notified())
        .containsExactly("STARTED initial [history]", "COMPLETED initial [history]");
    assertThat(rig.task.gaps()).isEmpty();
    assertThat(rig.task.sent())
        .filteredOn(record -> !record.sourcePartition().containsValue("node"))
        .extracting(SourceRecord::key)
        .containsOnly("c/" + db.region());
    assertThat(terms()).containsExactly(lastHeartbeat().get("term").asLong()).doesNotContain(0L);
    assertThat(List.of("Owned", "OwnerNode", "OwnerRunning", "Handovers"))
        .extracting(this::ownership)
        .containsExactly(1L, 1L, 1L, 0L);
  }

  @ParameterizedTest
  @CsvSource({
    "point, /source/term, /source/node",
    "tablet, /source/term, /source/node",
    "flat, /__term, /__node"
  })
  void everyFormatNamesTheTermAndTheNode(String format, String term, String node) {
    cluster(false, OWNER).set("record.format", format).set("snapshot.mode", "no_data");
    write(0, 1, 1);
    start();
    settle();

    JsonNode record = rig.task.records().get(0);
    assertThat(record.at(term)).isEqualTo(lastHeartbeat().get("term"));
    assertThat(record.at(node).asInt()).isEqualTo(1);
  }

  @Test
  void aStandbySendsNothingAndKeepsNothingEvenWhileKafkaIsDown() throws IOException {
    cluster(false, STANDBY);
    start();
    settle();
    flushed(0, 1, 3);
    flushed(0, 4, 6);
    rig.request(TimeRange.ALL, false);
    rig.task.jobs.turn(ManualThreads.LIMIT);

    assertThat(slotFiles()).as("with no poll and no offset").isZero();
    settle();
    assertSentNothingOfTheRegion();
    assertThat(rig.task.warnings()).anyMatch(line -> line.contains("another node owns region"));
    assertThat(rig.task.attribute("region", "", "SecondsStalled")).isNull();
    assertThat(List.of("Owned", "OwnerNode")).extracting(this::ownership).containsExactly(0L, 2L);
  }

  @Test
  void aRegionWhoseOwnerIsUnknownWaitsInTheSlotAndShowsAsStalled() {
    cluster(false, OWNER).set("snapshot.mode", "no_data");
    feed.reachable = false;
    start();
    flushed(0, 1, 3);
    rig.run(OUTAGE_MILLIS);
    settle();

    assertSentNothingOfTheRegion();
    assertThat(slotFiles()).isPositive();
    assertThat(rig.gauge("SecondsStalled")).isGreaterThanOrEqualTo(OUTAGE_MILLIS / 1000);
    assertThat(rig.task.warnings()).anyMatch(line -> line.contains("until its owner is known"));

    feed.reachable = true;
    settle();
    assertThat(rig.task.times()).containsExactly(1L, 2L, 3L);
    assertThat(rig.task.gaps()).isEmpty();
    assertThat(rig.gauge("SecondsStalled")).isZero();
  }

  @Test
  void aUserWhoMayNotShowRegionsIsToldSoAndIotdbIsNotAskedForEver() {
    cluster(false, OWNER);
    feed.regions = null;
    start();
    rig.run(OUTAGE_MILLIS);
    int requests = feed.requests;
    rig.run(OUTAGE_MILLIS);

    assertThat(feed.requests).isPositive().isEqualTo(requests);
    assertThat(rig.task.warnings()).anyMatch(line -> line.contains("may not run SHOW REGIONS"));
    assertSentNothingOfTheRegion();
  }

  @Test
  void aRegionThatIotdbDoesNotListYetWaits() {
    cluster(false, STANDBY);
    feed.regions = Set.of();
    start();
    write(0, 1, 3);
    settle();
    feed.regions = Set.of(1);
    settle();

    assertSentNothingOfTheRegion();
    assertThat(rig.task.attribute("region", "", "SecondsStalled")).isNull();
  }

  @Test
  void aRunningOwnerNeedsNoConnectionButAStartingOneDoes() {
    cluster(false, OWNER);
    start();
    settle();
    feed.reachable = false;
    rig.run(OUTAGE_MILLIS);
    write(0, 1, 3);
    settle();
    assertThat(rig.task.times()).containsExactly(1L, 2L, 3L);

    rig.stop();
    write(0, 4, 4);
    start();
    settle();
    assertThat(rig.task.times()).containsExactly(1L, 2L, 3L);

    feed.reachable = true;
    settle();
    assertThat(rig.task.times()).containsExactly(1L, 2L, 3L, 4L);
    assertThat(rig.task.gaps()).isEmpty();
    assertThat(ownership("Handovers")).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theTermRisesAboveThatOfAnyOwnerWhoCameAndWentUnseen(boolean restart) {
    cluster(false, OWNER).set("snapshot.mode", "no_data");
    start();
    write(0, 1, 1);
    settle();
    rig.run(20_000);
    settle();
    write(0, 2, 2);
    settle();
    assertThat(terms()).hasSize(1);

    long othersTerm = rig.task.time.wallMillis() + 1000;
    if (restart) {
      rig.stop();
      rig.task.time.advance(OUTAGE_MILLIS);
      start();
    } else {
      rig.run(OUTAGE_MILLIS);
    }
    settle();
    write(0, 3, 3);
    settle();

    assertThat(terms()).hasSize(2).last().matches(term -> term > othersTerm);
    assertThat(rig.task.gaps()).isEmpty();
  }

  @Test
  void anOwnerWhoseNodeIsDownKeepsItsRegionButClaimsNoCompleteness() {
    cluster(false, OWNER).set("heartbeat.interval.ms", 1000);
    start();
    settle();
    becomes(Map.of(1, "Unknown"));
    long down = rig.task.time.wallMillis();
    write(0, 1, 3);
    settle();

    assertExactCopy();
    assertThat(lastHeartbeat().get("complete_at").asLong()).isLessThan(down);
    assertThat(ownership("OwnerRunning")).isZero();

    becomes(OWNER);
    assertThat(lastHeartbeat().get("complete_at").asLong()).isGreaterThan(down);
    assertThat(ownership("OwnerRunning")).isOne();
    assertThat(rig.task.gaps()).isEmpty();
  }

  @Test
  void aReplicaThatIsAddedAndRemovedAgainBeforeItIsWholeChangesNothing() {
    cluster(false, OWNER);
    start();
    settle();
    becomes(Map.of(1, "Running", 2, "Adding"));
    write(0, 1, 3);
    settle();
    assertExactCopy();
    becomes(OWNER);

    assertThat(rig.task.gaps()).isEmpty();
    assertThat(ownership("Handovers")).isZero();
  }

  @Test
  void anOwnerClaimsNoCompletenessWhileIotdbDoesNotAnswer() {
    cluster(false, OWNER).set("heartbeat.interval.ms", 1000);
    start();
    settle();
    feed.reachable = false;
    long down = rig.task.time.wallMillis();
    rig.run(3 * OUTAGE_MILLIS);

    assertThat(lastHeartbeat().get("complete_at").asLong()).isLessThan(down + OUTAGE_MILLIS);
  }

  @Test
  void anOwnerWhoseSnapshotFillsEveryBatchStillSendsHeartbeats() {
    cluster(false, OWNER).set("max.batch.size", 10).set("heartbeat.interval.ms", 5000);
    flushed(0, 1, 900);
    start();
    pollUntilResyncRecords(20);

    for (int second = 0; second < 30; second++) {
      rig.task.time.advance(1000);
      assertThat(rig.poll()).hasSize(10);
    }

    assertThat(lastHeartbeat().get("sent_at").asLong())
        .isGreaterThan(rig.task.time.wallMillis() - 7000);
  }

  @Test
  void theGaugesOfAPausedTaskFollowTheReadings() {
    cluster(false, OWNER);
    start();
    settle();
    becomes(Map.of(1, "Unknown"));

    feed.replicas = STANDBY;
    feed.read();

    assertThat(List.of("Owned", "OwnerNode", "OwnerRunning"))
        .extracting(this::ownership)
        .containsExactly(0L, 2L, 1L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRegionThatNoReadingShowedInTimeGetsASnapshot(boolean atFirstStart) {
    cluster(false, OWNER);
    feed.reachable = false;
    if (!atFirstStart) {
      db.wal.remove();
      start();
      rig.run(1000);
      rig.stop();
      db.wal.recreate();
    }
    flushed(0, 1, 3);
    db.wal.remove();
    db.wal.recreate(); // A migration brings files, and no log.
    start();
    settle();
    rig.stop();
    feed.reachable = true;
    start();
    settle();

    assertExactCopy();
    assertThat(rig.clears()).hasSize(1);
  }

  @Test
  void aFullDiskStopsNoOwner() {
    cluster(false, OWNER).set("snapshot.mode", "no_data");
    start();
    settle();
    rig.stop();
    rig.task.time.advance(OUTAGE_MILLIS);
    Call.WRITES.forEach(
        call ->
            rig.task.disk.fail(
                call,
                path -> path.startsWith(ResyncRig.SLOT.resolve("owners")),
                new IOException("full")));
    start();
    write(0, 1, 3);
    settle();

    assertExactCopy();
    assertThat(rig.task.warnings()).filteredOn(line -> line.contains("store the owner")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"owner, 1", "standby, 0", "unknown, 1"})
  void aDroppedRegionIsFinishedByItsOwnerOrElseByWhoeverHasIt(String role, int deletes) {
    cluster(false, role.equals("owner") ? OWNER : STANDBY).set("snapshot.mode", "no_data");
    feed.reachable = !role.equals("unknown");
    start();
    settle();

    write(0, 1, 3);
    db.remove();
    feed.regions = Set.of();
    feed.hasDatabase = false;
    feed.reachable = true;
    for (int round = 0; round < 3; round++) {
      settle();
    }

    assertThat(rig.task.times()).hasSize(3 * deletes);
    assertThat(rig.records("drop")).hasSize(deletes);
    assertThat(inSlot("regions")).isEmpty();
    assertThat(rig.task.attribute("ownership", "", "Owned")).isNull();

    rig.stop();
    start();
    settle();
    assertThat(rig.task.gaps()).isEmpty();
    assertThat(rig.records("drop")).hasSize(deletes);
    assertThat(inSlot("owners")).isEmpty();
  }

  @Test
  void aDatabaseThatAFilterAdmitsLaterIsNoHandover() {
    cluster(false, OWNER).set("database.exclude.list", db.name);
    start();
    flushed(0, 1, 3);
    settle();
    rig.stop().task.unset("database.exclude.list");
    start();
    settle();

    assertExactCopy();
    assertThat(rig.task.gaps()).isEmpty();
  }

  @Test
  void thereIsNoWayBackUnderTheSameName() {
    cluster(false, STANDBY);
    start();
    settle();
    rig.stop().set("replicated.inserts", "publish");

    assertThatThrownBy(this::start).hasMessageContaining("has run under replicated.inserts=owner");
  }
}
