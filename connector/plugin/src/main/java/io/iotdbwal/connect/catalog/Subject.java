package io.iotdbwal.connect.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.io.Text;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a record of the schema or device topic is about.
 *
 * @param names one for each of the kind's {@link Kind#fields}
 * @param tags a device's tags that are not null
 */
record Subject(Kind kind, List<String> names, Map<String, String> tags) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A database comes before what it holds. */
  enum Kind {
    DATABASE("database"),
    TABLE("database", "table"),
    TREE_TTL("path"),
    DEVICE("database", "table");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<String> fields;

    Kind(String... fields) {
      this.fields = List.of(fields);
    }
  }

  static Subject of(Kind kind, String... names) {
    return new Subject(kind, List.of(names), Map.of());
  }

  /**
   * Reads what {@link #key} wrote.
   *
   * @throws IllegalArgumentException if it is anything else
   */
  static Subject parse(String key) {
    JsonNode json;
    try {
      json = JSON.readTree(key);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
    Kind kind = Kind.valueOf(json.required("kind").asText().toUpperCase(Locale.ROOT));
    Map<String, String> tags = new TreeMap<>();
    json.path("tags").properties().forEach(tag -> tags.put(tag.getKey(), tag.getValue().asText()));
    return new Subject(
        kind, kind.fields.stream().map(field -> json.required(field).asText()).toList(), tags);
  }

  /**
   * The record's key. Compaction compares bytes, so this text must never change, and does not
   * depend on the order of a table's tags.
   */
  String key(String cluster) {
    ObjectNode key = JSON.createObjectNode().put("cluster", cluster).put("kind", Text.label(kind));
    for (int i = 0; i < names.size(); i++) {
      key.put(kind.fields.get(i), names.get(i));
    }
    if (kind == Kind.DEVICE) {
      new TreeMap<>(tags).forEach(key.putObject("tags")::put);
    }
    return key.toString();
  }
}
