package io.iotdbwal.connect.record;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import io.iotdbwal.connect.record.layout.RecordLayout;
import io.iotdbwal.connect.record.layout.Rows;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The layout for each list of columns. Each is made once, since converters are fast only for a
 * schema instance that they have seen.
 */
final class RowLayouts {
  /** Bounds the memory. Each layout also counts as {@link #ENVELOPE_COLUMNS} more. */
  private static final int MAX_COLUMNS = 100_000;

  private static final int ENVELOPE_COLUMNS = 15;

  /** The heap that a schema takes for each column: a field, in a list and a map. */
  private static final int COLUMN_MEMORY = 90;

  /** Makes the layout for the tree or the table model, and for {@link RowReader#fields}. */
  interface Factory {
    RecordLayout<Rows> create(boolean table, List<Column> fields);
  }

  /** What the records with one list of fields need. */
  record Shape(List<Column> fields, RecordLayout<Rows> layout, RecordSizer sizer) {}

  /** What the inserts with one list of columns need. */
  record Entry(RowReader reader, Shape shape) {}

  private record Key(boolean table, Columns columns, Columns padding) {}

  private record Fields(boolean table, List<Column> fields) {}

  private final BoundedCache<Fields, Shape> shapes;
  private final BoundedCache<Key, Entry> entries;

  private long newMemory;

  /** {@code oneLevel} says that the columns of all categories share one set of names. */
  RowLayouts(UnaryOperator<String> fieldName, boolean oneLevel, Factory factory) {
    // Inserts that are padded to the same fields share a layout.
    shapes =
        new BoundedCache<>(
            MAX_COLUMNS,
            (key, shape) -> ENVELOPE_COLUMNS + key.fields().size(),
            key -> {
              newMemory += (long) COLUMN_MEMORY * (ENVELOPE_COLUMNS + key.fields().size());
              RecordLayout<Rows> layout = factory.create(key.table(), key.fields());
              return new Shape(key.fields(), layout, new RecordSizer(layout, key.fields()));
            });
    entries =
        new BoundedCache<>(
            MAX_COLUMNS,
            (key, entry) -> ENVELOPE_COLUMNS + entry.reader().fields().size(),
            key -> {
              RowReader reader = new RowReader(key.columns(), key.padding(), fieldName, oneLevel);
              return new Entry(reader, shape(key.table(), reader.fields()));
            });
  }

  /** {@code padding} are columns that come first, whether or not the insert has them. */
  Entry of(Insert insert, Columns padding) {
    return entries.get(new Key(insert.table(), insert.columns(), padding));
  }

  /** {@code fields} are some of those of a reader, and must not change afterwards. */
  Shape shape(boolean table, List<Column> fields) {
    return shapes.get(new Fields(table, fields));
  }

  /**
   * The heap of the layouts made since the last call. A record keeps its schema after the cache has
   * dropped it, so the cache's bound does not cover rows that each have a schema of their own.
   */
  long takeNewMemory() {
    long bytes = newMemory;
    newMemory = 0;
    return bytes;
  }
}
