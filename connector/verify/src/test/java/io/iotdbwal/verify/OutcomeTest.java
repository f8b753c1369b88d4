package io.iotdbwal.verify;

import static io.iotdbwal.verify.Outcome.CHANGED;
import static io.iotdbwal.verify.Outcome.EQUAL;
import static io.iotdbwal.verify.Outcome.EXPIRED;
import static io.iotdbwal.verify.Outcome.EXTRA;
import static io.iotdbwal.verify.Outcome.MISSING;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.verify.Outcome.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each reason for which a cell is different, unchecked or left out. One cell is always equal. */
class OutcomeTest {
  private World world;

  @BeforeEach
  void create(@TempDir Path dir) {
    world = new World(dir);
    world.insert(0, World.START, 0);
  }

  @Test
  void anIdleSystemThatIsEqualNeedsOneScanAndNoHeartbeat() throws Exception {
    world.pause(100);
    world.connectorRuns = false;

    assertThat(verify(Kind.EQUAL, Map.of(EQUAL, 1L)).scans()).isOne();
  }

  @Test
  void aDeleteCoversOnlyEarlierInsertsOfItsOwnRegion() throws Exception {
    world.insert(0, 1, 1);
    world.insert(1, 1, 1);
    world.publishDelete(0, "root.db.**", 0, 5);
    world.insert(0, 2, 1);

    Report report = verify(Kind.DIFFERENT, Map.of(EQUAL, 3L, MISSING, 1L));
    assertThat(report.examples().get(0).device().path()).isEqualTo("root.db.d0");
  }

  @Test
  void aLostDeleteIsFoundWhenItsInsertArrivesDuringTheRun() throws Exception {
    world.pause(5000);
    world.lagMillis = 200;
    world.insert(1, 1, 1);
    world.lose(() -> world.delete(1, 1, 1));

    verify(Kind.DIFFERENT, Map.of(EQUAL, 1L, EXTRA, 1L));
  }

  @Test
  void aResyncThatHasSentOnlyItsClearIsNoDifference() throws Exception {
    world.lose(() -> world.insert(1, 1, 1));
    int[] scans = {0};
    world.afterScan =
        () -> {
          world.snapshot = "request";
          if (++scans[0] == 2) {
            world.publishDelete(0, "root.db.**", 0, Long.MAX_VALUE - 1);
          } else if (scans[0] == 3) {
            world.publish(0, World.START, 0);
          }
        };

    verify(Kind.DIFFERENT, Map.of(EQUAL, 1L, MISSING, 1L));
  }

  @Test
  void aStoppedConnectorProvesNoDifference() throws Exception {
    world.pause(100);
    world.connectorRuns = false;
    world.insert(1, 1, 1);

    Report report = verify(Kind.UNCHECKED, Map.of(EQUAL, 1L, Outcome.UNSETTLED, 1L));
    assertThat(report.problems()).singleElement().asString().contains("\"root.db-1\" on node 1");
    assertThat(report.repairs()).isEmpty();
  }

  @Test
  void aScanThatBreaksOffIsNeverEqualAndMakesNothingExtra() throws Exception {
    world.insert(1, 1, 1);
    world.failingFromScan = 1;

    Report report = verify(Kind.UNCHECKED, Map.of(EQUAL, 1L, Outcome.NOT_READ, 1L));
    assertThat(report.problems()).anyMatch(problem -> problem.contains("Connection reset"));
  }

  @Test
  void norIsItWhenKafkaHasNothingOfWhatWasNotRead() throws Exception {
    world.lose(() -> world.insert(1, 1, 1));
    world.failingFromScan = 1;

    verify(Kind.UNCHECKED, Map.of(EQUAL, 1L));
  }

  @Test
  void oneScanProvesNoDifference() throws Exception {
    world.lose(() -> world.insert(1, 1, 1));
    world.failingFromScan = 2;

    verify(Kind.UNCHECKED, Map.of(EQUAL, 1L, Outcome.UNSETTLED, 1L));
  }

