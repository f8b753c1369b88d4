package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.gaps;
import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static io.iotdbwal.connect.record.Published.parse;
import static io.iotdbwal.connect.record.Published.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.change.DataType;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code record.format=flat}. */
class FlatTest {
  private static final String FLAT = "record.format=flat";

  @TempDir Path temp;

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.Corpus#cases")
  void flatRecordsCarryTheSameChangesAsRows(String name) throws Exception {
    List<SourceRecord> rows = Published.of(Corpus.dataNode(name), "record.key=device");

    List<SourceRecord> records = Published.of(Corpus.dataNode(name), FLAT, "record.types=true");

    assertThat(records).isNotEmpty().hasSameSizeAs(rows).noneMatch(Published::isGap);
    for (int i = 0; i < rows.size(); i++) {
      SourceRecord row = rows.get(i);
      SourceRecord flat = records.get(i);
      assertThat(flat.sourceOffset()).isEqualTo(row.sourceOffset());
      assertThat(flat.headers()).isEqualTo(row.headers());
      if (row.valueSchema().field("delete") != null) {
        assertThat(List.of(flat.topic(), flat.key(), flat.value()))
            .containsExactly("iotdb-deletes", row.key(), row.value());
      } else {
        Struct key = (Struct) flat.key();
        assertThat(List.of(flat.topic(), key.get("device"), key.get("time")))
            .containsExactly(row.topic(), row.key(), ((Struct) row.value()).get("time"));
        assertThat(json(flat)).isEqualTo(flattened(row));
      }
    }
  }

  @Test
  void aSchemaHasOnlyWhatItsRowSetsAndIsMadeOnce() throws Exception {
    TabletEntry entry =
        new TabletEntry("pump")
            .tag("line", "a", null, "a", "a")
            .attribute("maker", "x", null, null, null)
            .field("rpm", DataType.INT32, 1, null, null, null)
            .field("temp", DataType.DOUBLE, 1.5, null, 3.5, 4.5);

    List<SourceRecord> records = Published.of(node(temp, "plant", entry.bytes(1)), FLAT);

    assertThat(records)
        .extracting(FlatTest::columns)
        .containsExactly("line maker rpm temp", "", "line temp", "line temp");
    assertThat(records.get(1).key()).hasToString("Struct{device=pump,time=2}");
    assertThat(records.get(3).valueSchema()).isSameAs(records.get(2).valueSchema());
  }

  @Test
  void moreSubsetsOfColumnsThanTheCacheHoldsAllComeOut() throws Exception {
    int columns = 13;
    TabletEntry entry = new TabletEntry("root.sg.d1");
    for (int i = 0; i < columns; i++) {
      int bit = 1 << i;
      Stream<Integer> cells =
          IntStream.range(0, 1 << columns).mapToObj(r -> (r & bit) == 0 ? null : bit);
      entry.field("s" + bit, DataType.INT32, cells.toArray());
    }

    List<SourceRecord> records =
        Published.of(node(temp, "root.sg", entry.bytes(1), entry.bytes(2)), FLAT);

    assertThat(records).hasSize(2 << columns);
    for (SourceRecord record : records) {
      Struct value = (Struct) record.value();
      Stream<Field> set = value.schema().fields().stream().filter(f -> f.name().startsWith("s"));
      assertThat(set.mapToInt(field -> value.getInt32(field.name())).sum())
          .isEqualTo(value.get("__row"));
    }
    assertThat(records.get(1 << columns).valueSchema())
        .isEqualTo(records.get(0).valueSchema())
        .isNotSameAs(records.get(0).valueSchema());
  }

  /** A schema of its own takes more heap than the rest of such a record. */
  @Test
  void newSchemasCountTowardsTheUnacknowledgedBytes() throws Exception {
    int sharing = rowsReadAhead(row -> 0);

    assertThat(rowsReadAhead(row -> row)).isBetween(sharing / 4, sharing * 2 / 5);
  }

  /** Each row sets the half of 200 columns that its seed chooses. */
  private int rowsReadAhead(IntUnaryOperator seedOfRow) throws Exception {
    Object[][] columns = new Object[200][1000];
    for (int row = 0; row < 1000; row++) {
      List<Object[]> shuffled = new ArrayList<>(Arrays.asList(columns));
      Collections.shuffle(shuffled, new Random(seedOfRow.applyAsInt(row)));
      for (Object[] column : shuffled.subList(0, 100)) {
        column[row] = row;
      }
    }
    TabletEntry entry = new TabletEntry("root.sg.d1");
    for (int i = 0; i < columns.length; i++) {
      entry.field("sensor" + i, DataType.INT32, columns[i]);
    }
    try (TaskRig rig = new TaskRig(node(temp, "root.sg", entry.bytes(1)))) {
      rig.set("record.format", "flat").set("max.batch.size", 10);
      rig.set("max.unacknowledged.bytes", 3_000_000).start();
      for (int polled = 1; polled > 0; ) {
        polled = rig.poll().size();
      }
      return rig.records().size();
    }
  }

  @Test
  void resumesAfterEachRowOfAnEntry() throws Exception {
    TabletEntry entry =
        new TabletEntry("pump")
            .tag("line", "a", null, "a", "b")
            .field("rpm", DataType.INT32, 1, null, null, 4)
            .field("temp", DataType.DOUBLE, 1.5, null, 3.5, null);
    Path node = node(temp, "plant", entry.bytes(1));
    List<JsonNode> whole = Published.of(node, FLAT).stream().map(Published::json).toList();
    assertThat(whole).hasSize(4);

    for (SourceRecord last : Published.of(node, FLAT)) {
      try (TaskRig rig = new TaskRig(node).set("slot.mode", "off").set("record.format", "flat")) {
        List<Object> keys = rig.start().drain().sent().stream().map(SourceRecord::key).toList();
        assertThat(keys).contains(last.key());
        rig.commitFirst(keys.indexOf(last.key()) + 1).stop().start().drain();

        assertThat(rig.records()).isEqualTo(whole);
      }
    }
  }

