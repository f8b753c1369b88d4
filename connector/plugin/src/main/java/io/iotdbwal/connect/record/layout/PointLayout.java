package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.DataType;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** One cell. Its column's name is data, so that one schema serves every insert and delete. */
public final class PointLayout {
  private static final Schema TEXT = Schema.OPTIONAL_STRING_SCHEMA;
  private static final Schema TAGS =
      SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA).optional().build();

  private final Envelope envelope;
  private final RecordLayout<Cell> inserts;

  public PointLayout(Envelope envelope, StringKey key) {
    this.envelope = envelope;
    inserts =
        new RecordLayout<>(
            Part.of(Schema.STRING_SCHEMA, (cell, at) -> key.of(cell.device(), at)),
            envelope.insert("io.iotdbwal.Point", PointLayout::addFields));
  }

  public RecordLayout<Cell> inserts() {
    return inserts;
  }

  /** The layout of deletes, with the schema of points. */
  public RecordLayout<Deletes> deletes() {
    return DeleteLayout.of(envelope, inserts.valueSchema(), UnaryOperator.identity());
  }

  private static void addFields(StructPart.Builder<Cell> body) {
    body.field("device", TEXT, (cell, at) -> cell.device().table() ? null : cell.device().target())
        .field("table", TEXT, (cell, at) -> cell.device().table() ? cell.device().target() : null)
        .field("tags", TAGS, (cell, at) -> cell.device().table() ? cell.device().tags() : null)
        .field("time", Schema.OPTIONAL_INT64_SCHEMA, (cell, at) -> cell.time())
        .field("column", ofColumn(Column::name))
        .field("category", ofColumn(PointLayout::category))
        .field("type", ofColumn(column -> column.type().name()))
        .field("value_boolean", valueLike(DataType.BOOLEAN))
        .field("value_int32", valueLike(DataType.INT32))
        .field("value_int64", valueLike(DataType.INT64))
        .field("value_float", valueLike(DataType.FLOAT))
        .field("value_double", valueLike(DataType.DOUBLE))
        .field("value_string", valueLike(DataType.STRING))
        .field("value_bytes", valueLike(DataType.BLOB))
        .field("value_date", valueLike(DataType.DATE))
        .field("delete", DeleteLayout.ALTERNATIVES, (cell, at) -> null);
  }

  private static String category(Column column) {
    return column.category() == Column.Category.ATTRIBUTE ? "attribute" : "field";
  }

  private static Part<Cell> ofColumn(Function<Column, String> text) {
    return Part.of(TEXT, (cell, at) -> cell.column() == null ? null : text.apply(cell.column()));
  }

  /** The cell's value if its type has the same schema as this one, and else null. */
  private static Part<Cell> valueLike(DataType type) {
    Schema schema = CellSchemas.of(type);
    Set<DataType> alike = EnumSet.allOf(DataType.class);
    alike.removeIf(other -> !CellSchemas.of(other).equals(schema));
    return Part.of(
        schema,
        (cell, at) ->
            cell.column() != null && alike.contains(cell.column().type()) ? cell.value() : null);
  }
}
