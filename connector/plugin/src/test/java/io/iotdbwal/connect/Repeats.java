package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares records across restarts, after which a delete may lack the proof of a tag's name. */
public final class Repeats {
  private Repeats() {}

  /**
   * Asserts that each region gave the records of one run. After a restart, names may be null until
   * a delete has shown the memtable for which deletes are logged, and an insert the table's tags.
   *
   * @param restarts for each, the number of data records that had been sent before it
   */
  public static void assertSame(
      List<JsonNode> resumed, Set<Integer> restarts, List<JsonNode> whole) {
    assertThat(resumed).hasSameSizeAs(whole);
    Map<String, List<JsonNode>> expected = CorpusCopy.byRegion(whole);
    Map<String, Integer> given = new HashMap<>();
    Map<String, Set<String>> provenTables = new HashMap<>();
    boolean restarted = false;
    for (int i = 0; i < resumed.size(); i++) {
      if (i > 0 && restarts.contains(i)) {
        restarted = true;
        provenTables.clear();
      }
      JsonNode record = resumed.get(i);
      String region = record.at("/source/region").asText();
      String table = record.path("table").asText();
      JsonNode original = expected.get(region).get(given.merge(region, 1, Integer::sum) - 1);
      boolean proven = !restarted || provenTables.getOrDefault(region, Set.of()).contains(table);
      assertThat(proven ? record : withNamesOf(original, record)).isEqualTo(original);
      if (record.get("op").asText().equals("delete")) {
        provenTables.putIfAbsent(region, new HashSet<>());
      } else if (provenTables.containsKey(region)) {
        provenTables.get(region).add(table);
      }
    }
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
