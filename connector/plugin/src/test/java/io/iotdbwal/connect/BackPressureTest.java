package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A task reads only so far ahead of Kafka's acknowledgements. */
class BackPressureTest {
  private Path node;
  private RegionFolder region;
  private TaskRig rig;

  @BeforeEach
  void setUp(@TempDir Path dir) throws IOException {
    node = RegionFolder.emptyDataNode(dir);
    region = RegionFolder.of(node, "root.sg-1");
    rig = new TaskRig(node).set("max.batch.size", 10).set("max.unacknowledged.bytes", 1_000_000);
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void smallRowsWaitByTheirNumberAndAllFollowInOrder() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 2000).live());
    pollUntilEmpty(rig.start());

    assertThat(rig.times()).hasSizeBetween(500, 1000);
    assertThat(rig.poll()).isEmpty();

    while (!rig.acknowledge().poll().isEmpty()) {
      pollUntilEmpty(rig);
    }
    assertThat(rig.times()).isEqualTo(LongStream.rangeClosed(1, 2000).boxed().toList());
    assertThat(rig.gaps()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void largeRowsWaitByTheirSize(String format) throws IOException {
    WalWriter file = new WalWriter();
    for (int i = 1; i <= 100; i++) {
      file.segment(Entries.blobRow(i, i, new byte[50_000]), Entries.separator());
    }
    region.add(0, 0, file.live());
    pollUntilEmpty(rig.set("max.batch.size", 1).set("record.format", format).start());

    assertThat(rig.records()).hasSizeBetween(4, 10);
  }

  @Test
  void aLimitBelowOneRecordStillLetsABatchThroughAtATime() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 30).live());
    rig.set("max.unacknowledged.bytes", 1).start();

    assertThat(rig.poll()).hasSize(10);
    assertThat(rig.poll()).extracting(SourceRecord::topic).containsExactly(TaskRig.HEARTBEATS);
    assertThat(rig.poll()).isEmpty();
    assertThat(rig.acknowledge().poll()).hasSize(10);
  }

  @Test
  void theHeartbeatOfAWaitingTaskIsAnExactResumePoint() throws IOException {
    byte[][] fragments =
        LongStream.rangeClosed(1, 30).mapToObj(time -> Entries.row(1, time)).toArray(byte[][]::new);
    region.add(0, 0, new WalWriter().segment(fragments).segment(Entries.separator()).live());
    pollUntilEmpty(rig.set("max.unacknowledged.bytes", 1).start());
    assertThat(rig.sent()).last().extracting(SourceRecord::topic).isEqualTo(TaskRig.HEARTBEATS);

    rig.set("max.unacknowledged.bytes", 1_000_000).restart().drain();
    assertThat(rig.times()).isEqualTo(LongStream.rangeClosed(1, 30).boxed().toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"iotdb-heartbeat", "iotdb-gaps", "iotdb.root.sg"})
  void oneRecordThatKafkaDoesNotTakeBoundsAllThatFollow(String topic) throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 1).sealed());
    region.add(2, 2, new WalWriter().requests(3, 3000).live());
    List<SourceRecord> waiting = new ArrayList<>();
    rig.start();
    while (waiting.isEmpty()) {
      rig.poll();
      SourceRecord first = rig.sent().stream().filter(ofRegion(topic)).findFirst().orElse(null);
      waiting.addAll(rig.acknowledgeExcept(record -> record == first));
    }
    while (!rig.poll().isEmpty()) {
      rig.acknowledge();
    }
    assertThat(rig.times()).hasSizeBetween(500, 1000);

    rig.time.advance(20_000);
    assertThat(rig.poll()).isEmpty();
    assertThat(rig.poll()).isEmpty();
    assertThat(rig.gauge("root.sg-1", "SecondsStalled")).isGreaterThanOrEqualTo(20);
    assertThat(rig.warnings())
        .filteredOn(warning -> warning.contains("max.unacknowledged.bytes"))
        .singleElement()
        .asString()
        .contains("topic \"" + topic + "\"", "may be offline");

    rig.acknowledge(waiting);
    while (rig.times().size() < 2999) {
      assertThat(rig.poll()).isNotEmpty();
      rig.acknowledge();
    }
    rig.drain();
    assertThat(rig.gauge("root.sg-1", "SecondsStalled")).isZero();
  }

  @Test
  void anOvertakenRecordStallsItsOwnRegionLongBeforeTheLimit() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 3).live());
    RegionFolder.of(node, "root.other-2").add(0, 0, new WalWriter().requests(1, 3).live());
    rig.set("heartbeat.interval.ms", 5000).start().drain();
    List<SourceRecord> waiting = rig.acknowledgeExcept(ofRegion("iotdb.root.sg"));
    rig.run(20_000).acknowledge().run(1000);

    assertThat(rig.gauge("root.sg-1", "BytesBehind")).isZero();
    assertThat(rig.gauge("root.sg-1", "SecondsStalled")).isGreaterThanOrEqualTo(20);
    assertThat(rig.gauge("root.other-2", "SecondsStalled")).isZero();
    assertThat(rig.warnings()).anyMatch(warning -> warning.contains("\"iotdb.root.sg\""));

    rig.acknowledge(waiting).time.advance(1000);
    assertThat(rig.gauge("root.sg-1", "SecondsStalled")).isZero();
  }

  @Test
  void aRepeatedAcknowledgementDoesNotStandForAnotherRecord() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 30).live());
    pollUntilEmpty(rig.set("max.unacknowledged.bytes", 1).start());
    List<SourceRecord> sent = rig.sent();
    List<SourceRecord> allButFirst = sent.subList(1, sent.size());

    assertThat(rig.acknowledge(allButFirst).acknowledge(allButFirst).poll()).isEmpty();
    assertThat(rig.acknowledge(sent.subList(0, 1)).poll()).hasSize(10);
  }

  /** An exactly-once worker keeps a transaction's records in a map until it acknowledges them. */
  @Test
  void heartbeatsWithTheSameContentAreAcknowledgedApart() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 30).live());
    pollUntilEmpty(rig.set("max.unacknowledged.bytes", 1).set("max.batch.size", 2).start());

    List<SourceRecord> heartbeats =
        rig.sent().stream().filter(ofRegion(TaskRig.HEARTBEATS)).toList();
    assertThat(heartbeats).hasSize(2);
    assertThat(heartbeats.get(1).value()).isEqualTo(heartbeats.get(0).value());
    assertThat(rig.acknowledge(List.copyOf(Set.copyOf(rig.sent()))).poll()).hasSize(2);
  }

  @Test
  void aWaitWithNoAcknowledgementNamesItsPossibleCausesOnce() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 30).live());
    pollUntilEmpty(rig.set("max.unacknowledged.bytes", 1).start());
    rig.time.advance(10_000);
    rig.poll();
    rig.poll();

    assertThat(rig.warnings())
        .filteredOn(warning -> warning.contains("max.unacknowledged.bytes"))
        .singleElement()
        .asString()
        .contains("Kafka is slow", "a transformation drops the heartbeats for \"iotdb-heartbeat\"");
  }

  private static Predicate<SourceRecord> ofRegion(String topic) {
    return record ->
        record.topic().equals(topic) && record.sourcePartition().toString().contains("root.sg-1");
  }

  private static void pollUntilEmpty(TaskRig rig) {
    for (int polled = 1; polled > 0; ) {
      polled = rig.poll().size();
    }
  }
}
