package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.State;
import io.iotdbwal.testing.State.Cell;
import io.iotdbwal.testing.States;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotDumpTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String RLBE = "iotdb-2.0.1-beta/rlbe-floats";
  private static final String ALTERED = "iotdb-2.0.12/altered";
  private static final String INITIAL = "--set=snapshot.mode=initial";
  private static final String POINTS = "--set=record.format=point";

  @TempDir Path temp;

  static Stream<String> readableCases() {
    return States.cases().stream().filter(name -> !name.equals(RLBE));
  }

  @ParameterizedTest
  @MethodSource("readableCases")
  void printsWhatSelectReturnedAndWritesNothing(String name) throws IOException {
    Path node = States.copy(name, temp);
    List<String> before = Run.tree(temp);

    Run run;
    try (LogLines log = new LogLines("io.iotdbwal")) {
      run = Run.of("dump", node, INITIAL, POINTS);
      assertThat(log.lines()).allMatch(line -> line.startsWith("INFO "));
    }

    assertThat(run.err()).isEmpty();
    assertThat(run.status()).isZero();
    assertThat(Run.tree(temp)).isEqualTo(before);
    if (name.equals(ALTERED)) { // SELECT converts old values to the new type.
      assertThat(cells(run).stream().map(Cell::withoutValue))
          .containsExactlyInAnyOrderElementsOf(
              State.expected(name).stream().map(Cell::withoutValue).toList());
    } else {
      assertThat(cells(run)).containsExactlyInAnyOrderElementsOf(State.expected(name));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"slot.mode=link", "slot.mode=OFF", "gap.policy=fail"})
  void theShippedSettingsPrintTheSnapshotAndNoNotification(String setting) throws IOException {
    String name = "iotdb-2.0.12/part-wal";
    Path config = Path.of(System.getProperty("iotdbwal.root"), "config/connector.json");
    Path node = States.copy(name, temp);
    List<String> before = Run.tree(temp);

    Run run = Run.of("dump", node, "--config", config, POINTS, "--set", setting);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(cells(run)).containsExactlyInAnyOrderElementsOf(State.expected(name));
    assertThat(Run.tree(temp)).isEqualTo(before);
  }

  @Test
  void aDatabaseThatIsLeftOutHasNoSnapshot() throws IOException {
    String name = "iotdb-2.0.12/part-wal";

    Run run =
        Run.of(
            "dump", States.dataNode(name), INITIAL, POINTS, "--set=database.exclude.list=root.*");

    assertThat(cells(run))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            State.expected(name).stream()
                .filter(it -> !it.database().startsWith("root."))
                .toList());
  }

  @Test
  void floatsThatTheLibraryMisreadsAreRefusedByName() throws IOException {
    Run run = Run.of("dump", States.dataNode(RLBE), INITIAL, POINTS);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("RLBE", ".tsfile").hasLineCount(1);
    assertThat(State.expected(RLBE)).containsAll(cells(run));
  }

  @Test
  void aMissingDataFolderIsRefusedOnceWithBothRemedies() {
    Run run = Run.of("dump", Corpus.dataNode("iotdb-2.0.10/fragments"), INITIAL);

    run.assertRefused("data\" has neither sequence/", "--set snapshot.mode=no_data");
    assertThat(run.err()).containsOnlyOnce("iotdb.data.dirs");
  }

  /** A table's row counts once, whatever number of points it has. */
  private static List<Cell> cells(Run run) throws IOException {
    List<Cell> cells = new ArrayList<>();
    Set<Cell> rows = new HashSet<>();
    for (String line : run.out().lines().toList()) {
      JsonNode point = JSON.readTree(line).get("value");
      assertThat(point.at("/source/snapshot").asText()).as(line).isEqualTo("initial");
      assertThat(point.get("op").asText()).isEqualTo("insert");
      if (point.hasNonNull("table")) {
        rows.add(cell(point, Cell.ROW, "", ""));
      }
      if (point.hasNonNull("column")) {
        String type = point.get("type").asText();
        cells.add(cell(point, point.get("column").asText(), type, text(point, type)));
      }
    }
    cells.addAll(rows);
    return cells;
  }

  private static Cell cell(JsonNode point, String column, String type, String value) {
    Map<String, String> tags = new TreeMap<>();
    point.path("tags").properties().forEach(tag -> tags.put(tag.getKey(), tag.getValue().asText()));
    return new Cell(
        point.get("database").asText(),
        point.get(point.hasNonNull("table") ? "table" : "device").asText(),
        tags,
        point.get("time").asLong(),
        column,
        type,
        value);
  }

  private static String text(JsonNode point, String type) {
    String printed =
        point.properties().stream()
            .filter(field -> field.getKey().startsWith("value_") && !field.getValue().isNull())
            .findFirst()
            .orElseThrow()
            .getValue()
            .asText();
    return switch (type) {
      case "BLOB" -> HexFormat.of().formatHex(Base64.getDecoder().decode(printed));
      case "DATE" -> LocalDate.ofEpochDay(Long.parseLong(printed)).toString();
      case "FLOAT" -> Float.valueOf(printed).toString();
      default -> printed;
    };
  }
}
