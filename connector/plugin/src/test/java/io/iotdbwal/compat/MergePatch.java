package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;

/**
 * JSON Merge Patch (RFC 7386): a patch has the members that changed, and null for a removed one.
 */
final class MergePatch {
  private MergePatch() {}

  static JsonNode between(JsonNode from, JsonNode to) {
    if (!from.isObject() || !to.isObject()) {
      return to;
    }
    ObjectNode patch = Json.object();
    for (Map.Entry<String, JsonNode> member : to.properties()) {
      JsonNode before = from.path(member.getKey());
      if (!before.equals(member.getValue())) {
        patch.set(member.getKey(), between(before, member.getValue()));
      }
    }
    for (Map.Entry<String, JsonNode> member : from.properties()) {
      if (!to.has(member.getKey())) {
        patch.putNull(member.getKey());
      }
    }
    return patch;
  }

  static JsonNode apply(JsonNode target, JsonNode patch) {
    if (!patch.isObject()) {
      return patch;
    }
    ObjectNode result = Json.object();
    if (target instanceof ObjectNode members) {
      result.setAll(members);
    }
    for (Map.Entry<String, JsonNode> member : patch.properties()) {
      if (member.getValue().isNull()) {
        result.remove(member.getKey());
      } else {
        result.set(member.getKey(), apply(target.path(member.getKey()), member.getValue()));
      }
    }
    return result;
  }
}
