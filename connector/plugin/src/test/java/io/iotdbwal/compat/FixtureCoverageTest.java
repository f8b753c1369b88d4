package io.iotdbwal.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A scenario that misses its case still gives a fixture that passes, so the cases are checked. */
class FixtureCoverageTest {
  static List<Path> releases() throws IOException {
    try (Stream<Path> paths = Files.list(CompatibilityTest.RELEASES)) {
      return paths.filter(Files::isDirectory).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void eachFormatHasEveryTypeDeletesAndSpecialFloatsInBothModels(Path release) throws IOException {
    for (String format : List.of("row", "point", "tablet")) {
      for (String model : List.of("tree", "table")) {
        String name = "records-" + format + "-" + model;
        List<JsonNode> records = records(read(release, name));
        List<JsonNode> schemas = at(records, "/value/schema").distinct().toList();

        assertThat(texts(records, "/value/payload/op")).as(name).contains("insert", "delete");
        assertThat(texts(records, "/headers/0/name")).as(name).contains("iotdbwal.special_floats");
        assertThat(schemas.stream().flatMap(schema -> schema.findValuesAsText("type").stream()))
            .as(name)
            .contains("boolean", "int32", "int64", "float32", "float64", "string", "bytes");
        assertThat(schemas.stream().flatMap(schema -> schema.findValuesAsText("name").stream()))
            .as(name)
            .contains("org.apache.kafka.connect.data.Date");
      }
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void gapEventsHaveTheCausesThatCutAndDeletedFilesGive(Path release) throws IOException {
    List<JsonNode> records = new ArrayList<>();
    for (String name :
        List.of("records-gaps", "records-oversized-entry", "offset-before-rewind", "slot")) {
      records.addAll(records(read(release, name)));
    }

    assertThat(
            at(records, "/value/payload/files").flatMap(f -> f.findValuesAsText("cause").stream()))
        .contains(
            "truncated", "missing", "oversized_entry", "rewound", "region_removed", "slot_limit");
  }

  @ParameterizedTest
  @MethodSource("releases")
  void storedOffsetsLieWhereTheirNamesSay(Path release) throws IOException {
    assertThat(stored(release, "offset-inside-tablet-row", "row")).isPositive();
    assertThat(stored(release, "offset-inside-tablet-tablet", "row")).isPositive();
    assertThat(stored(release, "offset-inside-row-point", "column")).isPositive();
    assertThat(stored(release, "offset-after-gap", "file_gap")).isPositive();
    assertThat(stored(release, "offset-after-rewind", "epoch")).isPositive();
    assertThat(stored(release, "offset-after-removal", "removed")).isPositive();
    assertThat(stored(release, "offset-after-removal-slot", "removed")).isGreaterThan(1);
  }

  @ParameterizedTest
  @MethodSource("releases")
  void theSlotHasEveryKindOfFile(Path release) throws IOException {
    List<JsonNode> files = read(release, "slot").setup().files();

    assertThat(texts(files, "/link")).anyMatch(target -> target.startsWith("datanode/wal/"));
    assertThat(texts(files, "/path"))
        .anyMatch(path -> path.endsWith(".wal.note"))
        .anyMatch(path -> path.contains("/evidence/"))
        .anyMatch(path -> path.endsWith("/0/removed"))
        .anyMatch(path -> path.matches(".*/regions/[^/]+/1/.*\\.wal"))
        .anyMatch(path -> path.endsWith("/connector.claim"))
        .anyMatch(path -> path.endsWith("/task-1.claim"));
  }

  private static Fixture read(Path release, String name) throws IOException {
    return FixtureFile.read(release.resolve(name + FixtureFile.SUFFIX));
  }

  private static long stored(Path release, String name, String field) throws IOException {
    return read(release, name).setup().offsets().findPath(field).asLong();
  }

  private static List<JsonNode> records(Fixture fixture) {
    return fixture.outcome().records().values().stream().flatMap(List::stream).toList();
  }

  private static Stream<JsonNode> at(List<JsonNode> nodes, String pointer) {
    return nodes.stream().map(node -> node.at(pointer));
  }

  private static List<String> texts(List<JsonNode> nodes, String pointer) {
    return at(nodes, pointer).map(JsonNode::asText).toList();
  }
}
