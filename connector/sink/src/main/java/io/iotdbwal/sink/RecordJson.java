package io.iotdbwal.sink;

import com.fasterxml.jackson.core.type.TypeReference;
import io.iotdbwal.client.apply.FieldType;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Turns what any converter has made of a key or a value into the JSON that the client parses. */
final class RecordJson {
  private static final long MILLIS_PER_DAY = Duration.ofDays(1).toMillis();

  private RecordJson() {}

  static byte[] of(Object converted) {
    if (converted instanceof byte[] json) {
      return json;
    }
    if (converted instanceof String json) {
      return SqlText.bytes(json);
    }
    return Json.bytes(converted instanceof Struct struct ? withTypes(struct) : converted);
  }

  /** The fields of an object, from inside {@code JsonConverter}'s schema envelope if it has one. */
  static Map<String, Object> payload(Map<String, Object> root) {
    return !root.containsKey("op") && root.get("payload") instanceof Map<?, ?>
        ? object(root.get("payload"))
        : root;
  }

  static Map<String, Object> parse(byte[] json) {
    return object(Json.parse(json, new TypeReference<Object>() {}));
  }

  @SuppressWarnings("unchecked") // The keys of a JSON object are strings.
  static Map<String, Object> object(@Nullable Object json) {
    if (json instanceof Map<?, ?>) {
      return (Map<String, Object>) json;
    }
    throw new IllegalArgumentException("The value is no JSON object");
  }

  /** Adds the field that {@code record.types} would, from the schema. */
  private static Map<String, @Nullable Object> withTypes(Struct value) {
    Map<String, @Nullable Object> fields = fields(value);
    Field values = value.schema().field("values");
    if (values != null && fields.get("types") == null) {
      Map<String, FieldType> types = new LinkedHashMap<>();
      values.schema().fields().forEach(field -> types.put(field.name(), type(field.schema())));
      fields.put("types", types);
    }
    return fields;
  }

  private static FieldType type(Schema schema) {
    return switch (schema.type()) {
      case ARRAY -> type(schema.valueSchema());
      case BOOLEAN -> FieldType.BOOLEAN;
      case INT32 -> Date.LOGICAL_NAME.equals(schema.name()) ? FieldType.DATE : FieldType.INT32;
      case INT64 -> FieldType.INT64;
      case FLOAT32 -> FieldType.FLOAT;
      case FLOAT64 -> FieldType.DOUBLE;
      case STRING -> FieldType.STRING;
      case BYTES -> FieldType.BLOB;
      default -> throw new IllegalArgumentException("A value has the type " + schema.type());
    };
  }

  private static Map<String, @Nullable Object> fields(Struct struct) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Field field : struct.schema().fields()) {
      fields.put(field.name(), plain(struct.get(field)));
    }
    return fields;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Struct struct) {
      return fields(struct);
    }
    if (value instanceof List<?> list) {
      List<@Nullable Object> items = new ArrayList<>(list.size());
      list.forEach(item -> items.add(plain(item)));
      return items;
    }
    if (value instanceof java.util.Date date) {
      return Math.floorDiv(date.toInstant().toEpochMilli(), MILLIS_PER_DAY);
    }
    return value instanceof ByteBuffer bytes ? bytes.slice() : value;
  }
}
