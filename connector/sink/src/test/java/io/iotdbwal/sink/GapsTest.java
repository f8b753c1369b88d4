package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.definition;
import static io.iotdbwal.sink.Records.gap;
import static io.iotdbwal.sink.Records.json;
import static io.iotdbwal.sink.Records.notification;
import static io.iotdbwal.sink.Records.treeRow;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The table of gaps says what the copy lacks, and no more. */
class GapsTest extends OnDatabase {
  private static final String REPAIRED = "{'type':'COMPLETED','repaired_gaps':['g']}";

  @Test
  void aGapIsOpenThenPartlyRepairedThenRepairedAndOpenAgainIfMoreIsLost() {
    rig.sendTo("gaps", gap("g", rig.now));
    rig.drain();
    assertThat(rig.query("SELECT state, database_name, region, causes, detail FROM iotdb_gaps"))
        .containsExactly("open|db|r1|slot_limit|evicted");

    rig.sendTo("news", notification(rig.now, "{'type':'COMPLETED','partly_repaired_gaps':['g']}"));
    rig.runFor(6_000);
    assertThat(states()).containsExactly("partly_repaired|slot_limit");

    long repairedAt = rig.now;
    rig.sendTo("news", notification(repairedAt, REPAIRED));
    rig.runFor(6_000);
    assertThat(states()).containsExactly("repaired|slot_limit");

    rig.sendTo("gaps", gap("g", rig.now));
    rig.sendTo("news", notification(repairedAt, REPAIRED));
    rig.runFor(6_000);
    assertThat(states()).containsExactly("open|slot_limit");
  }

  @Test
  void anEventThatIsReadAfterItsRepairDoesNotOpenIt() {
    rig.sendTo("news", notification(rig.now, REPAIRED));
    rig.drain();
    rig.crash();
    rig.runFor(6_000);
    rig.sendTo("gaps", gap("g", 5));
    rig.drain();

    assertThat(states()).containsExactly("repaired|slot_limit");
  }

  @Test
  void aRepairCountsOnlyOnceTheRecordsBeforeItAreApplied() {
    rig.kafka.maxPollRecords = 1;
    rig.sendTo("gaps", gap("g", rig.now));
    IntStream.range(0, 80)
        .forEach(time -> rig.send("r1", treeRow("root.sg.d", time, "v", "INT32", 1)));
    rig.sendTo("news", notification(rig.now, REPAIRED));
    rig.runFor(7_500);
    assertThat(states()).containsExactly("open|slot_limit");

    for (int time = 100; time < 165; time++) {
      rig.send("r1", treeRow("root.sg.d", time, "v", "INT32", 1));
      rig.poll();
    }
    assertThat(states()).as("amid newer records").containsExactly("repaired|slot_limit");
  }

  @Test
  void aResyncThatTheSourceLeftOutIsListed() {
    rig.sendTo("news", notification(rig.now, "{'id':'a','type':'STARTED'}"));
    rig.sendTo("news", notification(rig.now, "{'type':'SKIPPED','message':'no_data'}"));
    rig.sendTo("heartbeat", json("{'connector':'x','cluster':'c','node':1,'sent_at':1}"));
    rig.drain();

    assertThat(states()).containsExactly("skipped|load");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recordsThatKafkaDeletedUnreadAreAGap(boolean stopped) {
    sendPoint(0);
    rig.drain();
    if (stopped) {
      rig.crash();
    }
    sendPoint(1);
    rig.kafka.expire("r1");
    sendPoint(2);
    rig.drain();

    assertThat(rig.query("SELECT state, causes, database_name, detail FROM iotdb_gaps"))
        .containsExactly(
            "open|kafka_retention|root.sg|Kafka deleted the offsets 1 to 1 of r1-0 before the sink read them");
    assertThat(times()).containsExactly("0", "2");
  }

  @Test
  void aTopicWhoseStartIsGoneIsAGapUnlessItOnlyHoldsState() {
    sendPoint(0);
    rig.kafka.expire("r1");
    sendPoint(1);
    rig.kafka.skipOffsets("schema", 9);
    rig.sendTo("schema", definition("t", 1, "line"));
    rig.drain();

    assertThat(states()).containsExactly("open|kafka_retention");
  }

  @Test
  void transactionsAndRetentionOfReadRecordsAreNoGap() {
    int time = 0;
    for (int unused : new int[] {1, 1, 4, 1}) {
      sendPoint(time++);
      rig.kafka.skipOffsets("r1", unused);
    }
    rig.drain();
    rig.crash();
    rig.kafka.expire("r1");
    sendPoint(time);
    rig.drain();

    assertThat(states()).isEmpty();
    assertThat(times()).containsExactly("0", "1", "2", "3", "4");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 5})
  void aRecreatedTopicIsReadFromItsStartAndIsAGap(int records) {
    IntStream.range(0, 3).forEach(this::sendPoint);
    rig.drain();
    rig.crash();
    rig.kafka.recreate("r1");
    IntStream.range(10, 10 + records).forEach(this::sendPoint);
    rig.drain();

    assertThat(states()).containsExactly("open|kafka_topic_recreated");
    assertThat(times()).hasSize(3 + records);
  }

  private void sendPoint(int time) {
    rig.send("r1", treeRow("root.sg.d", time, "v", "INT32", 1));
  }

  private List<String> times() {
    return rig.query("SELECT time FROM root_sg ORDER BY 1");
  }

  private List<String> states() {
    return rig.query("SELECT state, causes FROM iotdb_gaps");
  }
}
