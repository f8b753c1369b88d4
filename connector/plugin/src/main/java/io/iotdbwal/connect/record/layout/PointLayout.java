package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.DataType;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** One cell. Its column's name is data, so that one schema serves every insert and delete. */
public final class PointLayout implements RecordLayout<Cell> {
  private final StringKey key;
  private final Envelope envelope;

  public PointLayout(Schema source, StringKey key) {
    this.key = key;
    this.envelope = new Envelope("io.iotdbwal.Point", source, PointLayout::addFields);
  }

  private static void addFields(SchemaBuilder body) {
    Schema tags = SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA).optional().build();
    body.field("device", Schema.OPTIONAL_STRING_SCHEMA)
        .field("table", Schema.OPTIONAL_STRING_SCHEMA)
        .field("tags", tags)
        .field("time", Schema.OPTIONAL_INT64_SCHEMA)
        .field("column", Schema.OPTIONAL_STRING_SCHEMA)
        .field("category", Schema.OPTIONAL_STRING_SCHEMA)
        .field("type", Schema.OPTIONAL_STRING_SCHEMA)
        .field("value_boolean", CellSchemas.of(DataType.BOOLEAN))
        .field("value_int32", CellSchemas.of(DataType.INT32))
        .field("value_int64", CellSchemas.of(DataType.INT64))
        .field("value_float", CellSchemas.of(DataType.FLOAT))
        .field("value_double", CellSchemas.of(DataType.DOUBLE))
        .field("value_string", CellSchemas.of(DataType.STRING))
        .field("value_bytes", CellSchemas.of(DataType.BLOB))
        .field("value_date", CellSchemas.of(DataType.DATE))
        .field("delete", DeleteLayout.ALTERNATIVES);
  }

  private static String valueField(DataType type) {
    return switch (type) {
      case BOOLEAN -> "value_boolean";
      case INT32 -> "value_int32";
      case INT64, TIMESTAMP -> "value_int64";
      case FLOAT -> "value_float";
      case DOUBLE -> "value_double";
      case TEXT, STRING -> "value_string";
      case BLOB, OBJECT -> "value_bytes";
      case DATE -> "value_date";
    };
  }

  /** The layout of deletes, with the schema of points. */
  public DeleteLayout deletes() {
    return new DeleteLayout(envelope, UnaryOperator.identity());
  }

  @Override
  public Schema keySchema() {
    return Schema.STRING_SCHEMA;
  }

  @Override
  public Schema valueSchema() {
    return envelope.schema();
  }

  @Override
  public String key(Cell cell, RecordContext context) {
    return key.of(cell.device(), context);
  }

  @Override
  public Struct value(Cell cell, RecordContext context) {
    Struct value = envelope.newInsert(context).put("time", cell.time());
    Device device = cell.device();
    if (device.table()) {
      value.put("table", device.target()).put("tags", device.tags());
    } else {
      value.put("device", device.target());
    }
    Column column = cell.column();
    if (column != null) {
      value
          .put("column", column.name())
          .put("category", column.category() == Column.Category.ATTRIBUTE ? "attribute" : "field")
          .put("type", column.type().name())
          .put(valueField(column.type()), cell.value());
    }
    return value;
  }
}
