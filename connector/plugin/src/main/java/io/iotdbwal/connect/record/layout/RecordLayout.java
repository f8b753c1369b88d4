package io.iotdbwal.connect.record.layout;

import io.iotdbwal.connect.json.JsonValue;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/**
 * Makes the key and the value of a record. A layout is immutable, and has one schema for each.
 *
 * @param <T> what one record holds: a {@link Cell}, {@link Rows} or {@link Deletes}
 */
public final class RecordLayout<T> {
  private final Part<T> key;
  private final Part<T> value;

  RecordLayout(Part<T> key, Part<T> value) {
    this.key = key;
    this.value = value;
  }

  public Schema keySchema() {
    return key.schema();
  }

  public Schema valueSchema() {
    return value.schema();
  }

  public Object key(T content, RecordContext context) {
    return Objects.requireNonNull(key.value(content, context));
  }

  public Struct value(T content, RecordContext context) {
    return (Struct) Objects.requireNonNull(value.value(content, context));
  }

  /** What a converter would make of {@link #value}. The content must not change afterwards. */
  public JsonValue json(T content, RecordContext context) {
    return out -> value.write(content, context, out);
  }
}
