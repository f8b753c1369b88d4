package io.iotdbwal.connect.json;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Connect's values as JSON. A value that is not of its schema's type fails in a cast. */
final class ValueWriter {
  private static final int MAX_NAMES = 100_000;
  private static final byte[] NULL = ascii("null");
  private static final byte[] TRUE = ascii("true");
  private static final byte[] FALSE = ascii("false");

  private final boolean numericDecimals;
  private final boolean writesDefaults;

  /** By identity, since hashing a schema walks all of it. */
  private final IdentityHashMap<Schema, byte[][]> names = new IdentityHashMap<>();

  private final JsonOutput scratch = new JsonOutput();
  private int nameCount;

  ValueWriter(boolean numericDecimals, boolean writesDefaults) {
    this.numericDecimals = numericDecimals;
    this.writesDefaults = writesDefaults;
  }

  void write(JsonOutput out, @Nullable Schema schema, @Nullable Object value) throws IOException {
    if (value == null) {
      writeNull(out, schema);
      return;
    }
    Schema.Type type = schema == null ? typeOf(value) : schema.type();
    if (schema != null && schema.name() != null && writeLogical(out, schema, value)) {
      return;
    }
    switch (type) {
      case INT8 -> out.integer((Byte) value);
      case INT16 -> out.integer((Short) value);
      case INT32 -> out.integer((Integer) value);
      case INT64 -> out.integer((Long) value);
      case FLOAT32 -> out.scalar(json -> json.writeNumber((float) (Float) value));
      case FLOAT64 -> out.real((Double) value);
      case BOOLEAN -> out.write((Boolean) value ? TRUE : FALSE);
      case STRING -> out.text(((CharSequence) value).toString());
      case BYTES -> out.scalar(json -> json.writeBinary(bytes(value)));
      case ARRAY -> writeArray(out, schema, (Collection<?>) value);
      case MAP -> writeMap(out, schema, (Map<?, ?>) value);
      case STRUCT -> writeStruct(out, schema, (Struct) value);
    }
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }

  private static Schema.Type typeOf(Object value) {
    Schema.Type type = ConnectSchema.schemaType(value.getClass());
    if (type == null) {
      throw new DataException("A " + value.getClass().getName() + " needs a schema");
    }
    return type;
  }

  @SuppressWarnings("ByteBufferBackingArray") // JsonConverter writes the whole of it too.
  private static byte[] bytes(Object value) {
    return value instanceof ByteBuffer buffer ? buffer.array() : (byte[]) value;
  }

  private void writeNull(JsonOutput out, @Nullable Schema schema) throws IOException {
    Object fallback = fallback(schema);
    if (fallback == null) {
      out.write(NULL);
    } else {
      write(out, schema, fallback);
    }
  }

  /** What stands for a null of this schema. */
  private @Nullable Object fallback(@Nullable Schema schema) {
    Object fallback = schema != null && writesDefaults ? schema.defaultValue() : null;
    if (fallback == null && schema != null && !schema.isOptional()) {
      throw new DataException("A required " + schema.type() + " is null and has no default");
    }
    return fallback;
  }

  private boolean writeLogical(JsonOutput out, Schema schema, Object value) throws IOException {
    switch (schema.name()) {
      case Date.LOGICAL_NAME -> out.integer(Date.fromLogical(schema, (java.util.Date) value));
      case Time.LOGICAL_NAME -> out.integer(Time.fromLogical(schema, (java.util.Date) value));
      case Timestamp.LOGICAL_NAME ->
          out.integer(Timestamp.fromLogical(schema, (java.util.Date) value));
      case Decimal.LOGICAL_NAME -> {
        if (numericDecimals) {
          out.scalar(json -> json.writeNumber((BigDecimal) value));
        } else {
          out.scalar(json -> json.writeBinary(Decimal.fromLogical(schema, (BigDecimal) value)));
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void writeArray(JsonOutput out, @Nullable Schema schema, Collection<?> items)
      throws IOException {
    Schema itemSchema = schema == null ? null : schema.valueSchema();
    out.write('[');
    int start = out.size();
    for (Object item : items) {
      separate(out, start);
      write(out, itemSchema, item);
    }
    out.write(']');
  }

  /** An object if the keys are strings, and otherwise an array of pairs. */
  private void writeMap(JsonOutput out, @Nullable Schema schema, Map<?, ?> map) throws IOException {
    Schema keySchema = schema == null ? null : schema.keySchema();
    Schema valueSchema = schema == null ? null : schema.valueSchema();
    if (keySchema == null
        ? map.keySet().stream().allMatch(String.class::isInstance)
        : keySchema.type() == Schema.Type.STRING) {
      out.write('{');
      int start = out.size();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        separate(out, start);
        Object key = entry.getKey() == null ? fallback(keySchema) : entry.getKey();
        out.text(String.valueOf((CharSequence) key));
        out.write(':');
        write(out, valueSchema, entry.getValue());
      }
      out.write('}');
      return;
    }
    out.write('[');
    int start = out.size();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      separate(out, start);
      out.write('[');
      write(out, keySchema, entry.getKey());
      out.write(',');
      write(out, valueSchema, entry.getValue());
      out.write(']');
    }
    out.write(']');
  }

  private void writeStruct(JsonOutput out, @Nullable Schema schema, Struct struct)
      throws IOException {
    if (schema == null || !struct.schema().equals(schema)) {
      throw new DataException("A struct does not have the schema that it is given with");
    }
    List<Field> fields = schema.fields();
    byte[][] encoded = names(schema, fields);
    out.write('{');
    for (int i = 0; i < encoded.length; i++) {
      Field field = fields.get(i);
      out.write(encoded[i]);
      Object value = writesDefaults ? struct.get(field) : struct.getWithoutDefault(field.name());
      write(out, field.schema(), value);
    }
    out.write('}');
  }

  /** Writes a comma, unless nothing was written since {@code start}. */
  private static void separate(JsonOutput out, int start) {
    if (out.size() > start) {
      out.write(',');
    }
  }

  /** All that comes before each field's value: a comma, its name and a colon. */
  private byte[][] names(Schema schema, List<Field> fields) throws IOException {
    byte[][] encoded = names.get(schema);
    // A SchemaBuilder is a schema too, and can have grown.
    if (encoded == null || encoded.length != fields.size()) {
      if (nameCount > MAX_NAMES) {
        names.clear();
        nameCount = 0;
      }
      encoded = encode(fields);
      names.put(schema, encoded);
      nameCount += encoded.length + 1;
    }
    return encoded;
  }

  private byte[][] encode(List<Field> fields) throws IOException {
    byte[][] encoded = new byte[fields.size()][];
    scratch.clear();
    for (int i = 0; i < encoded.length; i++) {
      int start = scratch.size();
      separate(scratch, 0);
      scratch.text(fields.get(i).name());
      scratch.write(':');
      encoded[i] = scratch.copyFrom(start);
    }
    return encoded;
  }
}
