package io.iotdbwal.tsfile;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Insert;
import io.iotdbwal.testing.State;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random files and logs give the rows of a plain model, however the reading is cut up. */
class MergeModelTest {
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("merge.seeds", 150));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesTheModelsRows(long seed) throws IOException {
    RandomRegion random = new RandomRegion(seed);
    Region region = random.region;

    List<Insert> inserts = region.inserts();

    List<State.Cell> cells = region.cells(inserts);
    assertThat(cells).hasSameSizeAs(random.expected());
    assertThat(new HashSet<>(cells).equals(new HashSet<>(random.expected()))).isTrue();
    assertWellFormed(inserts);
    assertThat(region.cellsResumingAtEveryStep()).isEqualTo(cells);
    assertThat(region.cellsWithBudget(seed % 3 * 4000)).isEqualTo(cells);
  }

  private static void assertWellFormed(List<Insert> inserts) {
    RowKey previous = null;
    for (Insert insert : inserts) {
      assertThat(insert.rows()).isPositive();
      assertThat(insert.columns()).map(Column::name).doesNotHaveDuplicates();
      for (int i = Rows.tagNames(insert).size(); i < insert.columns().size(); i++) {
        int column = i;
        assertThat(IntStream.range(0, insert.rows()).anyMatch(row -> !insert.isNull(row, column)))
            .isTrue();
      }
      for (int row = 0; row < insert.rows(); row++) {
        RowKey key = new RowKey(Rows.device(insert), insert.time(row));
        assertThat(previous == null || KeyRange.isBefore(previous, key)).isTrue();
        previous = key;
      }
    }
  }
}
