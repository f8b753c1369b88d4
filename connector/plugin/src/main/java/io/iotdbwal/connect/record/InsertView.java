package io.iotdbwal.connect.record;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some of an insert's rows and columns. */
final class InsertView implements Insert {
  private final Insert whole;
  private final int firstRow;
  private final int rows;
  private final int[] indexes;
  private final Columns columns;

  private InsertView(Insert insert, int firstRow, int rows, int[] indexes) {
    // A view of a view would make each access slower with every row that is split.
    InsertView view = insert instanceof InsertView outer ? outer : null;
    this.whole = view == null ? insert : view.whole;
    this.firstRow = view == null ? firstRow : view.firstRow + firstRow;
    this.rows = rows;
    this.indexes =
        view == null ? indexes : IntStream.of(indexes).map(i -> view.indexes[i]).toArray();
    this.columns =
        new Columns(IntStream.of(indexes).mapToObj(insert.columns()::get).toArray(Column[]::new));
  }

  /**
   * An insert from one row on, with that row as two inserts that each have its tags and half of its
   * other cells. Null if the row has fewer than two such cells.
   */
  static @Nullable List<Change> splitRow(Insert insert, int row) {
    int[] all = IntStream.range(0, insert.columns().size()).toArray();
    int[] tags = IntStream.of(all).filter(i -> isTag(insert, i)).toArray();
    int[] cells =
        IntStream.of(all).filter(i -> !isTag(insert, i) && !insert.isNull(row, i)).toArray();
    if (cells.length < 2) {
      return null;
    }
    List<Change> parts = new ArrayList<>();
    int half = cells.length / 2;
    for (IntStream some :
        List.of(Arrays.stream(cells, 0, half), Arrays.stream(cells, half, cells.length))) {
      parts.add(
          new InsertView(insert, row, 1, IntStream.concat(IntStream.of(tags), some).toArray()));
    }
    if (row + 1 < insert.rows()) {
      parts.add(new InsertView(insert, row + 1, insert.rows() - row - 1, all));
    }
    return parts;
  }

  private static boolean isTag(Insert insert, int column) {
    return insert.columns().get(column).category() == Column.Category.TAG;
  }

  @Override
  public boolean table() {
    return whole.table();
  }

  @Override
  public String target() {
    return whole.target();
  }

  @Override
  public Columns columns() {
    return columns;
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public long time(int row) {
    return whole.time(firstRow + row);
  }

  @Override
  public boolean isNull(int row, int column) {
    return whole.isNull(firstRow + row, indexes[column]);
  }

  @Override
  public @Nullable Object value(int row, int column) {
    return whole.value(firstRow + row, indexes[column]);
  }

  @Override
  public long bits(int row, int column) {
    return whole.bits(firstRow + row, indexes[column]);
  }

  @Override
  public byte[] textBytes(int row, int column) {
    return whole.textBytes(firstRow + row, indexes[column]);
  }

  @Override
  public int length(int row, int column) {
    return whole.length(firstRow + row, indexes[column]);
  }
}
