package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Column.Category;
import io.iotdbwal.change.DataType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** A time, and a typed field for each column in the struct of its category. */
public enum RowLayout {
  /** One row. */
  ROW("io.iotdbwal.Row"),

  /** Rows that share their target, columns and key, with an array for the time and each cell. */
  TABLET("io.iotdbwal.Tablet");

  private static final Schema TYPES = textMap(Schema.STRING_SCHEMA);

  private final String schemaName;

  RowLayout(String schemaName) {
    this.schemaName = schemaName;
  }

  /** The columns of one category must have distinct names. */
  public RecordLayout<Rows> inserts(RowOptions options, boolean table, List<Column> columns) {
    Part<Rows> value =
        options.envelope().insert(schemaName, body -> addFields(body, options, table, columns));
    return new RecordLayout<>(
        Part.of(Schema.STRING_SCHEMA, (rows, at) -> options.key().of(rows.device(), at)), value);
  }

  /** The layout of the deletes that share a topic with these inserts. */
  public RecordLayout<Deletes> deletes(Envelope envelope, UnaryOperator<String> fieldName) {
    return DeleteLayout.named(schemaName, envelope, fieldName);
  }

  private void addFields(
      StructPart.Builder<Rows> body, RowOptions options, boolean table, List<Column> columns) {
    body.field(
            table ? "table" : "device",
            Schema.OPTIONAL_STRING_SCHEMA,
            (rows, at) -> rows.device().target())
        .field("time", spread(RowPart.time(Schema.OPTIONAL_INT64_SCHEMA)));
    if (table) {
      body.field("tags", struct("io.iotdbwal.Tags", cells(columns, Category.TAG)))
          .field("attributes", attributes(columns, options.mapsAttributes()));
    }
    body.field("values", struct("io.iotdbwal.Values", cells(columns, Category.FIELD)));
    if (options.namesTypes()) {
      body.field("types", Part.constant(TYPES, typeNames(columns)));
    }
  }

  private Part<Rows> spread(RowPart part) {
    return this == TABLET ? part.ofAllRows() : part;
  }

  /** By name, in the order of the columns. */
  private Map<String, Part<Rows>> cells(List<Column> columns, Category category) {
    Map<String, Part<Rows>> cells = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).category() == category) {
        cells.put(columns.get(i).name(), spread(RowPart.cell(i, columns.get(i).type())));
      }
    }
    return cells;
  }

  private static Part<Rows> struct(String name, Map<String, Part<Rows>> cells) {
    StructPart.Builder<Rows> struct = StructPart.<Rows>named(name).optional();
    cells.forEach(struct::field);
    return struct.build();
  }

  private Part<Rows> attributes(List<Column> columns, boolean asMap) {
    Map<String, Part<Rows>> cells = cells(columns, Category.ATTRIBUTE);
    Schema text = spread(RowPart.cell(0, DataType.STRING)).schema();
    // Only a damaged entry has an attribute that is not text.
    if (!asMap || !cells.values().stream().allMatch(cell -> cell.schema().equals(text))) {
      return struct("io.iotdbwal.Attributes", cells);
    }
    return Part.of(
        textMap(text),
        (rows, at) -> {
          Map<String, @Nullable Object> map = new LinkedHashMap<>();
          cells.forEach((name, cell) -> map.put(name, cell.value(rows, at)));
          return map;
        });
  }

  private static Schema textMap(Schema value) {
    return SchemaBuilder.map(Schema.STRING_SCHEMA, value).optional().build();
  }

  private static Map<String, String> typeNames(List<Column> columns) {
    Map<String, String> names = new LinkedHashMap<>();
    for (Column column : columns) {
      if (column.category() == Category.FIELD) {
        names.put(column.name(), column.type().name());
      }
    }
    return Collections.unmodifiableMap(names);
  }
}
