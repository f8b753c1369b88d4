package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.DataType;
import io.iotdbwal.connect.json.JsonWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** What each row has: its time, or one of its cells. As it stands, this is the first row's. */
abstract class RowPart implements Part<Rows> {
  private final Schema schema;

  private RowPart(Schema schema) {
    this.schema = schema;
  }

  static RowPart time(Schema schema) {
    return new RowPart(schema) {
      @Override
      Object valueAt(Rows rows, int row) {
        return rows.time(row);
      }

      @Override
      void writeFirst(Rows rows, int count, JsonWriter out) {
        JsonGenerator json = out.generator();
        for (int row = 0; row < count; row++) {
          json.writeNumber(rows.time(row));
        }
      }
    };
  }

  static RowPart cell(int field, DataType type) {
    return new RowPart(CellSchemas.of(type)) {
      @Override
      @Nullable Object valueAt(Rows rows, int row) {
        return rows.isUnboxed(row, field)
            ? type.box(rows.bits(row, field))
            : rows.object(row, field);
      }

      @Override
      void writeFirst(Rows rows, int count, JsonWriter out) {
        JsonGenerator json = out.generator();
        for (int row = 0; row < count; row++) {
          if (rows.isUnboxed(row, field)) {
            writeBits(type, rows.bits(row, field), json);
          } else {
            out.write(schema(), rows.object(row, field));
          }
        }
      }
    };
  }

  private static void writeBits(DataType type, long bits, JsonGenerator json) {
    switch (type) {
      case BOOLEAN -> json.writeBoolean(bits != 0);
      case INT32, INT64, TIMESTAMP -> json.writeNumber(bits);
      case FLOAT -> json.writeNumber(Float.intBitsToFloat((int) bits));
      case DOUBLE -> json.writeNumber(Double.longBitsToDouble(bits));
      case DATE, TEXT, STRING, BLOB, OBJECT ->
          throw new IllegalStateException(type + " is never unboxed");
    }
  }

  abstract @Nullable Object valueAt(Rows rows, int row);

  /** Writes this part of the first {@code count} rows. */
  abstract void writeFirst(Rows rows, int count, JsonWriter out);

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable Object value(Rows rows, RecordContext context) {
    return valueAt(rows, 0);
  }

  @Override
  public void write(Rows rows, RecordContext context, JsonWriter out) {
    writeFirst(rows, 1, out);
  }

  /** An array of this part of every row. */
  Part<Rows> ofAllRows() {
    Schema array = SchemaBuilder.array(schema).optional().build();
    return new Part<>() {
      @Override
      public Schema schema() {
        return array;
      }

      @Override
      public Object value(Rows rows, RecordContext context) {
        return fill(new ArrayList<>(rows.size()), rows);
      }

      /** {@link Struct#put} validates every item of a list, so the list is attached first. */
      @Override
      public void put(Rows rows, RecordContext context, Struct into, Field field) {
        List<@Nullable Object> items = new ArrayList<>(rows.size());
        into.put(field, items);
        fill(items, rows);
      }

      @Override
      public void write(Rows rows, RecordContext context, JsonWriter out) {
        out.generator().writeStartArray();
        writeFirst(rows, rows.size(), out);
        out.generator().writeEndArray();
      }
    };
  }

  private List<@Nullable Object> fill(List<@Nullable Object> items, Rows rows) {
    for (int row = 0; row < rows.size(); row++) {
      items.add(valueAt(rows, row));
    }
    return items;
  }
}
