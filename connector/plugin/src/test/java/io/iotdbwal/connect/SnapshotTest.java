package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.DataType;
import io.iotdbwal.testing.State;
import io.iotdbwal.testing.State.Cell;
import io.iotdbwal.testing.States;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A first start on the data folders that real servers wrote. */
class SnapshotTest {
  private static final String RLBE = "iotdb-2.0.1-beta/rlbe-floats";
  private static final String ALTERED = "iotdb-2.0.12/altered";

  @TempDir Path dir;

  static Stream<String> readableCases() {
    return States.cases().stream().filter(name -> !name.equals(RLBE) && !name.equals(ALTERED));
  }

  @ParameterizedTest
  @MethodSource("readableCases")
  void givesWhatSelectReturnedWithEachCellOnce(String name) {
    try (TaskRig rig = snapshot(name, 10_000)) {
      assertThat(cells(rig)).containsExactlyInAnyOrderElementsOf(State.expected(name));
      assertThat(rig.records()).allMatch(r -> r.at("/source/snapshot").asText().equals("initial"));
      assertThat(rig.gaps()).isEmpty();
      assertThat(rig.warnings()).isEmpty();
      assertThat(rig.stop().disk.openFiles()).isZero();
    }
  }

  @ParameterizedTest
  @MethodSource("readableCases")
  void theShortestChunksGiveTheSame(String name) {
    try (TaskRig rig = snapshot(name, 1)) {
      assertThat(cells(rig)).containsExactlyInAnyOrderElementsOf(State.expected(name));
      assertThat(rig.records().stream().map(r -> r.at("/source/epoch")).distinct())
          .hasSizeGreaterThan(1);
    }
  }

  @Test
  void anAlteredValueKeepsTheTypeThatItWasWrittenWith() {
    try (TaskRig rig = snapshot(ALTERED, 10_000)) {
      List<Cell> expected = State.expected(ALTERED);
      List<Cell> cells = cells(rig);

      assertThat(cells.stream().map(Cell::withoutValue))
          .containsExactlyInAnyOrderElementsOf(expected.stream().map(Cell::withoutValue).toList());
      Map<Cell, Cell> selected =
          expected.stream().collect(Collectors.toMap(Cell::withoutValue, cell -> cell));
      List<Cell> differing = cells.stream().filter(cell -> !expected.contains(cell)).toList();
      assertThat(differing)
          .isNotEmpty()
          .allMatch(cell -> !cell.type().equals(selected.get(cell.withoutValue()).type()));
    }
  }

  @Test
  void floatsThatTheLibraryMisreadsStopTheSnapshotByName() {
    try (TaskRig rig = snapshot(RLBE, 10_000)) {
      assertThat(State.expected(RLBE)).containsAll(cells(rig));
      assertThat(rig.notifications())
          .map(each -> each.get("type").asText())
          .contains("ABORTED")
          .doesNotContain("COMPLETED");
      assertThat(rig.warnings()).singleElement().asString().contains("RLBE", ".tsfile");
    }
  }

  @Test
  void aRegionIsNotCompleteWhileItsResyncIsOpen() {
    try (TaskRig rig = snapshot(RLBE, 10_000)) {
      int before = rig.heartbeats().size();
      rig.acknowledge().run(120_000);
      String stopped =
          rig.notifications().stream()
              .filter(each -> each.get("type").asText().equals("ABORTED"))
              .findAny()
              .orElseThrow()
              .get("region")
              .asText();

      assertThat(rig.heartbeats()).hasSizeGreaterThan(before);
      assertThat(rig.heartbeats())
          .filteredOn(each -> each.path("region").asText().equals(stopped))
          .hasSizeGreaterThan(1)
          .noneMatch(each -> each.hasNonNull("complete_at"));
    }
  }

  private TaskRig snapshot(String name, int pauseMillis) {
    return new TaskRig(States.copy(name, dir))
        .withoutThreads()
        .set("snapshot.mode", "initial")
        .set("snapshot.pause.max.ms", pauseMillis)
        .set("notification.enabled.channels", "sink")
        .set("record.format", "point")
        .start()
        .settle();
  }

  /** A table's row counts once, whatever number of points it has. */
  private static List<Cell> cells(TaskRig rig) {
    List<Cell> cells = new ArrayList<>();
    Set<Cell> rows = new HashSet<>();
    for (SourceRecord record : rig.sent()) {
      Struct point = (Struct) record.value();
      if (record.topic().startsWith("iotdb.")) {
        assertThat(point.get("op")).isEqualTo("insert");
        if (point.get("table") != null) {
          rows.add(cell(point, Cell.ROW, "", ""));
        }
        if (point.get("column") != null) {
          cells.add(cell(point, point.getString("column"), point.getString("type"), text(point)));
        }
      }
    }
    cells.addAll(rows);
    return cells;
  }

  private static Cell cell(Struct point, String column, String type, String value) {
    boolean table = point.get("table") != null;
    return new Cell(
        point.getString("database"),
        point.getString(table ? "table" : "device"),
        table ? point.getMap("tags") : Map.of(),
        point.getInt64("time"),
        column,
        type,
        value);
  }

  private static String text(Struct point) {
    Object value =
        point.schema().fields().stream()
            .filter(field -> field.name().startsWith("value_"))
            .map(point::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    return value instanceof Date date
        ? LocalDate.ofInstant(date.toInstant(), ZoneOffset.UTC).toString()
        : State.text(DataType.valueOf(point.getString("type")), value);
  }
}
