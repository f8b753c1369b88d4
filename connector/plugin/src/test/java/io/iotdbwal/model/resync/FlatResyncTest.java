package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.TimeRange;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Resyncs and drops under {@code record.format=flat}. */
class FlatResyncTest extends ResyncScenario {
  private static final String DELETES = "iotdb-deletes";

  @BeforeEach
  void useFlat() {
    table();
    rig.set("record.format", "flat");
  }

  @Test
  void thePartsOfASplitRowShareAKeyAndMergeToTheRow() {
    Map<String, Long> cells = new HashMap<>();
    for (long column = 0; column < 300; column++) {
      cells.put("column_" + column, column);
      db.insert(0, 1, Map.of("column_" + column, column));
    }

    List<JsonNode> parts = rig.set("record.max.bytes", 4096).start().settle().task.records();

    Map<String, Long> merged = new HashMap<>();
    for (JsonNode part : parts) {
      assertThat(part.get("__snapshot").asText()).isEqualTo("initial");
      part.propertyStream()
          .filter(field -> field.getKey().startsWith("column_"))
          .forEach(field -> merged.put(field.getKey(), field.getValue().asLong()));
    }
    assertThat(merged).isEqualTo(cells);
    assertThat(parts).hasSizeGreaterThan(1);
    assertThat(sentTo("iotdb.").stream().map(SourceRecord::key).distinct()).hasSize(1);
    assertThat(rig.gapIds()).isEmpty();
  }

  @Test
  void aResyncSendsNoClearAndSaysWhy() throws IOException {
    flushed(0, 1, 3);
    rig.set("snapshot.clear.mode", "always").start().settle().request(TimeRange.ALL, true);

    rig.settle();

    assertThat(rig.task.records())
        .filteredOn(row -> row.get("__snapshot").asText().equals("request"))
        .hasSize(3);
    assertThat(sentTo(DELETES)).isEmpty();
    assertThat(last("COMPLETED").get("message").asText())
        .contains("No delete was sent", "record.format=flat");
  }

  @Test
  void theDeleteOfADroppedDatabaseGoesToTheDeletesTopic() {
    Feed feed = new Feed(rig);
    rig.start().settle();
    write(0, 1, 3);
    rig.settle();

    feed.hasDatabase = false;
    db.wal.remove();
    rig.settle();

    assertThat(sentTo("iotdb.")).hasSize(3);
    assertThat(sentTo(DELETES))
        .singleElement()
        .extracting(record -> record.value().toString())
        .asString()
        .contains("op=delete", "table=t0", "snapshot=drop");
  }

  private List<SourceRecord> sentTo(String prefix) {
    return rig.task.sent().stream().filter(record -> record.topic().startsWith(prefix)).toList();
  }
}
