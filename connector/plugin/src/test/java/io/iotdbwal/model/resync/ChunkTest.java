package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.TaskRig.Delivery;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How a resync shares a region with its log, and how it resumes. */
class ChunkTest extends ResyncScenario {
  private static final int DEVICES = 40;

  @BeforeEach
  void fill() {
    tree();
    IntStream.range(0, DEVICES).forEach(device -> write(device, 1, 5));
    db.flush();
    rig.set("max.batch.size", 5).set("snapshot.pause.max.ms", 1000);
  }

  @Test
  void liveChangesWaitNoLongerThanThePauseAndThenGetALaterEpoch() {
    rig.start();
    pollUntilResyncRecords(1);
    write(0, 6, 6);
    long written = rig.task.time.monotonicMillis();

    while (!rig.task.times().contains(6L)) {
      pollSlowly();
    }

    assertThat(rig.task.time.monotonicMillis() - written).isLessThanOrEqualTo(1000);
    assertThat(resyncRecords().size()).isLessThan(5 * DEVICES);
    assertThat(rig.gauge("ResyncPartitionsLeft")).isEqualTo(1);
    assertThat(rig.task.records().stream().filter(each -> each.get("time").asLong() == 6))
        .singleElement()
        .matches(
            each -> each.at("/source/epoch").asLong() == 2 && each.at("/source/snapshot").isNull());
    assertThat(rig.settle().gauge("ResyncRows")).isEqualTo(5 * DEVICES);
    assertThat(rig.gauge("ResyncPartitionsLeft")).isZero();
    assertExactCopy();
  }

  @Test
  void replayPastAChunkInTheFirstWalFileIsNoRecreatedFolder() throws IOException {
    tree();
    rig.start().settle();
    write(0, 1, 3);
    rig.request(TimeRange.ALL, true);
    pollUntilResyncRecords(1);

    rig.kill().start().settle();

    assertThat(db.wal.liveVersion()).isZero();
    assertThat(rig.task.log()).noneMatch(each -> each.getFormattedMessage().contains("recreated"));
    assertExactCopy();
  }

  @Test
  void aResyncIsCompletedOnlyOnceALaterEpochIsStored() {
    rig.start();
    pollUntilResyncRecords(5 * DEVICES);
    List<String> topics = rig.task.drain().sent().stream().map(SourceRecord::topic).toList();
    rig.task.acknowledge().commitFirst(topics.lastIndexOf("iotdb.root.sg") + 1);
    rig.task.jobs.turn(ManualThreads.RECLAIM);
    rig.task.drain();

    assertThat(rig.notifications("COMPLETED")).isEmpty();
    rig.settle();
    assertThat(last("COMPLETED").get("rows").asLong()).isEqualTo(5 * DEVICES);
  }

  @ParameterizedTest
  @EnumSource(Delivery.class)
  void aRestartRepeatsOnlyTheChunksThatWereNotStored(Delivery delivery) {
    rig.task.deliver(delivery);
    rig.start();
    pollIntoEpoch(5);
    rig.task.commit();
    int done = (int) resyncRecords().stream().filter(each -> epochOf(each) < 5).count();
    pollIntoEpoch(7);

    int before = resyncRecords(rig.kill());
    rig.start().settle();

    assertThat(done).isPositive();
    assertThat(resyncRecords().size() - before).isEqualTo(5 * DEVICES - done);
    assertThat(resyncRecords().subList(before, resyncRecords().size()))
        .allMatch(each -> epochOf(each) > 7);
    assertExactCopy();
  }

  @Test
  void aChunkThatWasNotStoredIsNotTakenAsDoneAfterASecondRestart() {
    rig.start();
    rig.poll();
    rig.commit();
    pollIntoEpoch(5);
    rig.kill();

    rig.task.disk.fail(
        Call.OPEN, path -> path.toString().endsWith(".tsfile"), new IOException("busy"));
    rig.start().settle();
    assertThat(rig.gauge("PositionEpoch")).isGreaterThan(5);
    rig.kill().start().settle();

    assertExactCopy();
  }

  @Test
  void aLoggedChangeKeepsItsPositionWhenItIsRepeatedAfterAChunk() {
    rig.task.deliver(Delivery.AT_LEAST_ONCE);
    rig.start();
    rig.poll();
    rig.commit();
    write(0, 6, 6);
    pollIntoEpoch(5);
    write(0, 7, 7);
    pollIntoEpoch(9);

    rig.kill().start().settle();

    List<JsonNode> logged =
        rig.task.records().stream().filter(each -> each.at("/source/snapshot").isNull()).toList();
    assertThat(logged).hasSize(4);
    assertThat(logged.subList(2, 4)).isEqualTo(logged.subList(0, 2));
    assertThat(epochOf(logged.get(1))).isGreaterThan(epochOf(logged.get(0)));
  }

