package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Compares a record with the one that a release published, both as {@link RecordJson} gives them.
 *
 * <p>All that the release published must be there, equal and in the same order. Headers, a struct's
 * fields, and a schema's parameters, version and doc may be added. The key may gain nothing, since
 * its bytes choose the Kafka partition. Nor may the offset, since a release refuses an unknown
 * field and so could not be rolled back to.
 */
final class RecordComparison {
  private static final List<String> EXACT_IN_RECORD =
      List.of("partition", "offset", "topic", "kafka_partition", "timestamp", "key");
  private static final List<String> EXACT_IN_SCHEMA =
      List.of("type", "optional", "name", "default");

  private final List<String> differences = new ArrayList<>();

  private RecordComparison() {}

  /** One line for each incompatibility. */
  static List<String> differences(JsonNode released, JsonNode current) {
    RecordComparison comparison = new RecordComparison();
    for (String part : EXACT_IN_RECORD) {
      comparison.equal(part, released.path(part), current.path(part));
    }
    comparison.typed("value", released.path("value"), current.path("value"));
    comparison.inOrder(
        "headers", released.path("headers"), current.path("headers"), comparison::typed);
    return comparison.differences;
  }

  private interface Check {
    void compare(String path, JsonNode released, JsonNode current);
  }

  private void typed(String path, JsonNode released, JsonNode current) {
    int before = differences.size();
    schema(path + " schema", released, current);
    if (differences.size() == before) {
      payload(path, released.path("schema"), released.path("payload"), current.path("payload"));
    }
  }

  /** Compares the schemas of two values, fields or elements. */
  private void schema(String path, JsonNode releasedOwner, JsonNode currentOwner) {
    JsonNode released = releasedOwner.path("schema");
    JsonNode current = currentOwner.path("schema");
    if (released.equals(current)) {
      return;
    }
    for (String part : EXACT_IN_SCHEMA) {
      equal(path + " " + part, released.path(part), current.path(part));
    }
    for (String part : List.of("version", "doc")) {
      if (released.has(part)) {
        equal(path + " " + part, released.path(part), current.path(part));
      }
    }
    for (Map.Entry<String, JsonNode> parameter : released.path("parameters").properties()) {
      String name = parameter.getKey();
      equal(
          path + " parameter " + name, parameter.getValue(), current.path("parameters").path(name));
    }
    schema(path + " keys", released.path("keys"), current.path("keys"));
    schema(path + " values", released.path("values"), current.path("values"));
    inOrder(path, released.path("fields"), current.path("fields"), this::schema);
  }

  /** Finds each named element of the release among the current ones, which may be more. */
  private void inOrder(String path, JsonNode released, JsonNode current, Check check) {
    int next = 0;
    for (JsonNode element : released) {
      String elementPath = path + "." + element.path("name").asText();
      int at = next;
      while (at < current.size() && !current.get(at).path("name").equals(element.path("name"))) {
        at++;
      }
      if (at == current.size()) {
        differences.add(elementPath + " is missing or out of order");
      } else {
        check.compare(elementPath, element, current.get(at));
        next = at + 1;
      }
    }
  }

  private void payload(String path, JsonNode schema, JsonNode released, JsonNode current) {
    String type = schema.path("type").asText();
    if (type.equals("struct") && released.isObject() && current.isObject()) {
      for (JsonNode field : schema.path("fields")) {
        String name = field.path("name").asText();
        payload(path + "." + name, field.path("schema"), released.path(name), current.path(name));
      }
    } else if (released.isArray() && current.isArray() && released.size() == current.size()) {
      for (int i = 0; i < released.size(); i++) {
        payload(path + "[" + i + "]", schema.at("/values/schema"), released.get(i), current.get(i));
      }
    } else if (!sameFloat(type, released, current)) {
      equal(path, released, current);
    }
  }

  /** JDK 19 changed the digits that some floats print with, so these are compared as numbers. */
  private static boolean sameFloat(String type, JsonNode released, JsonNode current) {
    if (!released.isTextual() || !current.isTextual()) {
      return false;
    }
    return switch (type) {
      case "float32" -> Float.valueOf(released.asText()).equals(Float.valueOf(current.asText()));
      case "float64" -> Double.valueOf(released.asText()).equals(Double.valueOf(current.asText()));
      default -> false;
    };
  }

  private void equal(String path, JsonNode released, JsonNode current) {
    if (!released.equals(current)) {
      differences.add(describe(path, released, current));
    }
  }

  static String describe(String path, JsonNode released, JsonNode current) {
    return "%s was %s, and is %s".formatted(path, show(released), show(current));
  }

  private static String show(JsonNode value) {
    return value.isMissingNode() ? "null" : value.toString();
  }
}
