package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.file.Path;
import java.util.Set;

/**
 * Replaces the two things that differ between runs: the temporary folder and the time. A time is
 * replaced only if it lies within the run, so a wrong one still shows.
 */
final class Placeholders {
  private static final Set<String> TIMES = Set.of("detected_at", "sent_at", "removed");

  private final String root;
  private final long startedAt = System.currentTimeMillis();

  Placeholders(Path root) {
    this.root = root.toString();
  }

  /** A copy with placeholders. */
  JsonNode in(JsonNode json) {
    if (json.isTextual()) {
      return TextNode.valueOf(json.asText().replace(root, "<root>"));
    }
    if (json.isArray()) {
      return Json.array().addAll(json.valueStream().map(this::in).toList());
    }
    if (!json.isObject()) {
      return json;
    }
    ObjectNode copy = Json.object();
    json.forEachEntry((name, member) -> copy.set(name, inMember(name, member)));
    return copy;
  }

  private JsonNode inMember(String name, JsonNode member) {
    if (TIMES.contains(name)
        && member.asLong() >= startedAt
        && member.asLong() <= System.currentTimeMillis()) {
      return TextNode.valueOf("<now>");
    }
    return name.equals("schema") ? member : in(member);
  }
}
