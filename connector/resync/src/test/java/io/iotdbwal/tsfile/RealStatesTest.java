package io.iotdbwal.tsfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.iotdbwal.change.Insert;
import io.iotdbwal.testing.State;
import io.iotdbwal.testing.States;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What real servers wrote gives what their SELECT returned. */
class RealStatesTest {
  private static final String ALTERED = "iotdb-2.0.12/altered";
  private static final String RLBE = "iotdb-2.0.1-beta/rlbe-floats";

  static Stream<String> readable() {
    return States.cases().stream().filter(name -> !name.equals(RLBE));
  }

  static Stream<String> unaltered() {
    return readable().filter(name -> !name.equals(ALTERED));
  }

  private static List<State.Cell> cells(String name) throws IOException {
    List<State.Cell> cells = new ArrayList<>();
    for (Region region : RealRegions.of(name)) {
      cells.addAll(region.cells());
    }
    return cells;
  }

  @ParameterizedTest
  @MethodSource("unaltered")
  void givesEachCellOnce(String name) throws IOException {
    List<State.Cell> cells = cells(name);

    assertThat(cells).isNotEmpty().doesNotHaveDuplicates();
    assertThat(cells).containsExactlyInAnyOrderElementsOf(State.expected(name));
  }

  @Test
  void alteredSeriesKeepTheTypesThatTheyWereWrittenWith() throws IOException {
    Map<State.Cell, State.Cell> selected =
        State.expected(ALTERED).stream()
            .collect(Collectors.toMap(State.Cell::withoutValue, cell -> cell));

    List<State.Cell> cells = cells(ALTERED);

    assertThat(cells)
        .map(State.Cell::withoutValue)
        .containsExactlyInAnyOrderElementsOf(selected.keySet());
    assertThat(cells)
        .anyMatch(cell -> !cell.type().equals(selected.get(cell.withoutValue()).type()));
    for (State.Cell cell : cells) {
      State.Cell cast = selected.get(cell.withoutValue());
      assertThat(castTo(cast.type(), cell)).as("%s", cell).isEqualTo(cast.value());
    }
  }

  private static String castTo(String type, State.Cell cell) {
    if (type.equals(cell.type())) {
      return cell.value();
    }
    return switch (type) {
      case "FLOAT" -> Float.valueOf(cell.value()).toString();
      case "DOUBLE" ->
          Double.toString(
              cell.type().equals("FLOAT")
                  ? Float.parseFloat(cell.value())
                  : Double.parseDouble(cell.value()));
      case "BLOB" -> HexFormat.of().formatHex(cell.value().getBytes(StandardCharsets.UTF_8));
      default -> cell.value();
    };
  }

  @ParameterizedTest
  @MethodSource("readable")
  void resumingAndSmallBudgetsChangeNothing(String name) throws IOException {
    for (Region region : RealRegions.of(name)) {
      List<State.Cell> cells = region.cells();

      assertThat(region.cellsResumingAtEveryStep()).isEqualTo(cells);
      assertThat(region.cellsWithBudget(0)).isEqualTo(cells);
      assertThat(region.cellsWithBudget(5000)).isEqualTo(cells);
    }
  }

  @ParameterizedTest
  @MethodSource("readable")
  void checkFindsEveryDeviceThatHasRowsInAFile(String name) throws IOException {
    for (Region region : RealRegions.of(name)) {
      for (SealedFile file : region.files) {
        Region alone = new Region(region.database);
        alone.files.add(new SealedFile(file.name(), file.path(), file.content(), List.of()));

        assertThat(region.check(file))
            .containsExactlyElementsOf(
                alone.inserts().stream().map(Rows::device).distinct().toList());
      }
    }
  }

  /** Tags have no position in the log but their order. */
  @ParameterizedTest
  @MethodSource("readable")
  void logAndFilesAgreeOnTheOrderOfTags(String name) throws IOException {
    for (Region region : RealRegions.of(name)) {
      Map<String, List<String>> stored = new HashMap<>();
      region.open.clear();
      for (Insert insert : region.inserts()) {
        stored.merge(insert.target(), Rows.tagNames(insert), (a, b) -> a.size() > b.size() ? a : b);
      }
      for (Region.Logged entry : region.log) {
        if (entry.change() instanceof Insert insert && stored.containsKey(insert.target())) {
          assertThat(Rows.tagNames(insert)).isEqualTo(stored.get(insert.target()));
        }
      }
    }
  }

  @Test
  void floatsInRlbeAreRefusedByName() throws IOException {
    Region region = RealRegions.of(RLBE).iterator().next();
    SealedFile file = region.files.get(0);

    for (Throwable refusal :
        List.of(catchThrowable(region::inserts), catchThrowable(() -> region.check(file)))) {
      assertThat(refusal)
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll(
              file.path().toString(), "the series \"" + region.database, "RLBE");
    }
  }
}
