package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Column;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;

/**
 * One row on one level, under a key that names the row. Such a record suits upsert sinks, which
 * write every field of its schema, so a layout is made for just the cells that a row sets.
 */
public final class FlatLayout {
  private static final Part<Rows> KEY = identified("io.iotdbwal.FlatKey").build();

  /** Letter case does not count, since SQL databases fold it. */
  private static final Pattern RESERVED = Pattern.compile("(?is)(device|time)_*|__.*");

  private FlatLayout() {}

  /** The columns must have distinct names, which {@link #fieldName} has given them. */
  public static RecordLayout<Rows> of(
      boolean table, List<Column> columns, boolean hasTimeUnit, boolean hasOwner) {
    StructPart.Builder<Rows> value = identified("io.iotdbwal.FlatRow");
    // Fields that some records lack are optional, or a sink could not add them to its table.
    for (int i = 0; i < columns.size(); i++) {
      value.field(columns.get(i).name(), RowPart.cell(i, columns.get(i).type()));
    }
    value.field("__database", Schema.STRING_SCHEMA, (row, at) -> at.database());
    if (table) {
      value.field("__table", Schema.OPTIONAL_STRING_SCHEMA, (row, at) -> row.device().target());
    }
    value
        .field("__region", Schema.STRING_SCHEMA, (row, at) -> at.regionKey())
        .field("__epoch", Schema.INT64_SCHEMA, (row, at) -> at.epoch())
        .field("__file", Schema.INT64_SCHEMA, (row, at) -> at.file())
        .field("__entry", Schema.INT64_SCHEMA, (row, at) -> at.entry())
        .field("__row", Schema.INT32_SCHEMA, (row, at) -> at.row())
        // If the log's records left this out, an upsert would keep the reason of an older resync.
        .field(
            "__snapshot",
            Schema.STRING_SCHEMA,
            (row, at) -> Objects.requireNonNullElse(at.snapshot(), "false"));
    if (hasTimeUnit) {
      value.field("__time_unit", Schema.OPTIONAL_STRING_SCHEMA, (row, at) -> at.timeUnit());
    }
    if (hasOwner) {
      value
          .field("__node", Schema.OPTIONAL_INT32_SCHEMA, (row, at) -> at.node())
          .field("__term", Schema.OPTIONAL_INT64_SCHEMA, (row, at) -> at.term());
    }
    return new RecordLayout<>(KEY, value.build());
  }

  /**
   * A column's name among the layout's own fields. None of those ends in an underscore, and a name
   * that gains one is still reserved, so distinct columns keep distinct names.
   */
  public static String fieldName(String column) {
    return RESERVED.matcher(column).matches() ? column + "_" : column;
  }

  private static StructPart.Builder<Rows> identified(String name) {
    return StructPart.<Rows>named(name)
        .field("device", Schema.STRING_SCHEMA, (row, at) -> row.device().key())
        .field("time", RowPart.time(Schema.INT64_SCHEMA));
  }
}
