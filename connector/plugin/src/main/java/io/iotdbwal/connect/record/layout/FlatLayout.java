package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Column;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/**
 * One row on one level, under a key that names the row. Such a record suits upsert sinks, which
 * write every field of its schema, so a layout is made for just the cells that a row sets.
 */
public final class FlatLayout implements RecordLayout<Row> {
  private static final String DEVICE = "device";
  private static final String TIME = "time";
  private static final Schema KEY =
      SchemaBuilder.struct()
          .name("io.iotdbwal.FlatKey")
          .field(DEVICE, Schema.STRING_SCHEMA)
          .field(TIME, Schema.INT64_SCHEMA)
          .build();

  /** Letter case does not count, since SQL databases fold it. */
  private static final Pattern RESERVED = Pattern.compile("(?is)(device|time)_*|__.*");

  private final Schema schema;
  private final Field[] cells;
  private final boolean table;
  private final boolean hasTimeUnit;
  private final boolean hasOwner;

  /** The columns must have distinct names, which {@link #fieldName} has given them. */
  public FlatLayout(boolean table, List<Column> columns, boolean hasTimeUnit, boolean hasOwner) {
    this.hasOwner = hasOwner;
    this.table = table;
    this.hasTimeUnit = hasTimeUnit;
    SchemaBuilder builder =
        SchemaBuilder.struct()
            .name("io.iotdbwal.FlatRow")
            .field(DEVICE, Schema.STRING_SCHEMA)
            .field(TIME, Schema.INT64_SCHEMA);
    // Fields that some records lack are optional, or a sink could not add them to its table.
    columns.forEach(column -> builder.field(column.name(), CellSchemas.of(column.type())));
    builder.field("__database", Schema.STRING_SCHEMA);
    if (table) {
      builder.field("__table", Schema.OPTIONAL_STRING_SCHEMA);
    }
    builder
        .field("__region", Schema.STRING_SCHEMA)
        .field("__epoch", Schema.INT64_SCHEMA)
        .field("__file", Schema.INT64_SCHEMA)
        .field("__entry", Schema.INT64_SCHEMA)
        .field("__row", Schema.INT32_SCHEMA)
        .field("__snapshot", Schema.STRING_SCHEMA);
    if (hasTimeUnit) {
      builder.field("__time_unit", Schema.OPTIONAL_STRING_SCHEMA);
    }
    if (hasOwner) {
      builder
          .field("__node", Schema.OPTIONAL_INT32_SCHEMA)
          .field("__term", Schema.OPTIONAL_INT64_SCHEMA);
    }
    schema = builder.build();
    cells = columns.stream().map(column -> schema.field(column.name())).toArray(Field[]::new);
  }

  /**
   * A column's name among the layout's own fields. None of those ends in an underscore, and a name
   * that gains one is still reserved, so distinct columns keep distinct names.
   */
  public static String fieldName(String column) {
    return RESERVED.matcher(column).matches() ? column + "_" : column;
  }

  @Override
  public Schema keySchema() {
    return KEY;
  }

  @Override
  public Schema valueSchema() {
    return schema;
  }

  @Override
  public Struct key(Row row, RecordContext context) {
    return identified(KEY, row);
  }

  @Override
  public Struct value(Row row, RecordContext context) {
    Struct value = identified(schema, row);
    for (int i = 0; i < cells.length; i++) {
      value.put(cells[i], row.cells().get(i));
    }
    Struct source = context.source();
    value
        .put("__database", context.database())
        .put("__region", context.regionKey())
        .put("__epoch", source.get("epoch"))
        .put("__file", source.get("file"))
        .put("__entry", source.get("entry"))
        .put("__row", source.get("row"))
        // If the log's records left this out, an upsert would keep the reason of an older resync.
        .put("__snapshot", Objects.requireNonNullElse(source.get("snapshot"), "false"));
    if (table) {
      value.put("__table", row.device().target());
    }
    if (hasOwner) {
      value.put("__node", source.get("node")).put("__term", source.get("term"));
    }
    return hasTimeUnit ? value.put("__time_unit", source.get("time_unit")) : value;
  }

  private static Struct identified(Schema schema, Row row) {
    return new Struct(schema).put(DEVICE, row.device().key()).put(TIME, row.time());
  }
}
