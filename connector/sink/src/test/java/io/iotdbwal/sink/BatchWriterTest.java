package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The task reads on while a batch is written, and counts no batch before its commit. */
class BatchWriterTest extends OnDatabase {
  private static final TopicPartition R1 = new TopicPartition("r1", 0);

  @BeforeEach
  void writeEachRecordByItself() {
    rig.settings.put("batch.max.bytes", "1");
    rig.send("r1", row("a", Map.of(), 1), row("b", Map.of(), 1));
    rig.drain();
  }

  @Test
  @Tag("postgres")
  void aBatchThatWaitsForTheDatabaseHoldsUpNoPollAndIsNotReportedToTheGroup() throws SQLException {
    try (Connection other = rig.connect()) {
      other.setAutoCommit(false);
      other.createStatement().execute("LOCK TABLE db_a");
      rig.send("r1", row("a", Map.of(), 2));

      assertThat(rig.poll()).isTrue();
      assertThat(committable(3)).containsEntry(R1, new OffsetAndMetadata(2));
    }
    rig.poll();

    assertThat(committable(3)).containsEntry(R1, new OffsetAndMetadata(3));
    assertThat(rig.query("SELECT time FROM db_a")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void noBatchIsWrittenAfterOneThatFailed() {
    rig.execute("ALTER TABLE db_b RENAME TO away_b");
    rig.send("r1", row("b", Map.of(), 2), row("a", Map.of(), 2));

    assertThatThrownBy(rig::poll).hasMessageContaining("In the table \"db_b\"");
    assertThat(rig.query("SELECT time, last_offset FROM db_a, iotdb_offsets"))
        .containsExactly("1|1");
  }

  @Test
  void theFailureOfTheLastBatchIsReportedWithoutFurtherRecords() {
    rig.execute("ALTER TABLE db_b RENAME TO away_b");
    rig.send("r1", row("b", Map.of(), 2));
    rig.poll();

    assertThat(committable(3)).containsEntry(R1, new OffsetAndMetadata(2));
    assertThatThrownBy(rig::poll).hasMessageContaining("In the table \"db_b\"");
  }

  @Test
  void stoppingWaitsForTheBatchThatIsBeingWritten() {
    rig.send("r1", row("a", Map.of(), 2));
    rig.poll();
    rig.sink().close();

    assertThat(rig.query("SELECT count(*), max(last_offset) FROM db_a, iotdb_offsets"))
        .containsExactly("2|2");
  }

  private Map<TopicPartition, OffsetAndMetadata> committable(long consumed) {
    return rig.sink().committable(Map.of(R1, new OffsetAndMetadata(consumed)));
  }
}
