package io.iotdbwal.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The compatibility test's comparison must notice each kind of change, and allow additions. */
class ComparisonTest {
  private record Cell(String name, Schema schema, Object value) {}

  /** A record's parts, for a test to change. */
  private static final class Draft {
    final Map<String, Object> offset = new HashMap<>(Map.of("file", 1L, "entry", 2L));
    final ConnectHeaders headers = new ConnectHeaders();
    final List<Cell> cells =
        new ArrayList<>(
            List.of(
                new Cell("count", SchemaBuilder.int32().parameter("unit", "rpm").build(), 7),
                new Cell("absent", Schema.OPTIONAL_STRING_SCHEMA, null),
                new Cell("floats", SchemaBuilder.array(Schema.FLOAT64_SCHEMA), List.of(-0.0, 1.5)),
                new Cell(
                    "tags",
                    SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA),
                    Map.of("line", "a"))));
    String partition = "c/1/db-1";
    String topic = "iotdb.db";
    Schema keySchema = Schema.STRING_SCHEMA;
    String key = "k";
    String name = "Values";
    Long timestamp;

    Draft() {
      headers.addString("floats", "[]");
    }

    void value(int cell, Object value) {
      cells.set(cell, new Cell(cells.get(cell).name(), cells.get(cell).schema(), value));
    }

    void schema(int cell, Schema schema, Object value) {
      cells.set(cell, new Cell(cells.get(cell).name(), schema, value));
    }

