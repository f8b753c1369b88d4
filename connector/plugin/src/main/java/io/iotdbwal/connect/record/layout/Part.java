package io.iotdbwal.connect.record.layout;

import io.iotdbwal.connect.json.JsonWriter;
import java.nio.charset.StandardCharsets;
import java.util.function.BiFunction;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.SerializedString;

/**
 * A part of a key or value. A layout declares its parts once, and gets from them its schema, its
 * structs and its JSON.
 *
 * @param <T> what one record holds
 */
interface Part<T> {
  Schema schema();

  /** This part as Connect's object. */
  @Nullable Object value(T content, RecordContext context);

  /** Writes the JSON that a converter would make of {@link #value}. */
  default void write(T content, RecordContext context, JsonWriter out) {
    out.write(schema(), value(content, context));
  }

  /** Puts {@link #value} into a struct. */
  default void put(T content, RecordContext context, Struct into, Field field) {
    into.put(field, value(content, context));
  }

  static <T> Part<T> of(Schema schema, BiFunction<T, RecordContext, @Nullable Object> getter) {
    return new Part<>() {
      @Override
      public Schema schema() {
        return schema;
      }

      @Override
      public @Nullable Object value(T content, RecordContext context) {
        return getter.apply(content, context);
      }
    };
  }

  /** A part that all records share, so it must be immutable. Its JSON is made once. */
  static <T> Part<T> constant(Schema schema, Object value) {
    byte[] bytes = new JsonWriter().toBytes(out -> out.write(schema, value));
    SerializedString json = new SerializedString(new String(bytes, StandardCharsets.UTF_8));
    return new Part<>() {
      @Override
      public Schema schema() {
        return schema;
      }

      @Override
      public Object value(T content, RecordContext context) {
        return value;
      }

      @Override
      public void write(T content, RecordContext context, JsonWriter out) {
        out.generator().writeRawValue(json);
      }
    };
  }
}
