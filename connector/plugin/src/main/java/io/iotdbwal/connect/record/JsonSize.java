package io.iotdbwal.connect.record;

import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that {@code JsonConverter} writes for values and schemas. Punctuation is counted from
 * samples, in which {@code '} stands for a double quote.
 */
final class JsonSize {
  /** A character as a Unicode escape. */
  static final int WIDEST_CHAR = 6;

  static final int NULL = "null".length();

  /** What is around a schema and its value. */
  static final int ENVELOPE = "{'schema':,'payload':}".length();

  private static final int QUOTES = 2;
  private static final int BRACKETS = 2;
  private static final int COLON_AND_COMMA = 2;

  /** Before Java 19, {@code toString} can give more digits than a float needs. */
  private static final int SURPLUS_DIGITS = 2;

  private static final int WIDEST_NUMBER = "-2.2250738585072014E-308".length() + SURPLUS_DIGITS;

  private JsonSize() {}

  /** The exact size of a value. */
  static long of(@Nullable Object value) {
    return sum(value, JsonSize::ofScalar);
  }

  /** An upper bound on {@link #of} that neither scans texts nor prints numbers. */
  static long atMost(@Nullable Object value) {
    return sum(value, JsonSize::atMostScalar);
  }

  /** The widest value of a schema, without what its texts, BLOBs and collections hold. */
  static long widest(Schema schema) {
    return switch (schema.type()) {
      case BOOLEAN -> "false".length();
      case INT8, INT16, INT32 -> "-2147483648".length();
      case INT64 -> "-9223372036854775808".length();
      case FLOAT32 -> "-1.17549435E-38".length() + SURPLUS_DIGITS;
      case FLOAT64 -> WIDEST_NUMBER;
      case BYTES -> "'AA=='".length();
      case STRING, ARRAY, MAP -> NULL;
      case STRUCT ->
          NULL
              + schema.fields().stream()
                  .mapToLong(field -> of(field.name()) + COLON_AND_COMMA + widest(field.schema()))
                  .sum();
    };
  }

  private static long sum(@Nullable Object value, ToLongFunction<Object> scalar) {
    if (value == null) {
      return NULL;
    }
    if (value instanceof Number || value instanceof String) {
      return scalar.applyAsLong(value);
    }
    long items = 0;
    if (value instanceof Struct struct) {
      for (Field field : struct.schema().fields()) {
        items +=
            scalar.applyAsLong(field.name()) + COLON_AND_COMMA + sum(struct.get(field), scalar);
      }
    } else if (value instanceof List<?> list) {
      for (Object item : list) {
        items += sum(item, scalar) + 1;
      }
    } else if (value instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        items += sum(entry.getKey(), scalar) + COLON_AND_COMMA + sum(entry.getValue(), scalar);
      }
    } else {
      return scalar.applyAsLong(value);
    }
    return enclosed(items);
  }

  private static long ofScalar(Object value) {
    if (value instanceof String text) {
      return ofText(text);
    } else if (value instanceof byte[] bytes) {
      return ofBase64(bytes);
    } else if (value instanceof java.util.Date day) {
      return String.valueOf(Date.fromLogical(Date.SCHEMA, day)).length();
    }
    return value.toString().length() + (CellNotes.isSpecialFloat(value) ? (long) QUOTES : 0);
  }

  private static long atMostScalar(Object value) {
    if (value instanceof String text) {
      return QUOTES + (long) WIDEST_CHAR * text.length();
    }
    return value instanceof byte[] bytes ? ofBase64(bytes) : WIDEST_NUMBER;
  }

  private static long ofBase64(byte[] bytes) {
    return QUOTES + (bytes.length + 2L) / 3 * 4;
  }

  /** Adds brackets to items that each count a comma, which the last does not have. */
  private static long enclosed(long items) {
    return Math.max(BRACKETS, items - 1 + BRACKETS);
  }

  private static long ofText(String text) {
    long size = QUOTES;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < 0x20 || Character.isSurrogate(c)) {
        size += "\b\t\n\f\r".indexOf(c) >= 0 ? 2 : WIDEST_CHAR;
      } else {
        size += c == '"' || c == '\\' ? 2 : c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
      }
    }
    return size;
  }

  /** The size of a schema that has no documentation, parameters or defaults. */
  static long ofSchema(Schema schema) {
    long size = "{'type':'','optional':}".length() + of(schema.isOptional());
    size += schema.name() == null ? 0 : ",'name':".length() + of(schema.name());
    size += schema.version() == null ? 0 : ",'version':".length() + of(schema.version());
    return size
        + switch (schema.type()) {
          case FLOAT32 -> "float".length();
          case FLOAT64 -> "double".length();
          case ARRAY -> "array,'items':".length() + ofSchema(schema.valueSchema());
          case MAP ->
              "map,'keys':,'values':".length()
                  + ofSchema(schema.keySchema())
                  + ofSchema(schema.valueSchema());
          case STRUCT ->
              "struct,'fields':".length()
                  + enclosed(schema.fields().stream().mapToLong(JsonSize::ofField).sum());
          default -> schema.type().getName().length();
        };
  }

  private static long ofField(Field field) {
    return ofSchema(field.schema()) + ",'field':,".length() + of(field.name());
  }
}
