package io.iotdbwal.model.resync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.catalog.ClusterNode;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What follows the removal of a region. */
class DropDatabaseTest extends ResyncScenario {
  private static final String COMPLETED = "COMPLETED drop [region_removed]";
  private static final String SKIPPED = "SKIPPED drop [region_removed]";
  private static final long LONGER_THAN_ANY_WAIT = 70_000;

  private Feed feed;

  @ParameterizedTest
  @CsvSource({"false,no_data", "true,no_data", "false,when_needed", "true,when_needed"})
  void aDropDeletesEverythingAfterTheLastChanges(boolean table, String mode) throws IOException {
    connect(table).set("snapshot.mode", mode).start().settle();
    flushed(0, 1, 3);
    rig.settle();

    write(2, 4, 5);
    drop();
    rig.settle();

    assertThat(rig.task.times()).containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(rig.copy().lines()).isEmpty();
    assertThat(rig.clears())
        .isEqualTo(
            table
                ? List.of(everythingIn("t0"), everythingIn("t1"))
                : List.of(new TreeDelete("root.sg.**", Long.MIN_VALUE, Long.MAX_VALUE)));
    assertThat(rig.records("drop")).hasSize(table ? 2 : 1);
    assertThat(removalNews()).containsExactly(COMPLETED);
    assertThat(rig.task.warnings()).isEmpty();
    assertNothingIsLeft();
  }

