package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.delete;
import static io.iotdbwal.sink.Records.row;
import static io.iotdbwal.sink.Records.treeRow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** A row of an owned region is there once, as its latest owner left it. */
class HandoverTest extends OnDatabase {
  private static final String FIRST_TAG_IS_X = "{'match':[{'tag':1,'is':'equal','value':'x'}]}";

  @Test
  void aNewOwnerOverwritesAndDeletesTheOldOnesRowsButNoOtherRegions() {
    rig.send("r2", cell(2, 0));
    rig.sendFrom(1, 4, cell(1, 4), cell(2, 4), cell(3, 4));
    rig.sendFrom(2, 5, cell(1, 5), delete("t", "{'match':[],'from':2,'to':2}"));
    rig.drain();

    assertThat(cells()).containsExactly("1|5", "2|0", "3|4");
  }

  @Test
  void lateRecordsAreIgnoredAfterARestartTooButOnlyInTheirTopic() {
    rig.sendFrom(2, 5, cell(1, 5), treeRow("root.sg.d", 1, "v", "INT32", 5));
    rig.drain();
    rig.crash();
    rig.sendFrom(1, 4, delete("t", "{'match':[]}"), row("t", Map.of(), 2, "late", "INT32", 4));
    rig.sendFrom(1, 4, treeRow("root.sg.d", 1, "v", "INT32", 4), row("other", Map.of(), 1));
    rig.sendFrom(2, null, cell(1, 0));
    rig.sendFrom(2, 3, cell(3, 3));
    rig.drain();

    assertThat(cells()).containsExactly("1|5", "3|3");
    assertThat(rig.query("SELECT value_int32 FROM root_sg")).containsExactly("5");
    assertThat(rig.query("SELECT column_name FROM iotdb_columns")).doesNotContain("late");
    assertThat(rig.query("SELECT table_name, term, node FROM iotdb_terms"))
        .containsExactlyInAnyOrder("|5|2", "other|4|1", "t|5|2");
  }

  @Test
  void oneWarningSaysWhoseRecordsAreIgnored() {
    Logger logger = (Logger) LoggerFactory.getLogger(StoredTerms.class);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    logger.setLevel(Level.WARN);
    logger.addAppender(log);
    try {
      rig.sendFrom(2, 5, cell(1, 5));
      for (int batch = 0; batch < 2; batch++) {
        rig.sendFrom(1, 4, cell(1, 4), cell(2, 4));
        rig.runFor(3_000);
      }
    } finally {
      logger.detachAppender(log);
      logger.setLevel(null);
    }

    assertThat(log.list)
        .map(ILoggingEvent::getFormattedMessage)
        .singleElement()
        .asString()
        .contains("\"r1\" from node 1 that have the term 4", "node 2 has sent the term 5");
  }

  @Test
  void aSwitchToOwnersMergesWhatEachNodeSentCellByCell() {
    Map<String, String> tags = Map.of("line", "a");
    rig.sendFrom(1, null, row("t", tags, 1, "a", "INT32", 1));
    rig.drain();
    rig.sendFrom(2, null, row("t", tags, 1, "a", "DOUBLE", 2.5, "b", "INT32", 2));
    rig.sendFrom(2, null, row("t", Map.of("line", "b"), 2, "a", "DOUBLE", 2.5));
    rig.sendFrom(3, null, row("t", tags, 3, "a", "INT32", 3, "b", "INT32", 3));
    rig.drain();
    rig.sendFrom(2, 5, row("t", tags, 3, "a", "INT32", 5));
    rig.drain();

    assertThat(rig.query("SELECT line, time, a, a_double, b, _origin FROM db_t ORDER BY time"))
        .containsExactly("a|1|1|null|2|1", "b|2|null|2.5|null|1", "a|3|5|null|3|1");

    rig.crash();
    rig.sendFrom(2, 5, delete("t", "{'match':[]}"));
    rig.drain();
    assertThat(rig.query("SELECT time FROM db_t")).isEmpty();
    assertThat(rig.query("SELECT id FROM iotdb_series")).isEmpty();
  }

  @Test
  void aMergeOfMoreRowsThanOneTransactionTakesIsWhole() {
    rig.sendFrom(1, null, cell(7, 1));
    rig.drain();
    rig.sendFrom(2, null, cell(0, 2));
    rig.drain();
    multiplyRowAtTimeZero();
    rig.sendFrom(2, 5, cell(200_002, 5));
    rig.drain();

    assertThat(rig.query("SELECT _origin, v, count(*) FROM db_t GROUP BY 1, 2 ORDER BY 2"))
        .containsExactly("1|1|1", "1|2|200001", "1|5|1");
  }

  @Test
  void aBatchThatIsRepeatedAfterAPartialCommitGivesTheSameRows() {
    rig.sendFrom(1, 4, cell(0, 4));
    rig.drain();
    multiplyRowAtTimeZero();
    rig.sendFrom(1, 4, cell(-1, 4));
    rig.sendFrom(2, 5, cell(-1, 5));
    rig.sendFrom(1, 6, delete("t", "{'match':[],'from':0}"));
    rig.execute("ALTER TABLE iotdb_offsets RENAME TO moved");
    assertThatThrownBy(rig::drain).isInstanceOf(ConnectException.class);
    rig.crash();
    assertThat(rig.query("SELECT count(*) FROM db_t")).as("after a part").containsExactly("4");
    rig.execute("ALTER TABLE moved RENAME TO iotdb_offsets");
    rig.drain();

    assertThat(cells()).containsExactly("-1|5");
  }

  @Test
  void anIgnoredDeleteDoesNotWaitForTheNamesOfItsTags() {
    rig.sendFrom(2, 5, row("t", Map.of("line", "x"), 1, "v", "INT32", 5));
    rig.sendFrom(1, 4, delete("t", FIRST_TAG_IS_X));
    rig.sendFrom(2, 5, cell(2, 5));
    rig.drain();

    assertThat(cells()).containsExactly("1|5", "2|5");
  }

  @Test
  void anOwnersDeleteWaitsForNamesIfOnlyAnotherNodeHasRows() {
    rig.sendFrom(1, null, row("other", Map.of(), 1));
    rig.drain();
    rig.sendFrom(2, null, row("t", Map.of("line", "x"), 1, "v", "INT32", 2), cell(2, 2));
    rig.drain();
    rig.sendFrom(1, 5, delete("t", FIRST_TAG_IS_X));
    rig.runFor(2_000);
    assertThat(cells()).hasSize(2);

    rig.sendTo("schema", Records.definition("t", rig.now, "line"));
    rig.runFor(2_000);
    assertThat(cells()).containsExactly("2|2");
  }

  private void multiplyRowAtTimeZero() {
    rig.execute(
        "INSERT INTO db_t (_device, _origin, time, v) SELECT _device, _origin, n, v"
            + " FROM db_t, generate_series(1, 200002) AS numbers(n) WHERE time = 0");
  }

  private static Map<String, Object> cell(long time, int value) {
    return row("t", Map.of(), time, "v", "INT32", value);
  }

  private List<String> cells() {
    return rig.query("SELECT time, v FROM db_t ORDER BY 1");
  }
}
