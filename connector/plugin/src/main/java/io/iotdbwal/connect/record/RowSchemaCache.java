package io.iotdbwal.connect.record;

import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;

/** Builds each shape once: converters are fast only for a schema instance that they have seen. */
final class RowSchemaCache {
  /** Bounds the memory. A shape's envelope weighs as much as some columns. */
  private static final int MAX_COLUMNS = 100_000;

  private static final int ENVELOPE_COLUMNS = 15;

  private final String name;
  private final UnaryOperator<Schema> holder;
  private final RecordSettings settings;
  private final Map<Columns, RowSchema> ofTrees = new HashMap<>();
  private final Map<Columns, RowSchema> ofTables = new HashMap<>();
  private int columns;

  RowSchemaCache(String name, UnaryOperator<Schema> holder, RecordSettings settings) {
    this.name = name;
    this.holder = holder;
    this.settings = settings;
  }

  RowSchema of(Insert insert) {
    Map<Columns, RowSchema> known = insert.table() ? ofTables : ofTrees;
    RowSchema shape = known.get(insert.columns());
    if (shape == null) {
      if (columns > MAX_COLUMNS) {
        ofTrees.clear();
        ofTables.clear();
        columns = 0;
      }
      shape = new RowSchema(name, insert.table(), insert.columns(), holder, settings);
      known.put(insert.columns(), shape);
      columns += ENVELOPE_COLUMNS + insert.columns().size();
    }
    return shape;
  }
}
