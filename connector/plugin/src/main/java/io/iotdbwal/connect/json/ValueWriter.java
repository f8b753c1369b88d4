package io.iotdbwal.connect.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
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

  private final boolean numericDecimals;
  private final boolean writesDefaults;

  /** By identity, since hashing a schema walks all of it. */
  private final IdentityHashMap<Schema, @Nullable SerializedString[]> names =
      new IdentityHashMap<>();

  private int nameCount;

  ValueWriter(boolean numericDecimals, boolean writesDefaults) {
    this.numericDecimals = numericDecimals;
    this.writesDefaults = writesDefaults;
  }

  void write(JsonGenerator out, @Nullable Schema schema, @Nullable Object value)
      throws IOException {
    if (value == null) {
      writeNull(out, schema);
      return;
    }
    Schema.Type type = schema == null ? typeOf(value) : schema.type();
    if (schema != null && schema.name() != null && writeLogical(out, schema, value)) {
      return;
    }
    switch (type) {
      case INT8 -> out.writeNumber(((Byte) value).intValue());
      case INT16 -> out.writeNumber((short) (Short) value);
      case INT32 -> out.writeNumber((int) (Integer) value);
      case INT64 -> out.writeNumber((long) (Long) value);
      case FLOAT32 -> out.writeNumber((float) (Float) value);
      case FLOAT64 -> out.writeNumber((double) (Double) value);
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case STRING -> out.writeString(((CharSequence) value).toString());
      case BYTES -> out.writeBinary(bytes(value));
      case ARRAY -> writeArray(out, schema, (Collection<?>) value);
      case MAP -> writeMap(out, schema, (Map<?, ?>) value);
      case STRUCT -> writeStruct(out, schema, (Struct) value);
    }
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

  private void writeNull(JsonGenerator out, @Nullable Schema schema) throws IOException {
    Object fallback = fallback(schema);
    if (fallback == null) {
      out.writeNull();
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

  private boolean writeLogical(JsonGenerator out, Schema schema, Object value) throws IOException {
    switch (schema.name()) {
      case Date.LOGICAL_NAME -> out.writeNumber(Date.fromLogical(schema, (java.util.Date) value));
      case Time.LOGICAL_NAME -> out.writeNumber(Time.fromLogical(schema, (java.util.Date) value));
      case Timestamp.LOGICAL_NAME ->
          out.writeNumber(Timestamp.fromLogical(schema, (java.util.Date) value));
      case Decimal.LOGICAL_NAME -> {
        if (numericDecimals) {
          out.writeNumber((BigDecimal) value);
        } else {
          out.writeBinary(Decimal.fromLogical(schema, (BigDecimal) value));
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void writeArray(JsonGenerator out, @Nullable Schema schema, Collection<?> items)
      throws IOException {
    Schema itemSchema = schema == null ? null : schema.valueSchema();
    out.writeStartArray();
    for (Object item : items) {
      write(out, itemSchema, item);
    }
    out.writeEndArray();
  }

  /** An object if the keys are strings, and otherwise an array of pairs. */
  private void writeMap(JsonGenerator out, @Nullable Schema schema, Map<?, ?> map)
      throws IOException {
    Schema keySchema = schema == null ? null : schema.keySchema();
    Schema valueSchema = schema == null ? null : schema.valueSchema();
    if (keySchema == null
        ? map.keySet().stream().allMatch(String.class::isInstance)
        : keySchema.type() == Schema.Type.STRING) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        Object key = entry.getKey() == null ? fallback(keySchema) : entry.getKey();
        out.writeFieldName(String.valueOf((CharSequence) key));
        write(out, valueSchema, entry.getValue());
      }
      out.writeEndObject();
      return;
    }
    out.writeStartArray();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      out.writeStartArray();
      write(out, keySchema, entry.getKey());
      write(out, valueSchema, entry.getValue());
      out.writeEndArray();
    }
    out.writeEndArray();
  }

  private void writeStruct(JsonGenerator out, @Nullable Schema schema, Struct struct)
      throws IOException {
    if (schema == null || !struct.schema().equals(schema)) {
      throw new DataException("A struct does not have the schema that it is given with");
    }
    List<Field> fields = schema.fields();
    @Nullable SerializedString[] encoded = names(schema, fields);
    out.writeStartObject();
    for (int i = 0; i < encoded.length; i++) {
      Field field = fields.get(i);
      SerializedString name = encoded[i];
      if (name == null) {
        out.writeFieldName(field.name());
      } else {
        out.writeFieldName(name);
      }
      Object value = writesDefaults ? struct.get(field) : struct.getWithoutDefault(field.name());
      write(out, field.schema(), value);
    }
    out.writeEndObject();
  }

  /** Null for a name with surrogates, which Jackson escapes only when it is given a string. */
  private @Nullable SerializedString[] names(Schema schema, List<Field> fields) {
    @Nullable SerializedString[] encoded = names.get(schema);
    // A SchemaBuilder is a schema too, and can have grown.
    if (encoded == null || encoded.length != fields.size()) {
      if (nameCount > MAX_NAMES) {
        names.clear();
        nameCount = 0;
      }
      encoded = new SerializedString[fields.size()];
      for (int i = 0; i < encoded.length; i++) {
        String name = fields.get(i).name();
        if (name.chars().noneMatch(c -> Character.isSurrogate((char) c))) {
          encoded[i] = new SerializedString(name);
        }
      }
      names.put(schema, encoded);
      nameCount += encoded.length + 1;
    }
    return encoded;
  }
}
