package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.delete;
import static io.iotdbwal.sink.Records.row;
import static io.iotdbwal.sink.Records.treeRow;
import static io.iotdbwal.sink.Records.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The target's offsets and rows never disagree. */
class OffsetsTest extends OnDatabase {
  private static final TopicPartition R1 = new TopicPartition("r1", 0);

  @Test
  void aFailedBatchLeavesNeitherRowsNorOffsets() {
    rig.send("r1", row("a", Map.of(), 1), row("b", Map.of(), 1));
    rig.drain();
    rig.execute("ALTER TABLE db_b RENAME TO away_b; CREATE TABLE db_b (x INTEGER)");
    rig.send(
        "r1", row("a", Map.of(), 2), delete("a", "{'match':[],'to':1}"), row("b", Map.of(), 2));
    assertThatThrownBy(rig::drain).hasMessageContaining("In the table \"db_b\"");
    assertThat(rig.query("SELECT time, last_offset FROM db_a, iotdb_offsets"))
        .containsExactly("1|1");

    rig.crash();
    rig.execute("DROP TABLE db_b; ALTER TABLE away_b RENAME TO db_b");
    rig.drain();
    assertThat(rig.query("SELECT time, last_offset FROM db_a, iotdb_offsets"))
        .containsExactly("2|4");
  }

  @Test
  void aTaskThatWasReplacedCannotWriteItsOldBatchOverNewerRows() {
    try (SinkRig successor = new SinkRig(rig.settings)) {
      rig.drain();
      for (SinkRig each : List.of(rig, successor)) {
        each.kafka.append("r1", 0, "c/1/r1", value(1), null);
      }
      rig.runFor(200);
      successor.kafka.append("r1", 0, "c/1/r1", value(2), null);
      successor.drain();

      assertThat(rig.sink().committable(Map.of(R1, new OffsetAndMetadata(1)))).isEmpty();
      assertThat(rig.query("SELECT v, last_offset FROM db_t, iotdb_offsets"))
          .containsExactly("2|1");
    }
  }

  @Test
  void theGroupIsToldOfWhatIsCommittedAndARevokedPartitionIsWrittenFirst() {
    rig.settings.put("batch.linger.ms", "60000");
    rig.send("r1", row("t", Map.of(), 1), row("t", Map.of(), 2));
    rig.drain();
    assertThat(rig.query("SELECT * FROM iotdb_offsets")).isEmpty();
    assertThat(rig.sink().committable(Map.of(R1, new OffsetAndMetadata(2))))
        .containsEntry(R1, new OffsetAndMetadata(2));

    rig.send("r1", row("t", Map.of(), 3));
    rig.drain();
    rig.sink().revoke(Set.of(R1));
    assertThat(rig.query("SELECT count(*), max(last_offset) FROM db_t, iotdb_offsets"))
        .containsExactly("3|2");
  }

  /** Other ids would give each row of an existing copy a second time. */
  @Test
  void format1HasTheseIds() {
    rig.send(
        "r1",
        row("t", Map.of("unit", "温", "line", "a"), 1),
        treeRow("root.sg.d", 1, "v", "INT32", 1));
    rig.drain();

    assertThat(rig.query("SELECT format, _device, _series FROM iotdb_sink, db_t, root_sg"))
        .containsExactly(
            "1|c40a36e2-4b76-3ba8-2233-6d6bdf5a5669|0a1b94d4-776e-8187-de08-8d062b561dfd");
  }

  @Test
  void aNewerFormatIsLeftAlone() {
    rig.drain();
    rig.crash();
    rig.execute("UPDATE iotdb_sink SET format = 2");

    assertThatThrownBy(rig::drain).hasMessageContaining("format [2]");
  }

  private static byte[] value(int v) {
    return Json.bytes(with(row("t", Map.of(), 1, "v", "INT32", v), "source", Records.source("r1")));
  }
}
