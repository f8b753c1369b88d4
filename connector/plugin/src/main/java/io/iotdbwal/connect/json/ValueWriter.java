package io.iotdbwal.connect.json;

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
import tools.jackson.core.JsonGenerator;

/** Writes Connect's values as JSON. A value of the wrong type gives a ClassCastException. */
final class ValueWriter {
  private static final int MAX_CACHED_NAMES = 100_000;

  private final boolean numericDecimals;
  private final boolean writesDefaults;

  /** Each struct schema's field names. By identity, since hashing a schema walks all of it. */
  private final IdentityHashMap<Schema, JsonName[]> names = new IdentityHashMap<>();

  private int cachedNames;

  ValueWriter(boolean numericDecimals, boolean writesDefaults) {
    this.numericDecimals = numericDecimals;
    this.writesDefaults = writesDefaults;
  }

  void write(JsonGenerator out, @Nullable Schema schema, @Nullable Object value) {
    if (value == null) {
      writeNull(out, schema);
      return;
    }
    Schema.Type type = schema == null ? typeOf(value) : schema.type();
    if (schema != null && schema.name() != null && writeLogical(out, schema, value)) {
      return;
    }
    switch (type) {
      case INT8 -> out.writeNumber((Byte) value);
      case INT16 -> out.writeNumber((Short) value);
      case INT32 -> out.writeNumber((Integer) value);
      case INT64 -> out.writeNumber((Long) value);
      case FLOAT32 -> out.writeNumber((Float) value);
      case FLOAT64 -> out.writeNumber((Double) value);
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

  private void writeNull(JsonGenerator out, @Nullable Schema schema) {
    Object replacement = replacementOfNull(schema);
    if (replacement == null) {
      out.writeNull();
    } else {
      write(out, schema, replacement);
    }
  }

  /** The schema's default if defaults are written, and else null if the schema allows that. */
  private @Nullable Object replacementOfNull(@Nullable Schema schema) {
    Object replacement = schema != null && writesDefaults ? schema.defaultValue() : null;
    if (replacement == null && schema != null && !schema.isOptional()) {
      throw new DataException("A required " + schema.type() + " is null and has no default");
    }
    return replacement;
  }

  private boolean writeLogical(JsonGenerator out, Schema schema, Object value) {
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

  private void writeArray(JsonGenerator out, @Nullable Schema schema, Collection<?> items) {
    Schema itemSchema = schema == null ? null : schema.valueSchema();
    out.writeStartArray();
    for (Object item : items) {
      write(out, itemSchema, item);
    }
    out.writeEndArray();
  }

  /** An object if the keys are strings, and otherwise an array of pairs. */
  private void writeMap(JsonGenerator out, @Nullable Schema schema, Map<?, ?> map) {
    Schema keySchema = schema == null ? null : schema.keySchema();
    Schema valueSchema = schema == null ? null : schema.valueSchema();
    if (keySchema == null
        ? map.keySet().stream().allMatch(String.class::isInstance)
        : keySchema.type() == Schema.Type.STRING) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        Object key = entry.getKey() == null ? replacementOfNull(keySchema) : entry.getKey();
        out.writeName(String.valueOf((CharSequence) key));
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

  private void writeStruct(JsonGenerator out, @Nullable Schema schema, Struct struct) {
    if (schema == null || !struct.schema().equals(schema)) {
      throw new DataException("A struct does not have the schema that it is given with");
    }
    List<Field> fields = schema.fields();
    JsonName[] encoded = names(schema);
    out.writeStartObject();
    for (int i = 0; i < encoded.length; i++) {
      Field field = fields.get(i);
      encoded[i].write(out);
      Object value = writesDefaults ? struct.get(field) : struct.getWithoutDefault(field.name());
      write(out, field.schema(), value);
    }
    out.writeEndObject();
  }

  private JsonName[] names(Schema schema) {
    JsonName[] encoded = names.get(schema);
    // A SchemaBuilder is a schema too, and can have grown.
    if (encoded == null || encoded.length != schema.fields().size()) {
      if (cachedNames > MAX_CACHED_NAMES) {
        names.clear();
        cachedNames = 0;
      }
      encoded =
          schema.fields().stream()
              .map(field -> new JsonName(field.name()))
              .toArray(JsonName[]::new);
      names.put(schema, encoded);
      cachedNames += encoded.length + 1;
    }
    return encoded;
  }
}
