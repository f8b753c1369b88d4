package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.task.FolderDump;
import io.iotdbwal.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every case gives exactly the changes that its client recorded. */
class CorpusTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern PREDICATE =
      Pattern.compile("(?m)line (\\d+): delete.*; predicate (.*?)(; database name \\S+)?$");
  private static final Map<String, String> CONNECT_TYPES =
      Map.of(
          "FLOAT",
          "FLOAT32",
          "DOUBLE",
          "FLOAT64",
          "TEXT",
          "STRING",
          "BLOB",
          "BYTES",
          "TIMESTAMP",
          "INT64");

  @Test
  void theCorpusIsWhole() {
    assertThat(Corpus.cases()).hasSize(57);
  }

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.Corpus#cases")
  void dumpGivesTheExpectedChanges(String name) throws Exception {
    List<SourceRecord> records = new ArrayList<>();
    ConnectorConfig config =
        new ConnectorConfig(Map.of("iotdb.datanode.dir", Corpus.dataNode(name).toString()));

    boolean gap = FolderDump.run(config, records::add);

    assertThat(gap).isFalse();
    List<JsonNode> expected = expected(name);
    Map<String, List<JsonNode>> byRegion = new HashMap<>();
    for (SourceRecord record : records) {
      Struct value = (Struct) record.value();
      String table = value.schema().field("table") == null ? null : value.getString("table");
      assertThat(record.topic())
          .isEqualTo(
              "iotdb."
                  + value.get("database")
                  + (table == null ? "" : "." + table.replace("表", "--E8--A1--A8")));
      assertThat(record.key()).isEqualTo(record.sourcePartition().get("wal"));
      assertThat(record.timestamp()).isNull();
      byRegion.computeIfAbsent((String) record.key(), key -> new ArrayList<>()).add(line(value));
    }
    assertThat(byRegion.values().stream().flatMap(List::stream))
        .containsExactlyInAnyOrderElementsOf(expected);
    byRegion.values().forEach(region -> assertThat(expected).containsSubsequence(region));
  }

  /** The expected lines, with Connect's types, and predicates as the server prints them. */
  private static List<JsonNode> expected(String name) throws IOException {
    Path folder = Corpus.ROOT.resolve(name);
    Map<Integer, String> predicates = new HashMap<>();
    PREDICATE
        .matcher(Files.readString(folder.resolve("entries.txt")))
        .results()
        .forEach(found -> predicates.put(Integer.valueOf(found.group(1)), found.group(2)));
    List<JsonNode> lines = new ArrayList<>();
    for (String text : Files.readAllLines(folder.resolve("expected.jsonl"))) {
      ObjectNode line = (ObjectNode) JSON.readTree(text);
      line.remove("model");
      if (line.has("where")) {
        line.put("where", predicates.get(lines.size() + 1));
      }
      line.path("values")
          .forEach(
              cell -> {
                String type = cell.get(0).asText();
                ((ArrayNode) cell).set(0, CONNECT_TYPES.getOrDefault(type, type));
              });
      lines.add(line);
    }
    return lines;
  }

  private static JsonNode line(Struct value) throws IOException {
    Map<String, Object> line = new HashMap<>();
    for (Field field : value.schema().fields()) {
      Object part = value.get(field);
      switch (field.name()) {
        case "source" -> {}
        case "tags", "attributes" -> line.put(field.name(), cells((Struct) part, false));
        case "values" -> line.put("values", cells((Struct) part, true));
        case "delete" -> delete(value.getArray("delete"), line);
        default -> line.compute(field.name(), (key, old) -> part);
      }
    }
    return JSON.readTree(JSON.writeValueAsString(line));
  }

  private static Map<String, Object> cells(Struct group, boolean typed) {
    Map<String, Object> cells = new HashMap<>();
    for (Field field : group.schema().fields()) {
      Object cell = group.get(field);
      if (cell instanceof Date date) {
        cells.put(
            field.name(), List.of("DATE", date.toInstant().toString().replace("T00:00:00Z", "")));
      } else if (cell != null) {
        String text =
            cell instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : cell.toString();
        cells.put(field.name(), typed ? List.of(field.schema().type().name(), text) : text);
      }
    }
    return cells;
  }

  private static void delete(List<Struct> alternatives, Map<String, Object> line) {
    Struct first = alternatives.get(0);
    for (Struct alternative : alternatives) {
      assertThat(alternative.get("from")).isEqualTo(first.get("from"));
      assertThat(alternative.get("to")).isEqualTo(first.get("to"));
      assertThat(alternative.get("columns")).isNull();
    }
    line.put("from", Objects.requireNonNullElse(first.get("from"), Long.MIN_VALUE));
    line.put("to", Objects.requireNonNullElse(first.get("to"), Long.MAX_VALUE));
    if (first.get("paths") != null) {
      assertThat(alternatives).hasSize(1);
      line.put("paths", first.get("paths"));
    } else if (first.get("last_tag") != null) {
      line.put(
          "where",
          alternatives.stream()
              .map(alternative -> device(line.get("table"), alternative))
              .collect(Collectors.joining(", ", "DeviceIn{deviceIDs=[", "]}")));
    } else {
      line.put(
          "where",
          alternatives.stream().map(CorpusTest::predicate).collect(Collectors.joining(" | ")));
    }
  }

  private static String device(Object table, Struct alternative) {
    List<Struct> tags = alternative.getArray("match");
    assertThat(tags)
        .map(term -> term.getInt32("tag"))
        .isEqualTo(IntStream.rangeClosed(1, alternative.getInt32("last_tag")).boxed().toList());
    return table + tags.stream().map(term -> "." + term.get("value")).collect(Collectors.joining());
  }

  private static String predicate(Struct alternative) {
    List<String> terms = new ArrayList<>();
    for (Struct term : alternative.<Struct>getArray("match")) {
      if (term.get("is").equals("not_null")) {
        terms.add("SegmentNotNull{segmentIndex=%s}".formatted(term.get("tag")));
        continue;
      }
      assertThat(term.get("is")).isEqualTo(term.get("value") == null ? "null" : "equal");
      terms.add(
          "SegmentExactMatch{pattern='%s', segmentIndex=%s}"
              .formatted(term.get("value"), term.get("tag")));
    }
    return terms.isEmpty()
        ? "NOP"
        : terms.size() == 1 ? terms.get(0) : "And{predicates=" + terms + "}";
  }
}
