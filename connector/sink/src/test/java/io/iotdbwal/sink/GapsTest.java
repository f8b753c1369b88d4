package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.definition;
import static io.iotdbwal.sink.Records.gap;
import static io.iotdbwal.sink.Records.json;
import static io.iotdbwal.sink.Records.notification;
import static io.iotdbwal.sink.Records.row;
import static io.iotdbwal.sink.Records.treeRow;
import static io.iotdbwal.sink.Records.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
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
    rig.runFor(8_000);
    assertThat(states()).containsExactly("partly_repaired|slot_limit");

    long repairedAt = rig.now;
    rig.sendTo("news", notification(repairedAt, REPAIRED));
    rig.runFor(8_000);
    assertThat(states()).containsExactly("repaired|slot_limit");

    rig.sendTo("gaps", gap("g", rig.now));
    rig.sendTo("news", notification(repairedAt, REPAIRED));
    rig.runFor(8_000);
    assertThat(states()).containsExactly("open|slot_limit");
  }

  @Test
  void anAcknowledgedGapStaysSoUntilItIsRepairedOrFoundAgain() {
    String acknowledged = "{'type':'ACKNOWLEDGED','reason':'ack','acknowledged_gaps':['g']}";
    long foundAt = rig.now;
    rig.sendTo("news", notification(foundAt + 1, acknowledged));
    rig.runFor(8_000);
    rig.sendTo("gaps", gap("g", foundAt));
    rig.sendTo("news", notification(rig.now, "{'type':'COMPLETED','partly_repaired_gaps':['g']}"));
    rig.runFor(8_000);
    assertThat(states()).containsExactly("acknowledged|slot_limit");

    rig.sendTo("gaps", gap("g", foundAt + 1));
    rig.runFor(8_000);
    assertThat(states()).containsExactly("open|slot_limit");

    rig.sendTo("news", notification(rig.now, REPAIRED));
    rig.sendTo("news", notification(rig.now + 1, acknowledged));
    rig.runFor(8_000);
    assertThat(states()).containsExactly("repaired|slot_limit");
  }

  @Test
  void anEventThatIsReadAfterItsRepairDoesNotOpenIt() {
    rig.sendTo("news", notification(rig.now, REPAIRED));
    rig.drain();
    rig.crash();
    rig.runFor(8_000);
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

    for (int time = 100; time < 185; time++) {
      rig.send("r1", treeRow("root.sg.d", time, "v", "INT32", 1));
      rig.poll();
    }
    assertThat(states()).as("amid newer records").containsExactly("repaired|slot_limit");
  }

  @Test
  void aPauseIsNotTakenForHavingCaughtUp() {
    rig.sendTo("gaps", gap("g", rig.now));
    rig.kafka.delayed.add("r1");
    sendPoint(0);
    rig.sendTo("news", notification(rig.now, REPAIRED));
    rig.runFor(2_000);
    rig.kafka.delayed.add("news");
    rig.runFor(60_000);
    assertThat(states()).containsExactly("open|slot_limit");

    rig.kafka.delayed.clear();
    rig.runFor(8_000);
    assertThat(states()).containsExactly("repaired|slot_limit");
  }

  @Test
  void aBacklogOfNotificationsWaitsOnlyOnce() {
    for (int i = 0; i < 20; i++) {
      rig.sendTo("news", notification(rig.now++, REPAIRED.replace("'g'", "'g" + i + "'")));
    }
    rig.runFor(8_000);

    assertThat(states()).hasSize(20).containsOnly("repaired|null");
  }

  @Test
  void aResyncIsListedUntilItIsCompleted() {
    rig.sendTo("news", notification(rig.now, "{'type':'STARTED'}"));
    rig.sendTo("news", notification(rig.now, "{'id':'other','type':'SKIPPED'}"));
    rig.sendTo("heartbeat", json("{'connector':'x','cluster':'c','node':1,'sent_at':1}"));
    rig.drain();
    assertThat(states()).containsExactlyInAnyOrder("resyncing|load", "skipped|load");

    rig.sendTo("news", notification(rig.now, "{'type':'ABORTED','message':'blocked'}"));
    rig.drain();
    assertThat(rig.query("SELECT state, detail FROM iotdb_gaps")).contains("aborted|blocked");

    rig.sendTo("news", notification(rig.now, "{'type':'COMPLETED'}"));
    rig.runFor(8_000);
    assertThat(states()).containsExactly("skipped|load");
  }

  @Test
  void aDropClosesTheGapsOfItsRegion() {
    rig.sendTo("gaps", gap("g", rig.now));
    rig.sendTo("gaps", with(gap("h", rig.now), "region", "r2"));
    rig.sendTo("news", notification(rig.now, "{'type':'COMPLETED','reason':'drop'}"));
    rig.runFor(8_000);

    assertThat(rig.query("SELECT id, state FROM iotdb_gaps ORDER BY 1"))
        .containsExactly("g|repaired", "h|open");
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
    rig.send("quiet", row("t", Map.of(), 1));
    rig.kafka.skipOffsets("quiet", 1);
    rig.drain();
    rig.crash();
    rig.kafka.expire("r1");
    rig.kafka.expire("quiet");
    rig.send("quiet", row("t", Map.of(), 2));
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
