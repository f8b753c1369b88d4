package io.iotdbwal.connect.record;

import io.iotdbwal.change.DataType;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.Wire;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;

/** Builds a tablet with names and values that the corpus lacks. Its times count from 1. */
final class TabletEntry {
  private static final Map<DataType, Integer> CODES =
      Map.of(
          DataType.BOOLEAN, 0,
          DataType.INT32, 1,
          DataType.INT64, 2,
          DataType.FLOAT, 3,
          DataType.DOUBLE, 4,
          DataType.TEXT, 5,
          DataType.TIMESTAMP, 8,
          DataType.DATE, 9,
          DataType.BLOB, 10,
          DataType.STRING, 11);

  private final String target;
  private final boolean table;
  private final Wire schemas = new Wire();
  private final Wire bitmaps = new Wire();
  private final Wire values = new Wire();
  private final Wire categories = new Wire();
  private long[] times;
  private int width;

  /** A target that starts with {@code root.} is a device, and any other a table. */
  TabletEntry(String target) {
    this.target = target;
    this.table = !target.startsWith("root.");
  }

  TabletEntry times(long... all) {
    times = all;
    return this;
  }

  TabletEntry tag(String name, Object... cells) {
    return column(0, name, DataType.STRING, cells);
  }

  TabletEntry attribute(String name, Object... cells) {
    return column(1, name, DataType.STRING, cells);
  }

  TabletEntry field(String name, DataType type, Object... cells) {
    return column(3, name, type, cells);
  }

  byte[] bytes(long index) {
    Wire entry = Entries.header(5, table ? 2000 : 13, index).str(target);
    entry.i32(width).raw(schemas.bytes()).i32(times.length);
    LongStream.of(times).forEach(entry::i64);
    entry.i8(1).raw(bitmaps.bytes(), values.bytes()).i8(0);
    return (table ? entry.raw(categories.bytes()) : entry).bytes();
  }

  private TabletEntry column(int category, String name, DataType type, Object[] cells) {
    times = times == null ? LongStream.rangeClosed(1, cells.length).toArray() : times;
    width++;
    schemas.schema(name, CODES.get(type));
    categories.i8(category);
    byte[] nulls = new byte[cells.length / 8 + 1];
    for (int row = 0; row < cells.length; row++) {
      Object cell = cells[row];
      nulls[row / 8] |= (byte) (cell == null ? 1 << row % 8 : 0);
      Number number = cell instanceof Number given ? given : 0;
      switch (type) {
        case BOOLEAN -> values.i8(Boolean.TRUE.equals(cell) ? 1 : 0);
        case INT32, DATE -> values.i32(number.intValue());
        case INT64, TIMESTAMP -> values.i64(number.longValue());
        case FLOAT -> values.i32(Float.floatToRawIntBits(number.floatValue()));
        case DOUBLE -> values.i64(Double.doubleToRawLongBits(number.doubleValue()));
        default -> {
          if (cell instanceof byte[] bytes) {
            values.bin(bytes);
          } else {
            values.str(Objects.toString(cell, ""));
          }
        }
      }
    }
    bitmaps.i8(1).raw(nulls);
    return this;
  }
}