  @Test
  void aTableWhoseRowsOnlyTheSnapshotSentIsDeletedToo() {
    connect(true).set("snapshot.mode", "initial").set("start.position", "latest");
    flushed(0, 1, 3);
    write(2, 1, 3);
    rig.start().settle();

    drop();

    assertThat(rig.settle().clears()).containsExactly(everythingIn("t0"), everythingIn("t1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"no_data", "initial", "when_needed"})
  void soIsATableWhoseUnflushedRowsWereSentBeforeThereWasAConnection(String mode) {
    table();
    rig.set("snapshot.mode", mode).start().settle();
    write(0, 1, 3);
    rig.settle().stop();
    feed = new Feed(rig);
    rig.start().settle();

    drop();

    assertThat(rig.settle().clears()).containsExactly(everythingIn("t0"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDatabaseThatIsBackIsToldByItsRegionsOrByAnEarlierReading(boolean mayShowRegions) {
    startWithRows(false);
    if (mayShowRegions) {
      feed.regions = Set.of(7);
    } else {
      feed.hasDatabase = false;
      feed.read();
      rig.settle();
      feed.hasDatabase = true;
    }

    db.wal.remove();

    assertThat(rig.settle().copy().lines()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "false, true, still has the region",
    "true, true, still has the region",
    "false, false, may not run SHOW REGIONS"
  })
  void aRegionOfADatabaseThatIsStillThereGetsNoDelete(
      boolean table, boolean mayShowRegions, String why) throws IOException {
    startWithRows(table);
    feed.regions = mayShowRegions ? Set.of(1) : null;

    db.wal.remove();
    rig.run(LONGER_THAN_ANY_WAIT);

    assertThat(rig.clears()).isEmpty();
    assertThat(removalNews()).containsExactly(SKIPPED);
    assertThat(last("SKIPPED").get("message").asText()).contains(why);
    assertNothingIsLeft();
  }

  @ParameterizedTest
  @CsvSource({
    "1, true, databases, 1",
    "1, false, databases, 0",
    "2, true, databases, 0",
    "1 2, true, databases, 0",
    "1, true, databases/root.sg/7, 1",
    // The WAL and the data were moved to another disk, or lost.
    "1, true, databases/root.sg/1, 0",
    "1, true, other, 0"
  })
  void orByTheOnlyNodeOfTheClusterHavingRemovedIt(
      String nodes, boolean dataGone, String inSystemFolder, int deletes) throws IOException {
    startWithRows(false);
    db.files.createFolders(Database.NODE.resolve("system").resolve(inSystemFolder));
    feed.dataNodes =
        Stream.of(nodes.split(" "))
            .map(id -> new ClusterNode(Integer.parseInt(id), "host", "Running"))
            .toList();

    db.wal.remove();
    if (dataGone) {
      List.copyOf(db.stored).forEach(db::expire);
      db.files.delete(Database.NODE.resolve("data/sequence/root.sg/1/0"));
    }
    rig.run(LONGER_THAN_ANY_WAIT);

    assertThat(rig.clears()).hasSize(deletes);
  }

  @Test
  void aReadingFromBeforeTheRegionOrLongBeforeItsRemovalProvesNothing() {
    connect(false);
    feed.hasDatabase = false;
    feed.read();
    write(0, 1, 3);
    rig.start().settle();
    feed.read();
    rig.settle().task.time.advance(600_000);
    feed.hasDatabase = true;

    db.wal.remove();
    rig.run(LONGER_THAN_ANY_WAIT);

    assertThat(removalNews()).containsExactly(SKIPPED);
  }

  @Test
  void theCatalogMayLagTheFolder() {
    startWithRows(false);

    db.wal.remove();
    rig.run(20_000);
    feed.hasDatabase = false;

    assertThat(rig.settle().copy().lines()).isEmpty();
  }

  @Test
  void withoutAConnectionThereIsOnlyANotification() throws IOException {
    tree();
    write(0, 1, 3);
    rig.start().settle();

    db.wal.remove();

    assertThat(rig.settle().clears()).isEmpty();
    assertThat(removalNews()).containsExactly(SKIPPED);
    assertThat(last("SKIPPED").get("message").asText()).contains("iotdb.node.urls");
    assertNothingIsLeft();
  }

  @Test
  void theDeleteWaitsVisiblyForIotdbAndThroughRestarts() throws IOException {
    startWithRows(true);
    feed.reachable = false;

    drop();
    rig.run(LONGER_THAN_ANY_WAIT);
    assertThat(last("IN_PROGRESS").get("message").asText()).contains("does not answer");
    assertThat(rig.gauge("ResyncSecondsBlocked")).isPositive();
    rig.stop().start().settle().kill();
    assertThat(rig.clears()).isEmpty();
    feed.reachable = true;
    rig.start().settle();

    assertThat(rig.clears()).containsExactly(everythingIn("t0"), everythingIn("t1"));
    assertNothingIsLeft();
  }

  @Test
  void aNodeThatWasRemovedFromItsClusterStopsWaiting() throws IOException {
    startWithRows(false);
    feed.reachable = false;
    db.wal.remove();
    rig.settle().stop();

    db.files.delete(Database.NODE.resolve("system/system.properties"));
    rig.start().run(LONGER_THAN_ANY_WAIT);

    assertThat(last("SKIPPED").get("message").asText()).contains("removed from its cluster");
    assertNothingIsLeft();
  }

  @ParameterizedTest
  @EnumSource(TaskRig.Delivery.class)
  void noKillLosesTheDelete(TaskRig.Delivery delivery) throws IOException {
    for (int stored = 0; stored < 8; stored++) {
      startWithRows(true).set("max.batch.size", 1).task.deliver(delivery).restart();
      rig.settle();
      write(0, 8, 9);
      drop();
      while (rig.clears().size() < 2) {
        rig.poll();
      }
      rig.task.run(1000).acknowledge();
      rig.task.commitFirst(Math.min(rig.task.committed() + stored, rig.task.sent().size()));
      rig.kill();
      feed.hasDatabase = true; // So only the slot still knows of the drop.

      rig.start().settle();

      assertThat(rig.copy().lines()).as("after %s stored records", stored).isEmpty();
      assertThat(removalNews()).contains(COMPLETED).doesNotContain(SKIPPED);
      assertNothingIsLeft();
      rig.close();
    }
  }

  @Test
  void noHeartbeatClaimsAnythingBeforeTheDeleteIsAcknowledged() {
    startWithRows(false).stop().set("heartbeat.interval.ms", 1000).start().settle();
    feed.reachable = false;
    long droppedAt = rig.task.time.wallMillis();

    drop();
    rig.run(10_000);
    assertThat(heartbeatsSince(droppedAt)).hasSizeGreaterThan(5);
    feed.reachable = true;
    rig.task.run(5000).acknowledgeExcept(record -> record.topic().equals("iotdb.root.sg"));
    assertThat(rig.clears()).hasSize(1);
    rig.task.run(5000);

    assertThat(heartbeatsSince(droppedAt))
        .noneMatch(each -> each.get("removed").asBoolean())
        .allMatch(each -> each.get("complete_at").asLong() <= droppedAt);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noKillLosesTheLastHeartbeat(boolean connected) throws IOException {
    startWithRows(false).stop().task.catalog(connected ? feed : null);
    rig.start().settle();

    drop();
    for (int polls = 0; polls < 100 && !saysRemoved(); polls++) {
      rig.commit().poll();
    }
    assertThat(saysRemoved()).isTrue();
    rig.task.jobs.turn(ManualThreads.RECLAIM);
    rig.kill();
    assertThat(saysRemoved()).isFalse();
    rig.start().settle();

    assertThat(saysRemoved()).isTrue();
    assertThat(rig.clears()).hasSize(connected ? 1 : 0);
    assertNothingIsLeft();
  }

  @Test
  void aDropWhileTheWorkerIsDownFollowsItsGapEvent() {
    startWithRows(true).stop();
    db.wal.roll();
    drop();

    rig.start().settle();

    assertThat(rig.task.gaps()).hasSize(1);
    assertThat(rig.gauge("OpenGaps")).isZero();
    assertThat(rig.copy().lines()).isEmpty();
    JsonNode end = rig.task.gaps().get(0).get("end");
    assertThat(rig.records("drop").get(0).at("/source/epoch").asLong())
        .isGreaterThanOrEqualTo(end.get("epoch").asLong());
  }

  @Test
  void aFullDiskOnlyDelaysIt() {
    startWithRows(false);
    Path history = ResyncRig.SLOT.resolve("history");
    Call.WRITES.forEach(
        call ->
            rig.task.disk.fail(call, path -> path.startsWith(history), new IOException("full")));

    drop();
    assertThat(rig.settle().clears()).isEmpty();
    assertThat(last("IN_PROGRESS").get("message").asText()).contains("the slot cannot be written");
    rig.heal();

    assertThat(rig.settle().copy().lines()).isEmpty();
  }

  @Test
  void aRegionThatComesBackGetsNoDelete() throws IOException {
    startWithRows(false);
    feed.reachable = false;
    db.wal.remove();
    rig.settle();
    assertThat(db.files.disk().readAll(ResyncRig.SLOT.resolve("resync/root.sg-1.removed")))
        .asString(UTF_8)
        .isEqualTo("{\"version\":1,\"dropped\":false,\"tables\":[]}");

    db = new Database(db.files, false, 1);
    write(1, 7, 7);
    rig.settle();
    feed.reachable = true;
    rig.run(LONGER_THAN_ANY_WAIT);

    assertThat(rig.task.times()).endsWith(7L);
    assertThat(rig.records("drop")).isEmpty();
    assertThat(db.files.disk().list(ResyncRig.SLOT.resolve("resync"))).containsExactly("root.sg-1");
  }

  @Test
  void aTableThatIsLeftOutGetsNoDelete() {
    startWithRows(true).stop().set("table.exclude.list", "plant.t0").start();

    drop();

    assertThat(rig.settle().clears()).containsExactly(everythingIn("t1"));
  }

  @ParameterizedTest
  @CsvSource({"skipped.operations, delete, 1", "database.exclude.list, root.sg, 0"})
  void otherSettingsLeaveItOutToo(String key, String value, int notifications) {
    startWithRows(false).stop().set(key, value).start();

    drop();

    assertThat(rig.settle().clears()).isEmpty();
    assertThat(removalNews()).hasSize(notifications).allMatch(SKIPPED::equals);
  }

  @Test
  void withoutASlotItIsSentToo() {
    connect(true).set("slot.mode", "off").set("snapshot.mode", "no_data");
    write(0, 1, 3);
    rig.start().settle();

    drop();

    assertThat(rig.settle().clears()).containsExactly(everythingIn("t0"));
  }

  private ResyncRig connect(boolean table) {
    feed = connected(table);
    return rig;
  }

  private ResyncRig startWithRows(boolean table) {
    connect(table);
    flushed(0, 1, 3);
    write(2, 1, 3);
    assertThat(rig.start().settle().copy().lines()).isNotEmpty();
    return rig;
  }

  private void drop() {
    feed.hasDatabase = false;
    db.remove();
  }

  private static TableDelete everythingIn(String table) {
    return TableDelete.ofAllRows(table, TimeRange.ALL);
  }

  private List<String> removalNews() {
    return notified().stream().filter(each -> each.contains(" drop ")).toList();
  }

  private List<JsonNode> heartbeatsSince(long wallMillis) {
    return rig.task.heartbeats().stream()
        .filter(each -> each.hasNonNull("region") && each.get("sent_at").asLong() >= wallMillis)
        .toList();
  }

  private boolean saysRemoved() {
    List<JsonNode> all = heartbeatsSince(0);
    return all.get(all.size() - 1).get("removed").asBoolean();
  }

  private void assertNothingIsLeft() throws IOException {
    assertThat(saysRemoved()).isTrue();
    assertThat(db.files.disk().list(ResyncRig.SLOT.resolve("resync"))).isEmpty();
    assertThat(db.files.disk().list(ResyncRig.SLOT.resolve("regions"))).isEmpty();
  }
}
