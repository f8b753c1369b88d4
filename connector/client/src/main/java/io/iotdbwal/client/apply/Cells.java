package io.iotdbwal.client.apply;

import com.fasterxml.jackson.core.io.NumberInput;
import java.time.LocalDate;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns JSON values into the values of cells. */
final class Cells {
  private static final String DATE_SCHEMA = "org.apache.kafka.connect.data.Date";

  /** Jackson's own parser rounds as the JDK's does. */
  private static final boolean FAST_PARSER = true;

  private Cells() {}

  /**
   * The types of the fields under {@code values}, by name, from the schema of a row or a tablet.
   */
  static Map<String, FieldType> types(JsonObject schema) {
    Map<String, FieldType> types = new HashMap<>();
    for (JsonObject group : schema.list("fields", JsonObject.class)) {
      if (group.text("field").equals("values")) {
        for (JsonObject field : group.list("fields", JsonObject.class)) {
          JsonObject cell = field.text("type").equals("array") ? field.object("items") : field;
          types.put(field.text("field"), type(cell));
        }
      }
    }
    return types;
  }

  private static FieldType type(JsonObject schema) {
    String type = schema.text("type");
    return switch (type) {
      case "boolean" -> FieldType.BOOLEAN;
      case "int32" -> DATE_SCHEMA.equals(schema.get("name")) ? FieldType.DATE : FieldType.INT32;
      case "int64" -> FieldType.INT64;
      case "float" -> FieldType.FLOAT;
      case "double" -> FieldType.DOUBLE;
      case "string" -> FieldType.STRING;
      case "bytes" -> FieldType.BLOB;
      default ->
          throw new MalformedRecordException("the schema has the unknown type '" + type + "'");
    };
  }

  /** The field of a point that holds a value of a type. */
  static String pointField(FieldType type) {
    return switch (type) {
      case BOOLEAN -> "value_boolean";
      case INT32 -> "value_int32";
      case INT64, TIMESTAMP -> "value_int64";
      case FLOAT -> "value_float";
      case DOUBLE -> "value_double";
      case TEXT, STRING -> "value_string";
      case DATE -> "value_date";
      case BLOB, OBJECT -> "value_bytes";
    };
  }

  static @Nullable Object value(String name, @Nullable FieldType type, @Nullable Object json) {
    if (json == null) {
      return null;
    }
    if (type == null) {
      return untyped(name, json);
    }
    return switch (type) {
      case BOOLEAN -> JsonObject.as(Boolean.class, name, json);
      case INT32 -> int32(name, json);
      case INT64, TIMESTAMP -> JsonObject.as(Long.class, name, json);
      case FLOAT -> NumberInput.parseFloat(digits(name, json), FAST_PARSER);
      case DOUBLE -> NumberInput.parseDouble(digits(name, json), FAST_PARSER);
      case TEXT, STRING -> JsonObject.as(String.class, name, json);
      case DATE -> LocalDate.ofEpochDay(int32(name, json));
      case BLOB, OBJECT -> bytes(name, json);
    };
  }

  private static Object untyped(String name, Object json) {
    if (json instanceof JsonObject.Decimal decimal) {
      return NumberInput.parseDouble(decimal.digits(), FAST_PARSER);
    }
    if (json instanceof Long || json instanceof String || json instanceof Boolean) {
      return json;
    }
    throw JsonObject.wrongKind(name, json, "a boolean, a number or a string");
  }

  private static int int32(String name, Object json) {
    long number = JsonObject.as(Long.class, name, json);
    if (number != (int) number) {
      throw new MalformedRecordException("'" + name + "' is out of range: " + number);
    }
    return (int) number;
  }

  private static String digits(String name, Object json) {
    if (json instanceof JsonObject.Decimal decimal) {
      return decimal.digits();
    }
    if (json instanceof Long
        || json.equals("NaN")
        || json.equals("Infinity")
        || json.equals("-Infinity")) {
      return json.toString();
    }
    throw JsonObject.wrongKind(name, json, "a number");
  }

  private static byte[] bytes(String name, Object json) {
    String text = JsonObject.as(String.class, name, json);
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw new MalformedRecordException("'" + name + "' is not Base64", e);
    }
  }
}
