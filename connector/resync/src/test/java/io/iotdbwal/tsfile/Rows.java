package io.iotdbwal.tsfile;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.Insert;
import io.iotdbwal.testing.TsFileBuilder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** An insert that is spelled out. Each row is its time, and then its cells. */
record Rows(boolean table, String target, Columns columns, List<List<Object>> content)
    implements Insert {
  /** One row, whose fields are {@link TsFileBuilder.Value}s. */
  static Rows of(
      DeviceId device, List<String> tags, long time, Map<String, TsFileBuilder.Value> fields) {
    List<Column> columns = new ArrayList<>();
    List<Object> row = new ArrayList<>(List.of(time));
    for (int i = 0; i < tags.size(); i++) {
      columns.add(new Column(tags.get(i), DataType.STRING, Column.Category.TAG));
      row.add(device.tag(i + 1));
    }
    fields.forEach(
        (name, cell) -> {
          columns.add(new Column(name, cell.type(), Column.Category.FIELD));
          row.add(cell.value());
        });
    return new Rows(
        device.table(), device.target(), new Columns(columns.toArray(Column[]::new)), List.of(row));
  }

  /** One cell of the series {@code s}. */
  static Rows of(String device, long time, long value) {
    return of(
        DeviceId.ofPath(device),
        List.of(),
        time,
        Map.of("s", new TsFileBuilder.Value(DataType.INT64, value)));
  }

  static List<String> tagNames(Insert insert) {
    return insert.columns().stream()
        .filter(column -> column.category() == Column.Category.TAG)
        .map(Column::name)
        .toList();
  }

  /** The device of an insert that has its tags first. */
  static DeviceId device(Insert insert) {
    List<String> tags =
        IntStream.range(0, tagNames(insert).size())
            .mapToObj(tag -> (String) insert.value(0, tag))
            .toList();
    return new DeviceId(insert.table(), insert.target(), tags);
  }

  @Override
  public int rows() {
    return content.size();
  }

  @Override
  public long time(int row) {
    return (Long) content.get(row).get(0);
  }

  @Override
  public boolean isNull(int row, int column) {
    return value(row, column) == null;
  }

  @Override
  public Object value(int row, int column) {
    return content.get(row).get(column + 1);
  }

  @Override
  public long bits(int row, int column) {
    Object value = value(row, column);
    if (value instanceof Double wide) {
      return Double.doubleToRawLongBits(wide);
    } else if (value instanceof Float narrow) {
      return Float.floatToRawIntBits(narrow);
    }
    return value instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) value).longValue();
  }

  @Override
  public byte[] textBytes(int row, int column) {
    return value(row, column) instanceof byte[] bytes
        ? bytes
        : ((String) value(row, column)).getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public int length(int row, int column) {
    throw new UnsupportedOperationException();
  }
}
