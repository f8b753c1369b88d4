package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static org.apache.avro.SchemaCompatibility.checkReaderWriterCompatibility;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.change.DataType;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.Wire;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.NameValidator;
import org.apache.avro.SchemaParseException;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Our schemas as Avro converters map them: an optional field is a union that defaults to null. */
class AvroTest {
  private static final String AVRO = "field.name.adjustment.mode=avro";

  @TempDir Path temp;

  @ParameterizedTest
  @CsvSource({"row, false", "point, false", "tablet, false", "row, true", "tablet, true"})
  void schemasAreLegalAndATopicsInsertsAndDeletesAgree(String format, boolean types)
      throws Exception {
    for (String name : List.of("iotdb-2.0.10/tree-types", "iotdb-2.0.1-beta/table-types")) {
      List<SourceRecord> records =
          Published.of(
              Corpus.dataNode(name), "record.format=" + format, "record.types=" + types, AVRO);
      SourceRecord delete =
          records.stream().filter(r -> json(r).hasNonNull("delete")).findFirst().orElseThrow();

      records.stream()
          .map(SourceRecord::valueSchema)
          .distinct()
          .forEach(schema -> assertCompatible(schema, delete.valueSchema()));
    }
  }

  @Test
  void flatRowsWithAnyCellsAreCompatible() throws Exception {
    TabletEntry entry =
        new TabletEntry("t")
            .tag("device", "v", null)
            .field("__row", DataType.INT32, null, 1)
            .field("_温", DataType.DATE, 20240229, null);

    List<SourceRecord> records =
        Published.of(node(temp, "plant", entry.bytes(1)), "record.format=flat", AVRO);

    assertCompatible(records.get(0).valueSchema(), records.get(1).valueSchema());
    assertCompatible(records.get(0).keySchema(), records.get(1).keySchema());
    assertThat(json(records.get(0)).has("__u6E29_")).isTrue();
  }

  @Test
  void gapsAndHeartbeatsAreLegal() throws Exception {
    assertThat(Published.events(temp))
        .extracting(record -> avro(record.valueSchema()).getFullName())
        .contains("io.iotdbwal.Gap", "io.iotdbwal.Heartbeat");
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "tablet"})
  void addingColumnsOfAnyNameIsCompatible(String format) throws Exception {
    TabletEntry entry = new TabletEntry("t").tag("k", "v").field("n", DataType.INT32, 1);
    byte[] before = entry.bytes(1);
    for (String name : List.of("a.b", "a_b", "a b", "1x", "温度", "n".repeat(300))) {
      entry.field(name, DataType.DATE, 20240229).tag(name + ".", "v").attribute(name + "!", "v");
    }
    byte[] delete = Entries.tableDelete(3, new Wire().i8(0), "a.b");
    Path node = node(temp, "plant", before, entry.bytes(2), delete);

    List<SourceRecord> records = Published.of(node, "record.format=" + format, AVRO);

    assertCompatible(records.get(0).valueSchema(), records.get(1).valueSchema());
    assertThat(json(records.get(1)).get("values")).hasSize(7);
    assertThat(json(records.get(1)).get("values").has("a_u002Eb")).isTrue();
    assertThat(json(records.get(2)).at("/delete/0/columns/0").asText()).isEqualTo("a_u002Eb");
    Schema unadjusted = Published.of(node, "record.format=" + format).get(1).valueSchema();
    assertThatThrownBy(() -> avro(unadjusted)).isInstanceOf(SchemaParseException.class);
  }

  private static void assertCompatible(Schema one, Schema other) {
    assertThat(
            checkReaderWriterCompatibility(avro(one), avro(other))
                .getResult()
                .getIncompatibilities())
        .isEmpty();
    assertThat(
            checkReaderWriterCompatibility(avro(other), avro(one))
                .getResult()
                .getIncompatibilities())
        .isEmpty();
  }

  private static org.apache.avro.Schema avro(Schema schema) {
    return new org.apache.avro.Schema.Parser(NameValidator.STRICT_VALIDATOR)
        .parse(Published.JSON.valueToTree(definition(schema)).toString());
  }

  private static Object definition(Schema schema) {
    Object type =
        switch (schema.type()) {
          case INT32 -> "int";
          case INT64 -> "long";
          case FLOAT32 -> "float";
          case FLOAT64 -> "double";
          case ARRAY -> Map.of("type", "array", "items", definition(schema.valueSchema()));
          case MAP -> Map.of("type", "map", "values", definition(schema.valueSchema()));
          case STRUCT ->
              Map.of(
                  "type", "record",
                  "name", schema.name(),
                  "fields", schema.fields().stream().map(AvroTest::field).toList());
          default -> schema.type().getName();
        };
    return schema.isOptional() ? List.of("null", type) : type;
  }

  private static Map<String, Object> field(Field field) {
    Map<String, Object> definition =
        new HashMap<>(Map.of("name", field.name(), "type", definition(field.schema())));
    if (field.schema().isOptional()) {
      definition.put("default", null);
    }
    return definition;
  }
}
