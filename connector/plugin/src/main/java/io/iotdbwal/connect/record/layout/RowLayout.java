package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Column;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/** One row, with a typed field for each of its columns. */
public final class RowLayout implements RecordLayout<Row> {
  private static final String NAME = "io.iotdbwal.Row";

  private final StringKey key;
  private final RowSchema schema;

  /** The columns of one category must have distinct names. */
  public RowLayout(RowOptions options, boolean table, List<Column> columns) {
    this.key = options.key();
    this.schema = new RowSchema(NAME, options, table, columns, UnaryOperator.identity());
  }

  /** The layout of the deletes that share a topic with rows. */
  public static DeleteLayout deletes(Schema source, UnaryOperator<String> fieldName) {
    return DeleteLayout.named(NAME, source, fieldName);
  }

  @Override
  public Schema keySchema() {
    return Schema.STRING_SCHEMA;
  }

  @Override
  public Schema valueSchema() {
    return schema.schema();
  }

  @Override
  public String key(Row row, RecordContext context) {
    return key.of(row.device(), context);
  }

  @Override
  public Struct value(Row row, RecordContext context) {
    return schema.value(row.device(), row.time(), row.cells(), context);
  }
}
