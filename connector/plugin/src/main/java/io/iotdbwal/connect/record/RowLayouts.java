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

  private record Key(boolean table, Columns columns) {}

  private final BoundedCache<Key, Entry<T>> entries;

  RowLayouts(UnaryOperator<String> fieldName, Factory<T> factory) {
    entries =
        new BoundedCache<>(
            MAX_COLUMNS,
            key -> ENVELOPE_COLUMNS + key.columns().size(),
            key -> {
              RowReader reader = new RowReader(key.columns(), fieldName);
              RecordLayout<T> layout = factory.create(key.table(), reader.fields());
              return new Entry<>(reader, layout, new RecordSizer(layout, reader.fields()));
            });
  }

  Entry<T> of(Insert insert) {
    return entries.get(new Key(insert.table(), insert.columns()));
  }
}
