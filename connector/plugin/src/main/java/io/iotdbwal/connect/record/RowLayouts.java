package io.iotdbwal.connect.record;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import io.iotdbwal.connect.record.layout.RecordLayout;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The layout for each list of columns. Each is made once, since converters are fast only for a
 * schema instance that they have seen.
 */
final class RowLayouts<T> {
  /** Bounds the memory. Each layout also counts as {@link #ENVELOPE_COLUMNS} more. */
  private static final int MAX_COLUMNS = 100_000;

  private static final int ENVELOPE_COLUMNS = 15;

  /** Makes the layout for the tree or the table model, and for {@link RowReader#fields}. */
  interface Factory<T> {
    RecordLayout<T> create(boolean table, List<Column> fields);
  }

  /** What the inserts with one list of columns need. */
  record Entry<T>(RowReader reader, RecordLayout<T> layout, RecordSizer sizer) {}

  private record Key(boolean table, Columns columns, Columns padding) {}

  private record Fields(boolean table, List<Column> fields) {}

  private record Sized<T>(RecordLayout<T> layout, RecordSizer sizer) {}

  private final BoundedCache<Key, Entry<T>> entries;

  RowLayouts(UnaryOperator<String> fieldName, Factory<T> factory) {
    // Inserts that are padded to the same fields share a layout.
    BoundedCache<Fields, Sized<T>> layouts =
        new BoundedCache<>(
            MAX_COLUMNS,
            (key, sized) -> ENVELOPE_COLUMNS + key.fields().size(),
            key -> {
              RecordLayout<T> layout = factory.create(key.table(), key.fields());
              return new Sized<>(layout, new RecordSizer(layout, key.fields()));
            });
    entries =
        new BoundedCache<>(
            MAX_COLUMNS,
            (key, entry) -> ENVELOPE_COLUMNS + entry.reader().fields().size(),
            key -> {
              RowReader reader = new RowReader(key.columns(), key.padding(), fieldName);
              Sized<T> sized = layouts.get(new Fields(key.table(), reader.fields()));
              return new Entry<>(reader, sized.layout(), sized.sizer());
            });
  }

  /** {@code padding} are columns that come first, whether or not the insert has them. */
  Entry<T> of(Insert insert, Columns padding) {
    return entries.get(new Key(insert.table(), insert.columns(), padding));
  }
}
