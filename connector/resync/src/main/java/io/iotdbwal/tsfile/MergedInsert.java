package io.iotdbwal.tsfile;

import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some rows of a window: the device's tags, then the fields. */
final class MergedInsert implements Insert {
  private final Window window;
  private final int[] rows;
  private final Columns columns;
  private final Cells[] fields;
  private final int tags;

  MergedInsert(Window window, int[] rows, Columns columns, Cells[] fields) {
    this.window = window;
    this.rows = rows;
    this.columns = columns;
    this.fields = fields;
    this.tags = columns.size() - fields.length;
  }

  @Override
  public boolean table() {
    return window.isTable();
  }

  @Override
  public String target() {
    return window.device().target();
  }

  @Override
  public Columns columns() {
    return columns;
  }

  @Override
  public int rows() {
    return rows.length;
  }

  @Override
  public long time(int row) {
    return window.time(rows[row]);
  }

  @Override
  public boolean isNull(int row, int column) {
    return column < tags ? tag(column) == null : fields[column - tags].isNull(rows[row]);
  }

  @Override
  public @Nullable Object value(int row, int column) {
    return column < tags ? tag(column) : fields[column - tags].value(rows[row]);
  }

  @Override
  public long bits(int row, int column) {
    if (columns.get(column).type().variableWidth()) {
      throw new IllegalArgumentException(columns.get(column) + " has no fixed width");
    }
    return fields[column - tags].bits(rows[row]);
  }

  @Override
  public byte[] textBytes(int row, int column) {
    return column < tags
        ? Objects.requireNonNull(tag(column)).getBytes(StandardCharsets.UTF_8)
        : fields[column - tags].copyOfBytes(rows[row]);
  }

  @Override
  public int length(int row, int column) {
    if (column >= tags) {
      return fields[column - tags].length(rows[row]);
    }
    return tag(column) == null ? 0 : textBytes(row, column).length;
  }

  private @Nullable String tag(int column) {
    return window.device().tag(column + 1);
  }
}
