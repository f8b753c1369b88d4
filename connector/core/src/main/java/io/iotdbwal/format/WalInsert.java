package io.iotdbwal.format;

import io.iotdbwal.change.Columns;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A tablet or a single row, whose values are read from the entry's bytes on demand. */
final class WalInsert implements Insert {
  static final int NONE = -1;

  private final boolean table;
  private final String target;
  private final Columns columns;
  private final int rows;
  private final byte[] bytes;
  private final int times;
  private final Cells cells;

  /**
   * Where the values lie in the entry.
   *
   * @param starts each column's first value, or {@link #NONE} for the null of a single row
   * @param bitmaps each column's null bitmap, or {@link #NONE}
   * @param offsets each row's value, for a tablet's columns of variable width
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, never exposed.
  record Cells(int[] starts, int @Nullable [] bitmaps, int @Nullable [][] offsets) {}

  WalInsert(
      boolean table,
      String target,
      Columns columns,
      int rows,
      byte[] bytes,
      int times,
      Cells cells) {
    this.table = table;
    this.target = target;
    this.columns = columns;
    this.rows = rows;
    this.bytes = bytes;
    this.times = times;
    this.cells = cells;
  }

  @Override
  public boolean table() {
    return table;
  }

  @Override
  public String target() {
    return target;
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
    return Bytes.int64(bytes, times + Grammar.TIME_BYTES * Objects.checkIndex(row, rows));
  }

  @Override
  public boolean isNull(int row, int column) {
    int[] bitmaps = cells.bitmaps();
    if (bitmaps == null) {
      return cells.starts()[column] == NONE;
    }
    return bitmaps[column] != NONE
        && (bytes[bitmaps[column] + row / Byte.SIZE] & (1 << (row % Byte.SIZE))) != 0;
  }

  @Override
  public @Nullable Object value(int row, int column) {
    if (isNull(Objects.checkIndex(row, rows), column)) {
      return null;
    }
    DataType type = columns.get(column).type();
    if (!type.variableWidth()) {
      return type.box(bits(row, column));
    }
    int at = offset(row, column);
    int content = at + Grammar.LENGTH_BYTES;
    return type == DataType.TEXT || type == DataType.STRING
        ? new String(bytes, content, Bytes.int32(bytes, at), StandardCharsets.UTF_8)
        : Arrays.copyOfRange(bytes, content, content + Bytes.int32(bytes, at));
  }

  @Override
  public long bits(int row, int column) {
    int width = columns.get(column).type().width();
    int at = cells.starts()[column] + width * Objects.checkIndex(row, rows);
    return switch (width) {
      case Long.BYTES -> Bytes.int64(bytes, at);
      case Integer.BYTES -> Bytes.int32(bytes, at);
      case 1 -> bytes[at] == Grammar.TRUE ? 1 : 0;
      default -> throw new IllegalArgumentException(columns.get(column) + " has no fixed width");
    };
  }

  @Override
  public byte[] textBytes(int row, int column) {
    int at = offset(Objects.checkIndex(row, rows), column);
    int content = at + Grammar.LENGTH_BYTES;
    return Arrays.copyOfRange(bytes, content, content + Bytes.int32(bytes, at));
  }

  @Override
  public int length(int row, int column) {
    if (isNull(Objects.checkIndex(row, rows), column)) {
      return 0;
    }
    DataType type = columns.get(column).type();
    return type.variableWidth() ? Bytes.int32(bytes, offset(row, column)) : type.width();
  }

  /** Of a cell of variable width. */
  private int offset(int row, int column) {
    int[][] offsets = cells.offsets();
    return offsets == null ? cells.starts()[column] : offsets[column][row];
  }
}
