package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Replica.Cell;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The cells in which a copy differs from SELECT. */
record Difference(Map<Cell, String> copy, Map<Cell, String> select) {
  private static final int SHOWN = 20;

  /** Cells that the copy lacks, or of which it has another value. */
  List<Cell> missing() {
    return select.keySet().stream().filter(c -> !select.get(c).equals(copy.get(c))).toList();
  }

  /** Cells that only the copy has. */
  List<Cell> extra() {
    return copy.keySet().stream().filter(cell -> !select.containsKey(cell)).toList();
  }

  boolean isEmpty() {
    return copy.equals(select);
  }

  void assertEmpty() {
    assertThat(isEmpty()).as(() -> describe(Map.of())).isTrue();
  }

  /** What the writer noted tells a fault of the copy from one of IoTDB. */
  String describe(Map<Cell, String> written) {
    return Stream.concat(missing().stream(), extra().stream())
        .sorted(Comparator.comparingLong(Cell::time))
        .limit(SHOWN)
        .map(
            cell ->
                "%s: topics %s, SELECT %s, written %s"
                    .formatted(cell, copy.get(cell), select.get(cell), written.get(cell)))
        .collect(Collectors.joining("\n", this + "\n", ""));
  }

  @Override
  public String toString() {
    return missing().size() + " missing or wrong and " + extra().size() + " extra cells";
  }
}
