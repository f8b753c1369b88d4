package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.json;
import static io.iotdbwal.sink.Records.row;
import static io.iotdbwal.sink.Records.treeRow;
import static io.iotdbwal.sink.Records.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.iotdbwal.testing.servers.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

/** What cannot be applied exactly stops the task, with the setting that fixes it. */
class RefusalsTest extends OnDatabase {
  @Test
  void aRowWithoutTypes() {
    rig.send("r1", with(row("t", Map.of(), 1, "v", "INT32", 1), "types", null));
    assertRefused("record.types=true");
  }

  @Test
  void aDevicesKey() {
    Map<String, Object> insert = with(treeRow("root.sg.d", 1), "source", Records.source("r1"));
    rig.kafka.append("r1", 0, "root.sg.d", Json.bytes(insert), null);
    assertRefused("record.key=region");
  }

  @Test
  void aFlatRecord() {
    rig.sendTo("r1", json("{'time':1,'v':1,'__region':'r1'}"));
    assertRefused("record.format to row, point or tablet");
  }

  @Test
  void aForeignTombstone() {
    rig.kafka.append("r1", 0, "k", null, null);
    assertRefused("It has no value");
  }

  @Test
  void aColumnThatTheHeaderConverterTookForADate() {
    rig.sendWithFloats(
        "r1",
        row("t", Map.of(), 1, "2020-01-01", "DOUBLE", -0.0),
        "[{\"row\":0,\"column\":\"2020-01-01\",\"value\":\"-0.0\"}]");
    assertRefused("header.converter=org.apache.kafka.connect.storage.StringConverter");
  }

  @Test
  void aForeignRecordComesAfterAllEarlierOnesAndCanBeSkipped() throws IOException {
    rig.converter = value -> value;
    rig.send("r1", row("t", Map.of(), 1));
    rig.kafka.append("r1", 0, "k", new byte[] {0, 0, 0, 7}, null);
    rig.send("r1", row("t", Map.of(), 2));
    assertRefused("offset 1 of partition 0 of the topic r1");
    assertThat(rig.query("SELECT time FROM db_t")).containsExactly("1");

    rig.crash();
    String manual = Files.readString(Checkout.root().resolve("docs/sink.md"));
    int start = manual.indexOf("INSERT INTO iotdb_offsets");
    String skip = manual.substring(start, manual.indexOf(';', start));
    rig.execute(skip.replace("iotdb.plant.pump", "r1").replace("1234", "1"));
    rig.drain();
    assertThat(rig.query("SELECT time FROM db_t ORDER BY 1")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource({"'a\\.b\\..*', 1", "'a\\.b[.-].*', 0"})
  void aSubscriptionWithoutTheGapTopicIsOnlyWarnedOf(String regex, int warnings) {
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    Logger logger = (Logger) LoggerFactory.getLogger(GapTopicCheck.class);
    logger.addAppender(log);
    rig.settings.put("topics.regex", regex);
    rig.send("a.b.db.t", row("t", Map.of(), 1), row("t", Map.of(), 2));
    rig.drain();
    logger.detachAppender(log);

    assertThat(log.list).hasSize(warnings);
    assertThat(rig.query("SELECT time FROM db_t")).hasSize(2);
  }

  private void assertRefused(String advice) {
    assertThatThrownBy(rig::drain).isInstanceOf(DataException.class).hasMessageContaining(advice);
  }
}
