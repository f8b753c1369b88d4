package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Rows that share their target, columns and key. The value looks like a row's, with an array in
 * place of the time and of each cell.
 */
public final class TabletLayout implements RecordLayout<List<Row>> {
  private static final String NAME = "io.iotdbwal.Tablet";

  private final StringKey key;
  private final RowSchema schema;

  /** The columns of one category must have distinct names. */
  public TabletLayout(RowOptions options, boolean table, List<Column> columns) {
    this.key = options.key();
    this.schema =
        new RowSchema(
            NAME, options, table, columns, cell -> SchemaBuilder.array(cell).optional().build());
  }

  /** The layout of the deletes that share a topic with tablets. */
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
  public String key(List<Row> rows, RecordContext context) {
    return key.of(rows.get(0).device(), context);
  }

  @Override
  public Struct value(List<Row> rows, RecordContext context) {
    Row first = rows.get(0);
    List<Long> times = new ArrayList<>(rows.size());
    List<List<@Nullable Object>> arrays = new ArrayList<>();
    for (int i = 0; i < first.cells().size(); i++) {
      arrays.add(new ArrayList<>(rows.size()));
    }
    // put() validates every item of a list, so the lists are attached before they are filled.
    Struct value = schema.value(first.device(), times, arrays, context);
    for (Row row : rows) {
      times.add(row.time());
      for (int i = 0; i < arrays.size(); i++) {
        arrays.get(i).add(row.cells().get(i));
      }
    }
    return value;
  }
}
