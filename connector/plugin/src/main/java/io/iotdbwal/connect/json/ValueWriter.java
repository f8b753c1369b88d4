package io.iotdbwal.connect.json;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Connect's values as JSON. A value that is not of its schema's type fails in a cast. */
final class ValueWriter {
  private static final int MAX_MEMBERS = 100_000;
  private static final Set<String> LOGICAL =
      Set.of(Date.LOGICAL_NAME, Time.LOGICAL_NAME, Timestamp.LOGICAL_NAME, Decimal.LOGICAL_NAME);
  private static final Snippet NULL = Snippet.of("null");
  private static final Snippet TRUE = Snippet.of("true");
  private static final Snippet FALSE = Snippet.of("false");

  private final boolean numericDecimals;
  private final boolean writesDefaults;

  /** By identity, since hashing a schema walks all of it. */
  private final IdentityHashMap<Schema, Member[]> known = new IdentityHashMap<>();

  private final JsonOutput scratch = new JsonOutput();
  private int memberCount;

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
      case FLOAT32 -> out.real((float) (Float) value);
      case FLOAT64 -> out.real((double) (Double) value);
      case BOOLEAN -> out.write((Boolean) value ? TRUE : FALSE);
      case STRING -> out.text(((CharSequence) value).toString());
      case BYTES -> out.scalar(json -> json.writeBinary(bytes(value)));
      case ARRAY -> writeArray(out, schema, (Collection<?>) value);
      case MAP -> writeMap(out, schema, (Map<?, ?>) value);
      case STRUCT -> writeStruct(out, schema, (Struct) value);
    }
  }

  /** The same as {@link #write}, with a short cut for what rows are mostly made of. */
  private void write(
      JsonOutput out, @Nullable Schema schema, Schema.@Nullable Type plain, @Nullable Object value)
      throws IOException {
    if (plain == Schema.Type.FLOAT64 && value instanceof Double real) {
      out.real(real.doubleValue());
    } else if (plain == Schema.Type.INT64 && value instanceof Long integer) {
      out.integer(integer);
    } else if (plain == Schema.Type.INT32 && value instanceof Integer integer) {
      out.integer(integer);
    } else if (plain == Schema.Type.STRUCT && value instanceof Struct struct) {
      writeStruct(out, schema, struct);
    } else {
      write(out, schema, value);
    }
  }

  /** Null for a schema that is logical, and for a builder, which may yet become so. */
  private static Schema.@Nullable Type plainType(@Nullable Schema schema) {
    return schema instanceof ConnectSchema && !LOGICAL.contains(String.valueOf(schema.name()))
        ? schema.type()
        : null;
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
    Schema.Type plain = plainType(itemSchema);
    out.write('[');
    int start = out.size();
    for (Object item : items) {
      separate(out, start);
      write(out, itemSchema, plain, item);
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
    out.write('{');
    for (Member member : members(schema)) {
      Field field = member.field;
      Object value = writesDefaults ? struct.get(field) : struct.getWithoutDefault(field.name());
      if (member.plainType == Schema.Type.STRING && value instanceof String text) {
        member.write(out, text);
      } else {
        out.write(member.prefix);
        write(out, field.schema(), member.plainType, value);
      }
    }
    out.write('}');
  }

  /** Writes a comma, unless nothing was written since {@code start}. */
  private static void separate(JsonOutput out, int start) {
    if (out.size() > start) {
      out.write(',');
    }
  }

  private Member[] members(Schema schema) throws IOException {
    Member[] members = known.get(schema);
    // A SchemaBuilder is a schema too, and can have grown.
    if (members == null
        || (schema instanceof SchemaBuilder && members.length != schema.fields().size())) {
      if (memberCount > MAX_MEMBERS) {
        known.clear();
        memberCount = 0;
      }
      members = describe(schema.fields());
      known.put(schema, members);
      memberCount += members.length + 1;
    }
    return members;
  }

  private Member[] describe(List<Field> fields) throws IOException {
    Member[] members = new Member[fields.size()];
    scratch.clear();
    for (int i = 0; i < members.length; i++) {
      Field field = fields.get(i);
      int start = scratch.size();
      separate(scratch, 0);
      scratch.text(field.name());
      scratch.write(':');
      Snippet prefix = new Snippet(scratch.copyFrom(start));
      members[i] = new Member(field, plainType(field.schema()), prefix);
    }
    return members;
  }
}