  @Test
  void aValueThatOnlyAScanMisreadsIsEqual() throws Exception {
    world.insert(1, 1, 1);
    world.misread.put(new World.Key(1, 1), 2L);

    verify(Kind.EQUAL, Map.of(EQUAL, 2L));
  }

  @Test
  void repairsCoverTheDifferencesThatWereTooManyToConfirm() throws Exception {
    int rows = Rounds.MAX_CONFIRMATIONS + 500;
    IntStream.range(0, rows).forEach(time -> world.insert(1, 3L * time, 1));
    world.lose(() -> IntStream.range(0, rows).forEach(time -> world.insert(1, 3L * time, 2)));

    Report report =
        verify(Kind.DIFFERENT, Map.of(EQUAL, 1L, CHANGED, rows - 500L, Outcome.UNCONFIRMED, 500L));
    List<TimeRange> ranges = Report.cover(report.repairs());
    assertThat(ranges).hasSizeLessThanOrEqualTo(Ranges.MAX);
    assertThat(IntStream.range(0, rows))
        .allMatch(time -> ranges.stream().anyMatch(range -> range.contains(3L * time)));
    assertThat(report.examples()).hasSize(Report.MAX_EXAMPLES);
  }

  @Test
  void aTrimmedTopicLacksRowsRightlyUnlessClearedEverywhereOrVouchedFor() throws Exception {
    world.trimmed = true;
    world.retainedFrom = 100L;
    world.publishDelete(0, "root.db.**", 10, 20);
    world.publishDelete(1, "root.db.**", 20, 20);
    world.lose(() -> List.of(1, 10, 20, 100).forEach(time -> world.insert(1, time, 1)));
    world.publish(1, 2, 1);

    Report report =
        verify(Kind.DIFFERENT, Map.of(EQUAL, 1L, Outcome.NOT_RETAINED, 2L, MISSING, 2L, EXTRA, 1L));
    assertThat(report.examples()).map(Report.Difference::time).containsExactly(2L, 20L, 100L);
  }

  @Test
  void underDeviceKeysATrimmedTopicMayHaveLostADelete() throws Exception {
    world.trimmed = true;
    world.keysByDevice = true;
    world.publish(1, 2, 1);

    verify(Kind.UNCHECKED, Map.of(EQUAL, 1L, Outcome.DELETE_NOT_RETAINED, 1L));
  }

  @Test
  void aTtlLeavesOutOnlyItsOwnDevicesAndTimes() throws Exception {
    world.ttls.add(new TreeTtl("root.db.d1", 3_600_000L));
    world.publish(1, 1, 1);
    world.publish(1, World.START, 1);
    world.publish(2, 1, 1);

    verify(Kind.DIFFERENT, Map.of(EQUAL, 1L, EXPIRED, 1L, EXTRA, 2L));
  }

  @Test
  void aTtlThatWasLiftedExplainsOnlyExtraCells() throws Exception {
    world.expiredBefore = 1000L;
    world.publish(1, 1, 1);
    world.lose(() -> world.insert(1, 2, 1));

    verify(Kind.DIFFERENT, Map.of(EQUAL, 1L, EXPIRED, 1L, MISSING, 1L));
  }

  @Test
  void skippedDeletesLeaveExtraCellsOut() throws Exception {
    world.skipsDeletes = true;
    world.publish(1, 1, 1);

    verify(Kind.EQUAL, Map.of(EQUAL, 1L, Outcome.SKIPPED_DELETE, 1L));
  }