  @Test
  void aCompletionThatKafkaDidNotTakeIsSentAgain() {
    rig.start();
    pollUntilResyncRecords(5 * DEVICES);
    rig.task.drain();
    rig.commit().task.drain();
    assertThat(rig.notifications("COMPLETED")).hasSize(1);

    rig.kill().start().settle().stop().start().settle();

    assertThat(rig.notifications("COMPLETED")).hasSize(1);
    assertThat(resyncRecords()).hasSize(5 * DEVICES);
  }

  @Test
  void theSlotIsReclaimedWhileTheStoredOffsetLagsByAChunk() {
    rig.start();
    long version = db.wal.liveVersion();
    Path link =
        ResyncRig.SLOT.resolve("regions/root.sg-1/0").resolve(db.wal.file(version).getFileName());
    flushed(0, 6, 6);
    pollIntoEpoch(3);
    rig.task.commit();
    pollIntoEpoch(5);
    assertThat(db.files.disk().stat(link)).isNotNull();

    rig.task.jobs.turn(ManualThreads.RECLAIM);

    assertThat(db.files.disk().stat(link)).isNull();
  }

  @Test
  void aChunkClosesItsFilesWhileTheTaskIsNotPolled() {
    rig.start();
    pollUntilResyncRecords(1);
    int open = rig.task.disk.openFiles();

    rig.task.time.advance(1000);
    rig.task.jobs.turn("resync");

    assertThat(rig.task.disk.openFiles()).isEqualTo(open - 1);
    assertThat(rig.settle().task.warnings()).isEmpty();
    assertThat(resyncRecords()).hasSize(5 * DEVICES);
  }

  @ParameterizedTest
  @CsvSource({"100, 1", "1000000, 0"})
  void aChunkGivesUpCompactedFilesIfTheSlotIsShortOfRoom(long freeBytes, int closed) {
    rig.start();
    pollUntilResyncRecords(1);
    int open = rig.task.disk.openFiles();
    rig.task.disk.pretendSpace(1 << 30, freeBytes);
    rig.task.jobs.turn("resync");
    assertThat(rig.task.disk.openFiles()).as("files that IoTDB has cost nothing").isEqualTo(open);

    db.beginCompaction(0);
    db.finish();
    rig.task.jobs.turn("resync");

    assertThat(rig.task.disk.openFiles()).isEqualTo(open - closed);
    assertThat(rig.settle().records("initial")).hasSize(5 * DEVICES);
  }

  @Test
  void readingKeepsToItsRate() {
    long bytes = db.files.read(db.stored.get(0).path).length;
    rig.set("snapshot.max.bytes.per.second", bytes / 10)
        .set("snapshot.pause.max.ms", 100_000)
        .start();

    pollUntilResyncRecords(5 * DEVICES);

    assertThat(rig.task.time.monotonicMillis()).isGreaterThan(5000);
  }

  @Test
  void switchingTheModeOffEndsTheSnapshotAndSaysSo() {
    rig.start();
    pollIntoEpoch(3);
    int sent = resyncRecords(rig.stop());

    rig.set("snapshot.mode", "no_data").start().settle();

    assertThat(resyncRecords()).hasSize(sent);
    assertThat(last("ABORTED").get("message").asText()).contains("snapshot.mode");
    assertThat(rig.gauge("UnloggedChanges")).isEqualTo(1);
  }

  @Test
  void eachOpenResyncOfARegionGetsATurn() throws IOException {
    rig.set("snapshot.max.bytes.per.second", 200).start();
    rig.request(TimeRange.ALL, false);
    rig.request(TimeRange.ALL, false);

    rig.run(300_000);

    assertThat(rig.notifications("COMPLETED")).isEmpty();
    assertThat(rig.notifications("STARTED")).hasSize(3);
  }

  @Test
  void anotherRegionsLogDoesNotWaitForAChunkAndItsResyncGetsATurn() {
    Database other = new Database(db.files, false, 2);
    rig.set("snapshot.pause.max.ms", 100_000).set("max.batch.size", 1).start();
    pollUntilResyncRecords(1);

    other.insert(99, 99, Map.of("a", 99L));
    IntStream.range(0, 5).forEach(polls -> rig.poll());
    assertThat(rig.task.times()).contains(99L);
    for (int polls = 0; polls < 100; polls++) {
      rig.poll();
      rig.task.time.advance(1000);
    }

    assertThat(rig.notifications("STARTED"))
        .map(each -> each.get("region").asText())
        .contains(other.region());
    assertThat(resyncRecords().size()).isLessThan(5 * DEVICES);
  }

  private int resyncRecords(ResyncRig stopped) {
    return stopped.records("initial").size();
  }

  private void pollIntoEpoch(long epoch) {
    for (int polls = 0;
        resyncRecords().stream().noneMatch(each -> epochOf(each) >= epoch);
        polls++) {
      assertThat(polls).as("polls").isLessThan(1000);
      pollSlowly();
    }
  }

  private void pollSlowly() {
    rig.poll();
    rig.task.time.advance(100);
  }

  private static long epochOf(JsonNode record) {
    return record.at("/source/epoch").asLong();
  }
}
