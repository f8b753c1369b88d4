package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** Compares records across restarts, after which a delete may lack the proof of a tag's name. */
public final class Repeats {
  private Repeats() {}

  /** Asserts equal records in each region, but for names that are null in {@code resumed}. */
  public static void assertSame(
      Map<String, List<JsonNode>> resumed, Map<String, List<JsonNode>> whole) {
    assertThat(resumed).containsOnlyKeys(whole.keySet());
    whole.forEach(
        (region, records) -> {
          assertThat(resumed.get(region)).hasSameSizeAs(records);
          for (int i = 0; i < records.size(); i++) {
            assertThat(withNamesOf(records.get(i), resumed.get(region).get(i)))
                .isEqualTo(records.get(i));
          }
        });
  }

  /** A copy of a record, in which the tags that have no name take those of another. */
  public static JsonNode withNamesOf(JsonNode other, JsonNode record) {
    JsonNode copy = record.deepCopy();
    List<JsonNode> own = copy.path("delete").findParents("name");
    List<JsonNode> others = other.path("delete").findParents("name");
    for (int i = 0; i < Math.min(own.size(), others.size()); i++) {
      if (own.get(i).get("name").isNull()) {
        ((ObjectNode) own.get(i)).set("name", others.get(i).get("name"));
      }
    }
    return copy;
  }
}
