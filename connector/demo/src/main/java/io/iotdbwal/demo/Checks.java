package io.iotdbwal.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.SandboxException;

/** Ends the demo when what arrived is not what was written. */
final class Checks {
  private Checks() {}

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new SandboxException("Check failed: " + otherwise);
    }
  }

  /** The record may have further fields. */
  static void requireFields(JsonNode record, String json) {
    require(contains(record, JsonText.parse(json)), "the record lacks " + json);
  }

  private static boolean contains(JsonNode actual, JsonNode part) {
    if (part.isObject()) {
      return part.properties().stream()
          .allMatch(field -> contains(actual.path(field.getKey()), field.getValue()));
    }
    if (part.isArray()) {
      boolean same = actual.size() == part.size();
      for (int i = 0; i < part.size(); i++) {
        same &= contains(actual.path(i), part.get(i));
      }
      return same;
    }
    return part.equals(actual);
  }
}
