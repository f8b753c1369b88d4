package io.iotdbwal.client;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the connector's JSON values. What is wrong gives an {@link IllegalArgumentException}. */
final class JsonFields {
  private static final ObjectMapper JSON = new ObjectMapper();

  private JsonFields() {}

  /** The value itself, without {@code JsonConverter}'s schema envelope if it has one. */
  static JsonNode payload(String text) {
    JsonNode root;
    try {
      root = JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("not JSON: " + e.getOriginalMessage(), e);
    }
    return root.has("schema") && root.has("payload") ? root.path("payload") : root;
  }

  static @Nullable String text(JsonNode parent, String field) {
    return parent.path(field).textValue();
  }

  static @Nullable Long number(JsonNode parent, String field) {
    JsonNode value = parent.path(field);
    return value.isIntegralNumber() && value.canConvertToLong() ? value.longValue() : null;
  }

  static String requiredText(JsonNode parent, String field) {
    return required(text(parent, field), "text", field);
  }

  static long requiredNumber(JsonNode parent, String field) {
    return required(number(parent, field), "integer", field);
  }

  static List<String> texts(JsonNode parent, String field) {
    JsonNode list = parent.path(field);
    List<String> texts = new ArrayList<>();
    for (JsonNode item : list) {
      if (item.isTextual()) {
        texts.add(item.textValue());
      }
    }
    if (!list.isArray() || texts.size() < list.size()) {
      throw new IllegalArgumentException("no list of texts in field '" + field + "'");
    }
    return texts;
  }

  private static <T> T required(@Nullable T value, String kind, String field) {
    if (value == null) {
      throw new IllegalArgumentException("no " + kind + " field '" + field + "'");
    }
    return value;
  }
}
