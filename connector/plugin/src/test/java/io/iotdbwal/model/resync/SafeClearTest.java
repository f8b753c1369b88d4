package io.iotdbwal.model.resync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.connect.catalog.FakeIotdb;
import io.iotdbwal.resync.ExpiryBounds;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.ManualTime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code snapshot.clear.mode=safe} clears once a connection shows the TTLs. */
class SafeClearTest extends ResyncScenario {
  private static final long MINUTE = 60_000;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;
  private static final long NOW = ManualTime.START_WALL_MILLIS;
  private static final long OLD = NOW - 2 * DAY;
  private static final Path FILE = ResyncRig.SLOT.resolve("resync/expiry.json");

  private Feed feed;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void withNoTtlAGapIsFullyRepaired(boolean table) throws IOException {
    connect(table);
    flushed(0, 1, 9);
    rig.start().settle();

    lose(() -> deleteWithNoTrace(0, 3, 9));
    rig.settle();

    assertExactCopy();
    assertThat(rig.gapsIn("repaired_gaps")).hasSize(1).isEqualTo(rig.gapIds());
    assertThat(last("COMPLETED").get("clear").asText()).isEqualTo("whole_range");
    assertThat(rig.gauge("PartlyRepairedGaps")).isZero();
    assertThat(db.files.disk().stat(FILE)).isNull();
  }