  @Test
  void twoNodesThatDisagreeAreUncheckedUnlessBothAreWrong() throws Exception {
    world.publish(1, 1, 1);
    world.publish(1, 2, 1);
    world.node = 2;
    world.insert(1, 1, 2);
    world.publish(1, 2, 2);
    world.lose(() -> world.insert(1, 2, 3));

    Report report =
        verify(Kind.DIFFERENT, Map.of(EQUAL, 1L, Outcome.SEVERAL_ORIGINS, 1L, CHANGED, 1L));
    assertThat(report.repairs()).map(each -> each.origin().node()).containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void aReplicaThatMayLagProvesNoDifference() throws Exception {
    world.weakReads = true;
    verify(Kind.EQUAL, Map.of(EQUAL, 1L));

    world.publish(0, World.START, 0);
    world.publish(1, 1, 1);

    assertThat(verify(Kind.UNCHECKED, Map.of(EQUAL, 1L, Outcome.STALE_REPLICA, 1L)).problems())
        .containsExactly("IoTDB has read_consistency_level=weak");
  }

  @Test
  void aNodeThatIsDownProvesNeitherEqualityNorADifference() throws Exception {
    world.nodesDown = List.of("DataNode 2");
    assertThat(verify(Kind.UNCHECKED, Map.of(EQUAL, 1L)).problems())
        .singleElement()
        .asString()
        .endsWith("DataNode 2");

    world.publish(0, World.START, 0);
    world.publish(1, 1, 1);

    verify(Kind.UNCHECKED, Map.of(EQUAL, 1L, Outcome.STALE_REPLICA, 1L));
  }

  @Test
  void aLossThatGoesOnIsNamedBesideALateLog() throws Exception {
    long[] next = {1000};
    world.eachTick = () -> world.lose(() -> world.insert(2, next[0]++, 0));

    Report report = world.verify();

    assertThat(report.verdict()).isEqualTo(Kind.UNCHECKED);
    assertThat(report.problems()).singleElement().asString().contains("fsync_delay", "being lost");
  }

  @Test
  void aChangedCellStaysConfirmedWhileOthersNeedFurtherScans() throws Exception {
    world.insert(1, 1, 1);
    world.lose(() -> world.insert(1, 1, 2));
    world.pause(1000);
    int[] scans = {0};
    world.afterScan =
        () -> {
          world.snapshot = "request";
          if (++scans[0] < Rounds.MAX_SCANS) {
            world.publish(2, 5, scans[0]);
          }
        };

    verify(Kind.DIFFERENT, Map.of(EQUAL, 1L, CHANGED, 1L, Outcome.UNSETTLED, 1L));
  }

  @Test
  void overlappingDeletesEachCoverTheirOwnTimesAndEarlierInserts() throws Exception {
    Random random = new Random(4);
    for (int i = 0; i < 2000; i++) {
      int time = random.nextInt(300);
      world.insert(random.nextInt(4), time, i);
      if (random.nextInt(8) == 0) {
        world.delete(
            random.nextInt(-1, 4),
            random.nextInt(20) == 0 ? Long.MIN_VALUE : time,
            time + random.nextInt(9));
      }
    }

    verify(Kind.EQUAL, Map.of(EQUAL, (long) world.held.size()));
  }

  @Test
  void aRecordsTextIsEscapedInTheReport() throws Exception {
    world.publishRaw(
        """
        {"op":"\\u001b[2J\\nEqual","database":"root.db","source":{"cluster":"c","node":1,
         "region":"root.db-0","epoch":0,"file":0,"entry":0,"row":0}}""");

    assertThat(world.verify().problems())
        .singleElement()
        .asString()
        .contains("\\u001b[2J")
        .doesNotContain("\n");
  }

  @Test
  void aRecordThatIsNotUnderstoodLeavesItsTopicUnchecked() throws Exception {
    world.publishRaw("\0\0\0\0\1Avro");
    world.lose(() -> world.insert(1, 1, 1));

    assertThat(verify(Kind.UNCHECKED, Map.of(EQUAL, 1L, Outcome.TOPIC_NOT_READ, 1L)).problems())
        .singleElement()
        .asString()
        .contains(World.TOPIC, "offset 0", "JSON");
  }

  private Report verify(Kind verdict, Map<Outcome, Long> cells) throws Exception {
    return world.verifyExpecting(verdict, cells);
  }
}
