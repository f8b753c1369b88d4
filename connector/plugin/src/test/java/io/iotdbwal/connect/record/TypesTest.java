package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static io.iotdbwal.connect.record.Published.parse;
import static io.iotdbwal.connect.record.Published.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.change.DataType;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.testing.Corpus;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The field that {@code record.types} adds. */
class TypesTest {
  private static final String TYPES = "record.types=true";

  @TempDir Path temp;

  @ParameterizedTest
  @CsvSource({
    "row, iotdb-2.0.10/tree-types",
    "row, iotdb-2.0.1-beta/table-types",
    "tablet, iotdb-2.0.10/table-types"
  })
  void eachValueHasTheTypeOfItsPointAndNothingElseChanges(String format, String name)
      throws Exception {
    Path node = Corpus.dataNode(name);
    List<SourceRecord> records = Published.of(node, "record.format=" + format, TYPES);

    Map<String, String> named = new HashMap<>();
    for (JsonNode row : rows(records)) {
      for (Map.Entry<String, JsonNode> cell : row.path("values").properties()) {
        named.put(cell(row, cell.getKey()), row.get("types").get(cell.getKey()).asText());
      }
    }
    Map<String, String> ofPoints = new HashMap<>();
    Published.of(node, "record.format=point").stream()
        .map(Published::json)
        .filter(point -> point.get("category").asText().equals("field"))
        .forEach(p -> ofPoints.put(cell(p, p.get("column").asText()), p.get("type").asText()));
    assertThat(named).isEqualTo(ofPoints).containsValues("INT64", "TIMESTAMP", "TEXT", "STRING");

    assertThat(
            records.stream().map(record -> ((ObjectNode) json(record)).<JsonNode>without("types")))
        .containsExactlyElementsOf(
            Published.of(node, "record.format=" + format).stream().map(Published::json).toList());
    assertThat(records)
        .extracting(record -> json(record).get("op").asText() + " " + json(record).has("types"))
        .containsOnly("insert true", "delete false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "tablet"})
  void namesAreThoseOfTheValuesWithTheirNulls(String format) throws Exception {
    TabletEntry entry =
        new TabletEntry("pump")
            .tag("line", "a")
            .attribute("maker", "x")
            .field("a.b", DataType.TIMESTAMP, 7)
            .field("due", DataType.DATE, (Object) null);

    List<SourceRecord> records =
        Published.of(
            node(temp, "plant", entry.bytes(1), entry.bytes(2)),
            "record.format=" + format,
            "field.name.adjustment.mode=avro",
            TYPES);

    assertThat(json(records.get(0)).get("types"))
        .isEqualTo(parse("{\"a_u002Eb\":\"TIMESTAMP\",\"due\":\"DATE\"}"));
    assertThat(((Struct) records.get(1).value()).get("types"))
        .isSameAs(((Struct) records.get(0).value()).get("types"));
  }

  @Test
  void aTabletIsSplitInTimeThoughTypesAreMuchOfIt() throws Exception {
    TabletEntry entry = new TabletEntry("root.sg.d1");
    for (int i = 0; i < 10; i++) {
      Object[] cells = Collections.nCopies(200, Long.MIN_VALUE).toArray();
      entry.field("n".repeat(400) + i, DataType.TIMESTAMP, cells);
    }

    List<SourceRecord> records =
        Published.of(
            node(temp, "root.sg", entry.bytes(1)),
            "record.format=tablet",
            "record.max.bytes=20000",
            TYPES);

    assertThat(rows(records)).hasSize(200);
    assertThat(records).hasSizeGreaterThan(1).allMatch(each -> SizeTest.produced(each) <= 20_000);
  }

  @Test
  void aValueThatIsNoBooleanIsNamed() {
    assertThat(Keys.problemWith("record.types", "yes")).isEqualTo("It must be true or false");
    assertThat(Keys.problemWith("record.types", "TRUE")).isNull();
  }

  private static String cell(JsonNode change, String column) {
    return Stream.of("region", "file", "entry", "row")
            .map(field -> change.get("source").get(field))
            .toList()
        + column;
  }
}
