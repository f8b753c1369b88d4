package io.iotdbwal.client.apply;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object, with getters that throw {@link MalformedRecordException}. A null field and an
 * absent one are the same to them.
 *
 * <p>A value is null, a Boolean, a Long, a {@link Decimal}, a String, a List or a JsonObject.
 * Jackson's own tree would round a FLOAT twice, or lose the sign of -0.0.
 */
final class JsonObject {
  /** A number that is no Long, as its digits, since only its type tells how to round it. */
  record Decimal(String digits) {}

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNestingDepth(100)
                  .build())
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .build();

  private static final JsonObject EMPTY = new JsonObject();

  // Lists are cheaper to fill than a map, and only objects with few fields are searched.
  private final List<String> names = new ArrayList<>();
  private final List<@Nullable Object> values = new ArrayList<>();

  private JsonObject() {}

  static JsonObject parse(byte[] json) {
    try (JsonParser in = JSON.createParser(json)) {
      if (in.nextToken() != JsonToken.START_OBJECT) {
        throw new MalformedRecordException("the value is no JSON object");
      }
      JsonObject object = readObject(in);
      if (in.nextToken() != null) {
        throw new MalformedRecordException("more JSON follows the object");
      }
      return object;
    } catch (IOException e) {
      String reason =
          e instanceof JsonProcessingException bad ? bad.getOriginalMessage() : e.getMessage();
      throw new MalformedRecordException("the value is not JSON: " + reason, e);
    }
  }

  private static JsonObject readObject(JsonParser in) throws IOException {
    JsonObject object = new JsonObject();
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      object.names.add(name);
      object.values.add(read(in, in.nextToken()));
    }
    return object;
  }

  private static @Nullable Object read(JsonParser in, JsonToken token) throws IOException {
    return switch (token) {
      case START_OBJECT -> readObject(in);
      case START_ARRAY -> readList(in);
      case VALUE_STRING -> in.getText();
      case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
      case VALUE_NUMBER_INT -> isLong(in) ? (Object) in.getLongValue() : new Decimal(in.getText());
      case VALUE_NUMBER_FLOAT -> new Decimal(in.getText());
      default -> null;
    };
  }

  private static boolean isLong(JsonParser in) throws IOException {
    return in.getNumberType() != JsonParser.NumberType.BIG_INTEGER
        && !(in.getLongValue() == 0 && in.getTextLength() > 1); // -0
  }

  private static List<@Nullable Object> readList(JsonParser in) throws IOException {
    List<@Nullable Object> items = new ArrayList<>();
    for (JsonToken token = in.nextToken(); token != JsonToken.END_ARRAY; token = in.nextToken()) {
      items.add(read(in, token));
    }
    return items;
  }

  int size() {
    return names.size();
  }

  String name(int index) {
    return names.get(index);
  }

  @Nullable Object value(int index) {
    return values.get(index);
  }

  @Nullable Object get(String name) {
    int index = names.indexOf(name);
    return index < 0 ? null : values.get(index);
  }

  String text(String name) {
    return as(String.class, name, get(name));
  }

  @Nullable String optionalText(String name) {
    Object value = get(name);
    return value == null ? null : as(String.class, name, value);
  }

  long number(String name) {
    return as(Long.class, name, get(name));
  }

  long number(String name, long otherwise) {
    return get(name) == null ? otherwise : number(name);
  }

  int integer(String name, int least) {
    long number = number(name);
    if (number < least || number > Integer.MAX_VALUE) {
      throw new MalformedRecordException("'" + name + "' is out of range: " + number);
    }
    return (int) number;
  }

  JsonObject object(String name) {
    return as(JsonObject.class, name, get(name));
  }

  JsonObject objectOrEmpty(String name) {
    return get(name) == null ? EMPTY : object(name);
  }

  <T> List<T> list(String name, Class<T> itemType) {
    List<?> items = as(List.class, name, get(name));
    return items.stream().map(item -> as(itemType, name + "[]", item)).toList();
  }

  static <T> T as(Class<T> type, String name, @Nullable Object value) {
    if (!type.isInstance(value)) {
      throw wrongKind(name, value, kind(type));
    }
    return type.cast(value);
  }

  static MalformedRecordException wrongKind(String name, @Nullable Object value, String expected) {
    String found = value == null ? "missing or null" : kind(value.getClass());
    return new MalformedRecordException("'" + name + "' is " + found + ", but must be " + expected);
  }

  private static String kind(Class<?> type) {
    if (List.class.isAssignableFrom(type)) {
      return "an array";
    }
    return Map.<Class<?>, String>of(
            Boolean.class,
            "a boolean",
            Long.class,
            "an integer",
            Decimal.class,
            "a floating-point number",
            String.class,
            "a string")
        .getOrDefault(type, "an object");
  }
}