  @Test
  void aRangeAboveTheBoundIsFullyRepaired() {
    connect(false).rule("root.sg.**", DAY);
    flushed(0, NOW + 1, NOW + 9);
    rig.start().settle();

    lose(() -> deleteWithNoTrace(0, NOW + 3, NOW + 9));
    rig.settle();

    assertThat(rig.clears()).containsExactly(new TreeDelete("root.sg.**", NOW + 1, NOW + 9));
    assertThat(rig.gapsIn("repaired_gaps")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRangeAcrossTheBoundIsClearedAboveItAndPartlyRepaired(boolean table) {
    connect(table).rule("root.**", DAY).table("t0", DAY, Formats.TAG);
    StoredFile old = flushed(0, OLD, OLD + 2);
    flushed(0, NOW, NOW + 2);
    rig.start().settle();

    lose(
        () -> {
          db.expire(old);
          deleteWithNoTrace(0, NOW, NOW + 1);
        });
    rig.settle();

    assertThat(timesOf(0)).containsExactly(OLD, OLD + 1, OLD + 2, NOW + 2);
    assertThat(rig.gapsIn("partly_repaired_gaps")).hasSize(1);
    assertThat(last("COMPLETED").get("clear").asText()).isEqualTo("proven_deletes");
    assertThat(last("COMPLETED").get("message").asText()).contains("TTL");
  }

  @Test
  void provenDeletesAreStillSentBelowTheBound() {
    connect(false).rule("root.**", DAY);
    flushed(0, OLD, OLD + 5);
    rig.start().settle();

    lose(() -> db.delete(db.deleteOf(0, null, OLD, OLD + 1)));
    rig.settle();

    assertThat(rig.clears()).containsExactly(new TreeDelete("root.sg.d0.*", OLD, OLD + 1));
  }

  @Test
  void aTtlThatWasLiftedStillCountsAfterARestart() throws IOException {
    connect(false).rule("root.sg.**", DAY).read();
    StoredFile old = flushed(0, OLD, OLD + 1);
    rig.start().settle();
    db.expire(old);
    rig.settle().kill();
    feed.rule("root.sg.**", null).read();

    rig.start().settle().request(TimeRange.ALL, false);
    rig.settle();

    assertThat(timesOf(0)).containsExactly(OLD, OLD + 1);
    assertThat(onlyClear().from()).isBetween(NOW - DAY, NOW - DAY + MINUTE);
    assertThat(ExpiryBounds.read(db.files.disk(), ResyncRig.SLOT).ofDevice("root.sg.d0").at(0))
        .isEqualTo(onlyClear().from() - 1);
  }

  @Test
  void aTtlThatComesAndGoesWhileKafkaHoldsTheTaskUpCounts() throws IOException {
    FakeIotdb iotdb = new FakeIotdb();
    table();
    rig.task.connectWith((settings, cluster) -> iotdb.open());
    flushed(0, OLD, OLD);
    rig.set("snapshot.mode", "no_data").start().settle();

    for (Long ttl : new Long[] {DAY, null}) {
      iotdb.table("t0", ttl);
      rig.task.time.advance(MINUTE);
      rig.task.jobs.turn(ManualThreads.CATALOG);
    }
    rig.settle();

    ExpiryBounds stored = ExpiryBounds.read(db.files.disk(), ResyncRig.SLOT);
    assertThat(stored.ofTable("plant", "t0").earlier()).isNotNull();
  }

  @Test
  void eachTableIsClearedFromItsOwnBound() throws IOException {
    connect(true).table("t0", DAY, Formats.TAG);
    write(0, OLD, OLD);
    flushed(2, OLD, OLD);
    TimeRange range = new TimeRange(OLD, OLD + 9);

    rig.start().settle().request(range, false);

    assertThat(rig.settle().clears()).containsExactly(TableDelete.ofAllRows("t1", range));
    assertThat(last("COMPLETED").get("clear").asText()).isEqualTo("proven_deletes");
  }

  @Test
  void theTtlOfATableThatIsLeftOutDoesNotCount() throws IOException {
    connect(true).table("t0", DAY, Formats.TAG);
    write(0, OLD, OLD);
    flushed(2, OLD, OLD);

    rig.set("table.exclude.list", "plant.t0").start().settle().request(TimeRange.ALL, false);
    rig.settle();

    assertThat(last("COMPLETED").get("clear").asText()).isEqualTo("whole_range");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRuleForOneDeviceSparesThatDeviceAlone(boolean filtered) throws IOException {
    connect(false).rule("root.sg.d0", DAY).rule("root.sg.d1.**", DAY).rule("root.sg2.**", HOUR);
    write(0, OLD, OLD);
    write(1, OLD, OLD);
    flushed(2, OLD, OLD);
    if (filtered) {
      rig.set("device.exclude.list", "root.sg.d2");
    }

    rig.start().settle().request(new TimeRange(OLD, OLD + 9), false);

    assertThat(rig.settle().clears())
        .extracting(clear -> ((TreeDelete) clear).path())
        .isEqualTo(filtered ? List.of("root.sg.d1.*") : List.of("root.sg.d1.*", "root.sg.d2.*"));
  }

  @ParameterizedTest
  @CsvSource({"ms, 1", "us, 1000", "ns, 1000000"})
  void theBoundIsInTheClustersUnitAndAnHourAboveWhatHasExpired(String unit, long perMilli)
      throws IOException {
    connect(false).rule("root.**", DAY);

    rig.set("timestamp.precision", unit).start().settle().request(TimeRange.ALL, false);
    rig.settle();

    long least = NOW - DAY + HOUR;
    assertThat(onlyClear().from()).isBetween(least * perMilli, (least + MINUTE) * perMilli);
  }

  @Test
  void inAnUnknownUnitOnlyTablesWithNoTtlAreCleared() throws IOException {
    connect(true).table("t0", DAY, Formats.TAG);
    write(0, NOW, NOW);
    flushed(2, NOW, NOW);

    rig.task.unset("timestamp.precision");
    rig.start().settle().request(TimeRange.ALL, false);

    assertThat(rig.settle().clears()).containsExactly(TableDelete.ofAllRows("t1", TimeRange.ALL));
  }

  @Test
  void aShortTtlLeavesHalfOfItToClear() throws IOException {
    connect(false).rule("root.**", 10 * MINUTE);

    rig.start().settle().request(TimeRange.ALL, false);
    rig.settle();

    assertThat(onlyClear().from()).isBetween(NOW - 5 * MINUTE, NOW - 4 * MINUTE);
  }

  @Test
  void aReadingFromBeforeTheJobDoesNotCountAndTheWaitEnds() {
    connect(false);
    flushed(0, 1, 9);
    rig.start().settle();

    lose(
        () -> {
          feed.read();
          feed.reachable = false;
          rig.task.time.advance(1);
          deleteWithNoTrace(0, 3, 9);
        });
    write(1, 20, 20);
    rig.run(5000);
    assertThat(timesOf(1)).as("live changes").containsExactly(20L);
    assertThat(rig.records("repair")).isEmpty();
    rig.run(15_000);

    assertThat(rig.clears()).isEmpty();
    assertThat(rig.gapsIn("partly_repaired_gaps")).hasSize(1);
  }

  @Test
  void aReadingThatComesDuringTheWaitCounts() {
    connect(false).reachable = false;
    flushed(0, 1, 9);
    rig.start().settle();

    lose(() -> deleteWithNoTrace(0, 3, 9));
    rig.run(8000);
    feed.reachable = true;
    rig.settle();

    assertExactCopy();
  }

  @Test
  void aLongJobSeesATtlThatIsSetMeanwhile() throws IOException {
    connect(false);
    flushed(0, OLD, OLD);
    flushed(0, NOW, NOW + 5);
    rig.set("max.batch.size", 1).start().settle().request(TimeRange.ALL, false);
    pollUntilResyncRecords(8);

    feed.rule("root.**", DAY);
    rig.task.time.advance(MINUTE);
    rig.settle();

    assertThat(rig.clears()).isNotEmpty().allMatch(clear -> clear.from() > OLD);
  }

  @Test
  void aRequestClosesAPartlyRepairedGap() throws IOException {
    connect(false).reachable = false;
    flushed(0, 1, 9);
    rig.start().settle();
    lose(() -> deleteWithNoTrace(0, 3, 9));
    rig.run(30_000);
    assertThat(rig.gauge("PartlyRepairedGaps")).isEqualTo(1);

    feed.reachable = true;
    rig.request(TimeRange.ALL, false);

    assertThat(rig.settle().gauge("PartlyRepairedGaps")).isZero();
    assertExactCopy();
  }

  @ParameterizedTest
  @CsvSource({",0", "1000,1"})
  void aReportedDeleteThatNeedsAClearIsClosedOnlyByOne(Long ttl, long left) throws IOException {
    connect(true).table("t0", ttl, Formats.TAG);
    db.logsEveryDelete = false;
    flushed(0, 1, 5);
    rig.set("snapshot.mode", "initial").start().settle();
    db.delete(db.deleteOf(0, null, 1, 5));
    rig.settle();
    flushed(0, 1, 2);

    rig.settle().request(TimeRange.ALL, false);

    assertThat(rig.settle().gauge("UnloggedChanges")).isEqualTo(left);
  }

  @Test
  void aRequestToClearIgnoresTheTtlAndAsksForNoReading() throws IOException {
    connect(false).rule("root.**", DAY).read();

    rig.start().settle().request(TimeRange.ALL, true);
    rig.settle();

    assertThat(onlyClear().from()).isEqualTo(Long.MIN_VALUE);
    assertThat(feed.requests).isZero();
  }

  @Test
  void damagedBoundsAllowNoClearAndAreLeftAsTheyAre() throws IOException {
    connect(false).rule("root.**", DAY);
    db.files.write(FILE, "{\"version\":1,\"tr".getBytes(UTF_8));
    flushed(0, NOW, NOW);

    rig.start().settle().request(TimeRange.ALL, false);

    assertThat(rig.settle().clears()).isEmpty();
    assertThat(rig.records("request")).hasSize(1);
    assertThat(rig.task.warnings()).singleElement().asString().contains("expiry.json");
    assertThat(db.files.disk().readAll(FILE)).asString(UTF_8).endsWith("\"tr");
  }

  @Test
  void theStoredFormOpensAndIsRestoredIfAnotherTaskOverwritesIt() throws IOException {
    connect(true).read();
    String stored =
        """
        {"version":1,"tree":{},"tables":{"plant.t0":{"ttlMillis":null,"earlier":5}}}""";
    db.files.write(FILE, stored.getBytes(UTF_8));
    rig.start().settle();

    db.files.write(FILE, stored.replace("5", "4").getBytes(UTF_8));
    feed.read();
    rig.settle();

    assertThat(db.files.disk().readAll(FILE)).asString(UTF_8).isEqualTo(stored);
  }

  private Feed connect(boolean table) {
    feed = connected(table);
    return feed;
  }

  private void deleteWithNoTrace(int device, long from, long to) {
    db.delete(db.deleteOf(device, null, from, to));
    db.beginCompaction(Math.floorDiv(from, Database.PARTITION));
    db.finish();
  }

  private List<Long> timesOf(int device) {
    return rig.copy().cells.keySet().stream()
        .filter(key -> key.device().equals(db.device(device)))
        .map(Rows.Key::time)
        .toList();
  }

  private Delete onlyClear() {
    assertThat(rig.clears()).hasSize(1);
    return rig.clears().get(0);
  }
}