  @Test
  void aNullifiedFloatIsTheOnlyNullSoThatItReplacesAnOlderValue() throws Exception {
    TabletEntry entry =
        new TabletEntry("root.sg.d1")
            .field("unset", DataType.DOUBLE, (Object) null)
            .field("device", DataType.DOUBLE, Double.NaN);

    SourceRecord record =
        Published.of(
                node(temp, "root.sg", entry.bytes(1)), FLAT, "special.float.handling.mode=nullify")
            .get(0);

    assertThat(columns(record)).isEqualTo("device_");
    assertThat(json(record).get("device_").isNull()).isTrue();
    assertThat(record.headers().lastWithName("iotdbwal.special_floats").value())
        .isEqualTo("[{\"row\":0,\"column\":\"device_\",\"value\":\"NaN\"}]");
  }

  @Test
  void columnsNamedLikeItsOwnFieldsGainAnUnderscoreInInsertsAndDeletes() throws Exception {
    TabletEntry entry = new TabletEntry("t").tag("device", "d");
    for (String name : List.of("device_", "TIME", "__region", "__region_", "device_id", "_a")) {
      entry.field(name, DataType.INT32, 1);
    }
    byte[] delete = Entries.tableDelete(2, new Wire().i8(0), "__region");

    List<SourceRecord> records = Published.of(node(temp, "plant", entry.bytes(1), delete), FLAT);

    assertThat(columns(records.get(0)))
        .isEqualTo("device_ device__ TIME_ __region_ __region__ device_id _a");
    assertThat(json(records.get(0)).get("device").asText()).isEqualTo("t,device=d");
    assertThat(json(records.get(0)).get("__region").asText()).isEqualTo(records.get(1).key());
    assertThat(json(records.get(1)).at("/delete/0/columns")).isEqualTo(parse("[\"__region_\"]"));
  }

  @Test
  void aNameThatADamagedEntryHasInTwoCategoriesIsAGap() throws Exception {
    TabletEntry entry =
        new TabletEntry("t").tag("k", "a", "b").field("k", DataType.STRING, "c", null);

    List<SourceRecord> records = Published.of(node(temp, "plant", entry.bytes(1)), FLAT);

    assertThat(gaps(records)).singleElement().asString().contains("corrupt", "is logged twice");
    assertThat(records)
        .filteredOn(record -> !Published.isGap(record))
        .extracting(record -> json(record).get("k").asText())
        .containsExactly("b");
  }

  @Test
  void anUnknownTimeUnitIsLeftOut() throws Exception {
    Path node = node(temp, "root.sg", Entries.row(1, 1));
    assertThat(json(Published.of(node, FLAT).get(0)).get("__time_unit").asText()).isEqualTo("ms");

    Files.move(node.resolveSibling("confignode"), temp.resolve("elsewhere"));

    assertThat(json(Published.of(node, FLAT).get(0)).has("__time_unit")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "record.columns=table, would write the added nulls over stored values",
    "gap.topic=iotdb-deletes, deletes go to iotdb-deletes",
    "heartbeat.topic=iotdb-deletes, deletes go to iotdb-deletes",
    "notification.sink.topic.name=iotdb-deletes, deletes go to iotdb-deletes"
  })
  void settingsThatCannotGoWithItAreRefused(String setting, String message) throws Exception {
    Path node = node(temp, "root.sg", Entries.row(1, 1));

    assertThatThrownBy(
            () -> Published.of(node, FLAT, "notification.enabled.channels=sink", setting))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll(setting.substring(0, setting.indexOf('=')), FLAT, message);
  }

  @Test
  void otherFormatsLeaveTheNameOfTheDeletesTopicFree() throws Exception {
    Path node = node(temp, "root.sg", Entries.treeDelete(1, "root.sg.**", 0, 5));

    assertThat(Published.of(node, "gap.topic=iotdb-deletes"))
        .extracting(SourceRecord::topic)
        .containsExactly("iotdb.root.sg");
  }

  /** The names of the fields that are cells, each of which must be optional. */
  private static String columns(SourceRecord record) {
    List<Field> cells =
        record.valueSchema().fields().stream()
            .filter(field -> !field.name().matches("device|time|__.*[^_]"))
            .toList();
    assertThat(cells).extracting(Field::schema).allMatch(Schema::isOptional);
    return String.join(" ", cells.stream().map(Field::name).toList());
  }

  /** What the manual says that an insert in row format, keyed by device, becomes. */
  private static JsonNode flattened(SourceRecord record) {
    JsonNode row = rows(List.of(record)).get(0);
    ObjectNode flat = Published.JSON.createObjectNode().put("device", (String) record.key());
    flat.set("time", row.get("time"));
    for (String group : List.of("tags", "attributes", "values")) {
      row.path(group).properties().forEach(cell -> flat.set(cell.getKey(), cell.getValue()));
    }
    for (Map.Entry<String, JsonNode> field : row.properties()) {
      if (List.of("database", "table").contains(field.getKey())) {
        flat.set("__" + field.getKey(), field.getValue());
      }
    }
    for (Map.Entry<String, JsonNode> field : row.get("source").properties()) {
      if (List.of("epoch", "file", "entry", "row", "time_unit").contains(field.getKey())) {
        flat.set("__" + field.getKey(), field.getValue());
      }
    }
    return flat.put("__region", (String) record.sourcePartition().get("wal"))
        .put("__snapshot", "false");
  }
}
