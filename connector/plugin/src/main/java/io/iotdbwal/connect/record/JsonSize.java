package io.iotdbwal.connect.record;

import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Upper bounds on what {@code JsonConverter} writes with schemas, the bulkiest usual encoding.
 * Connect fails a task for good on a record that is too large, so sizes must be known beforehand.
 *
 * <p>Formats add up {@link #widest} sizes, which costs next to nothing, and {@link #measure} only a
 * record that they would otherwise refuse.
 */
final class JsonSize {
  /** A character, or a byte of the log, as an escape. */
  static final int WIDEST_CHAR = 6;

  /** Kafka's batch and record overhead, the key's and the header's schema, the header's name. */
  private static final int FRAMING = 300;

  private JsonSize() {}

  /** The whole record as the producer counts it, too high by less than the framing. */
  static long measure(FormatResult.RecordData message) {
    long size = overhead(message.value().schema()) + of(message.key()) + of(message.value());
    if (message.headers() != null) {
      for (Header header : message.headers()) {
        size += of(header.value());
      }
    }
    return size;
  }

  /** A record of this schema, short of its key, its header and what its texts and arrays hold. */
  static long widestRecord(Schema schema) {
    return overhead(schema) + widest(schema) + "insert".length();
  }

  /** A value of this schema, short of what its texts and arrays hold. */
  static long widest(Schema schema) {
    return switch (schema.type()) {
      case BOOLEAN -> "false".length();
      case INT8, INT16, INT32 -> "-2147483648".length();
      case INT64 -> "-9223372036854775808".length();
      // Before Java 19, toString can give more digits than are needed.
      case FLOAT32 -> "-1.17549435E-38".length() + 2;
      case FLOAT64 -> "-2.2250738585072014E-308".length() + 2;
      // Two quotes and the padding of Base64.
      case BYTES -> 6;
      case STRING, ARRAY, MAP -> "null".length();
      case STRUCT ->
          "null".length()
              + schema.fields().stream()
                  .mapToLong(field -> of(field.name()) + 2 + widest(field.schema()))
                  .sum();
    };
  }

  static long widest(String text) {
    return 2 + (long) WIDEST_CHAR * text.length();
  }

  static long of(@Nullable Object value) {
    if (value instanceof String text) {
      return ofText(text);
    } else if (value instanceof byte[] bytes) {
      return 2 + (bytes.length + 2L) / 3 * 4;
    } else if (value instanceof Struct struct) {
      return enclosed(
          struct.schema().fields().stream()
              .mapToLong(field -> of(field.name()) + 2 + of(struct.get(field)))
              .sum());
    } else if (value instanceof List<?> list) {
      return enclosed(list.stream().mapToLong(item -> of(item) + 1).sum());
    } else if (value instanceof Map<?, ?> map) {
      return enclosed(
          map.entrySet().stream().mapToLong(at -> of(at.getKey()) + 2 + of(at.getValue())).sum());
    } else if (value instanceof java.util.Date) {
      return "-99999999".length();
    }
    return String.valueOf(value).length() + (SpecialFloats.isSpecial(value) ? 2L : 0L);
  }

  /** Adds brackets to items that each count a comma. */
  private static long enclosed(long items) {
    return Math.max(2, items + 1);
  }

  private static long ofText(String text) {
    long size = 2;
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

  private static long overhead(Schema schema) {
    return FRAMING + "{'schema':,'payload':}".length() + ofSchema(schema);
  }

  /** Our schemas have no documentation, parameters or defaults. */
  private static long ofSchema(Schema schema) {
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