    JsonNode toJson() {
      SchemaBuilder schema = SchemaBuilder.struct().name(name);
      cells.forEach(cell -> schema.field(cell.name(), cell.schema()));
      Struct values = new Struct(schema.build());
      cells.forEach(cell -> values.put(cell.name(), cell.value()));
      Schema outer = SchemaBuilder.struct().field("values", values.schema()).build();
      Struct value = new Struct(outer).put("values", values);
      Map<String, String> source = Map.of("wal", partition);
      return new RecordJson()
          .of(
              new SourceRecord(
                  source, offset, topic, null, keySchema, key, outer, value, timestamp, headers));
    }
  }

  static Stream<Arguments> incompatibleChanges() {
    return Stream.of(
        change("partition was", d -> d.partition = "c/1/db-2"),
        change("offset was", d -> d.offset.put("entry", 3L)),
        change("offset was", d -> d.offset.put("added", 0L)),
        change("offset was", d -> d.offset.remove("file")),
        change("topic was", d -> d.topic = "iotdb.other"),
        change("timestamp was", d -> d.timestamp = 1L),
        change("key was", d -> d.key = "other"),
        change("key was", d -> d.keySchema = Schema.OPTIONAL_STRING_SCHEMA),
        change("values name was", d -> d.name = "Fields"),
        change("absent is missing", d -> d.cells.remove(1)),
        change("absent is missing or out of order", d -> Collections.swap(d.cells, 0, 1)),
        change("absent optional was", d -> d.schema(1, Schema.STRING_SCHEMA, "")),
        change("absent type was", d -> d.schema(1, Schema.OPTIONAL_INT64_SCHEMA, null)),
        change(
            "absent default was",
            d -> d.schema(1, SchemaBuilder.string().optional().defaultValue("x"), null)),
        change("count parameter unit was", d -> d.schema(0, Schema.INT32_SCHEMA, 7)),
        change(
            "floats values type was",
            d -> d.schema(2, SchemaBuilder.array(Schema.FLOAT32_SCHEMA), List.of(-0f, 1.5f))),
        change("count was 7, and is 8", d -> d.value(0, 8)),
        change("absent was null", d -> d.value(1, "now set")),
        change("floats[0] was", d -> d.value(2, List.of(0.0, 1.5))),
        change("floats[1] was", d -> d.value(2, List.of(-0.0, Math.nextUp(1.5)))),
        change("floats was", d -> d.value(2, List.of(-0.0, 1.5, 2.0))),
        change("tags was", d -> d.value(3, Map.of("line", "a", "unit", "b"))),
        change("headers.floats is missing", d -> d.headers.clear()),
        change("headers.floats was", d -> d.headers.clear().addString("floats", "[0]")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("incompatibleChanges")
  void noticesAChangedRecord(String message, Consumer<Draft> change) {
    assertThat(RecordComparison.differences(record(d -> {}), record(change)))
        .singleElement()
        .asString()
        .contains(message);
  }

  @Test
  void allowsAddedFieldsParametersAndHeaders() {
    JsonNode extended =
        record(
            d -> {
              d.schema(0, SchemaBuilder.int32().parameter("unit", "rpm").parameter("a", "b"), 7);
              d.cells.add(1, new Cell("added", Schema.OPTIONAL_BOOLEAN_SCHEMA, true));
              d.headers.clear().addString("added", "x").addString("floats", "[]");
            });

    assertThat(RecordComparison.differences(record(d -> {}), extended)).isEmpty();
  }

  @Test
  void noticesRecordsThatAreLostRepeatedOrReordered() {
    JsonNode first = record(d -> {});
    JsonNode second = record(d -> d.offset.put("entry", 3L));
    Outcome released = published(first, second);

    assertThat(released.differencesIn(published(first, second))).isEmpty();
    assertThat(released.wrongRecordsIn(published(first))).isEmpty();
    assertThat(released.differencesIn(published(first)))
        .containsExactly("The last 1 records of p are missing");
    assertThat(released.wrongRecordsIn(published(second, first))).hasSize(1);
    assertThat(released.wrongRecordsIn(published(first, second, second))).hasSize(1);
  }

  @Test
  void noticesChangedHeartbeatsOffsetsGaugesAndFiles() {
    Outcome released = state(record(d -> {}), 1, Map.of("FileGap", 1), "a");

    assertThat(
            released.differencesIn(state(record(d -> {}), 1, Map.of("FileGap", 1, "New", 0), "a")))
        .isEmpty();
    assertThat(
            released.differencesIn(state(record(d -> d.key = "x"), 2, Map.of("FileGap", 0), "b")))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("The last heartbeat of p: key was"),
            line -> assertThat(line).startsWith("The offset of p was"),
            line -> assertThat(line).isEqualTo("Gauges bean FileGap was 1, and is 0"),
            line -> assertThat(line).startsWith("The list of changed files was"));
  }

  @Test
  void diagnosticsMayGainFieldsButNotFiles() {
    JsonNode released = Json.of(List.of(Map.of("cause", "missing")));
    JsonNode extended = Json.of(List.of(Map.of("cause", "missing", "added", 1)));
    JsonNode changed = Json.of(List.of(Map.of("cause", "corrupt")));
    JsonNode longer = Json.of(List.of(Map.of("cause", "missing"), Map.of("cause", "missing")));

    assertThat(Outcome.gaugeDifferences(released, extended)).isEmpty();
    assertThat(Outcome.gaugeDifferences(released, changed)).hasSize(1);
    assertThat(Outcome.gaugeDifferences(released, longer)).hasSize(1);
  }

  @Test
  void replacesOnlyTheTimesThatLieWithinTheRun() {
    Placeholders placeholders = new Placeholders(Path.of("/run"));
    long now = System.currentTimeMillis();
    ObjectNode json = Json.object().put("sent_at", now).put("detected_at", now / 1000);

    assertThat(placeholders.in(json)).isEqualTo(json.deepCopy().put("sent_at", "<now>"));
  }

  private static Arguments change(String message, Consumer<Draft> change) {
    return arguments(message, change);
  }

  private static JsonNode record(Consumer<Draft> change) {
    Draft draft = new Draft();
    change.accept(draft);
    return draft.toJson();
  }

  private static Outcome published(JsonNode... records) {
    return new Outcome(
        Map.of("p", List.of(records)), Map.of(), Json.object(), Json.object(), Json.array());
  }

  private static Outcome state(JsonNode heartbeat, int entry, Map<String, ?> gauges, String file) {
    return new Outcome(
        Map.of(),
        Map.of("p", heartbeat),
        Json.of(Map.of("p", Map.of("entry", entry))),
        Json.of(Map.of("bean", gauges)),
        Json.array().add(file));
  }
}
