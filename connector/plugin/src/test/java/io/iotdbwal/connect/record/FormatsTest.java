package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static io.iotdbwal.connect.record.Published.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.DataType;
import io.iotdbwal.connect.Repeats;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.Wire;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Points and tablets carry the same changes as rows, which CorpusTest compares with those sent. */
class FormatsTest {
  @TempDir Path temp;

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.Corpus#cases")
  void everyFormatCarriesTheSameChanges(String name) throws Exception {
    Path node = Corpus.dataNode(name);
    List<JsonNode> expected = rows(Published.of(node));

    List<SourceRecord> points = Published.of(node, "record.format=point");

    assertThat(expected).isNotEmpty();
    assertThat(rows(points)).isEqualTo(expected);
    assertThat(points).allMatch(point -> point.valueSchema() == points.get(0).valueSchema());
    assertThat(rows(Published.of(node, "record.format=tablet"))).isEqualTo(expected);
    assertThat(rows(Published.of(node, "record.format=tablet", "record.key=device")))
        .isEqualTo(expected);
  }

  @Test
  void singleRowsOfOneEntryJoinWhileTheirDeviceAndColumnsStay() throws Exception {
    String[][] rows = {{"d1", "a"}, {"d1", "a"}, {"d2", "a"}, {"d2", "b"}, {"d2", "b"}};
    Wire entry = Entries.header(8, 15, 1).i32(rows.length);
    for (int i = 0; i < rows.length; i++) {
      entry.i64(i).str("root.sg." + rows[i][0]).i32(1).schema(rows[i][1], Entries.INT64);
      entry.i8(Entries.INT64).i64(i).i8(0);
    }

    List<SourceRecord> records =
        Published.of(node(temp, "root.sg", entry.bytes()), "record.format=tablet");

    assertThat(records)
        .extracting(record -> json(record).get("time").toString())
        .containsExactly("[0,1]", "[2]", "[3,4]");
  }

  @Test
  void pointsKeepAttributesAndRowsWithOnlyTags() throws Exception {
    TabletEntry entry =
        new TabletEntry("pump")
            .tag("line", "a", "b")
            .attribute("maker", "x", null)
            .field("idle", DataType.BOOLEAN, null, null)
            .field("due", DataType.TIMESTAMP, 7, null);

    List<SourceRecord> records =
        Published.of(node(temp, "plant", entry.bytes(1)), "record.format=point");

    assertThat(records)
        .extracting(
            record ->
                Stream.of("tags/line", "time", "column", "category", "type", "source/column")
                    .map(field -> json(record).at("/" + field).asText())
                    .collect(Collectors.joining(" ")))
        .containsExactly(
            "a 1 maker attribute STRING 1", "a 1 due field TIMESTAMP 3", "b 2 null null null 0");
    assertThat(json(records.get(0)).get("value_string").asText()).isEqualTo("x");
    assertThat(json(records.get(1)).get("value_int64").asLong()).isEqualTo(7);
  }

  @ParameterizedTest
  @CsvSource({
    "point, region, iotdb-2.0.1-beta/table-types",
    "point, device, iotdb-2.0.10/tree-types",
    "tablet, region, iotdb-2.0.10/fragments",
    "tablet, region, iotdb-1.3.3/tree-types",
    "tablet, device, iotdb-2.0.1-beta/table-types"
  })
  void resumesAtArbitraryRecords(String format, String key, String name) {
    try (TaskRig rig = new TaskRig(Corpus.dataNode(name))) {
      rig.set("record.format", format).set("record.key", key).set("record.max.bytes", 6000);
      assertResumes(rig, 20);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"point", "tablet"})
  void resumesAtEveryRecordOfAnEntryWithNullsAndRejectedRows(String format) throws Exception {
    String text = "x".repeat(1500);
    TabletEntry entry =
        new TabletEntry("pump")
            .field("first", DataType.INT32, 1, null, 3, null, 5, 6)
            .tag("line", "a", "a", "a", "b", "b", "b")
            .field("text", DataType.TEXT, text, null, text.repeat(9), text, text, text)
            .field("last", DataType.INT32, null, null, 3, 4, null, 6);
    try (TaskRig rig = new TaskRig(node(temp, "plant", entry.bytes(1)))) {
      assertResumes(rig.set("record.format", format).set("record.max.bytes", 6000), 1000);
      assertThat(rig.gaps()).hasSize(1);
    }
  }

  /** Restarts about {@code stops} times, each time with records whose offsets are not stored. */
  private static void assertResumes(TaskRig rig, int stops) {
    List<JsonNode> expected = rig.set("slot.mode", "off").start().drain().records();
    assertThat(expected).hasSizeGreaterThan(2);
    rig.stop();
    Random random = new Random(expected.size());
    Set<Integer> restarts = new HashSet<>();
    while (true) {
      int stored = rig.sent().size();
      List<SourceRecord> sent =
          rig.set("max.batch.size", 1 + random.nextInt(300)).start().drain().sent();
      int[] unstored =
          IntStream.range(stored, sent.size())
              .filter(i -> !sent.get(i).topic().equals(TaskRig.HEARTBEATS))
              .toArray();
      if (unstored.length == 0) {
        break;
      }
      assertThat(stored).as("records stored").isLessThan(50 * expected.size());
      int next = Math.min(unstored.length - 1, random.nextInt(1 + 2 * expected.size() / stops));
      restarts.add(rig.commitFirst(unstored[next] + 1).stop().records().size());
    }
    Repeats.assertSame(rig.records(), restarts, expected);
  }
}
