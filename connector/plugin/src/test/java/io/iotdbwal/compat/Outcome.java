package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a run has given. It says nothing of how regions interleave or how many heartbeats they send,
 * since both depend on timing.
 *
 * @param records the changes and gap events of each source partition
 * @param heartbeats the heartbeat of each source partition whose last record is one
 * @param offsets the last offset of each source partition
 * @param gauges the attributes of each MBean
 * @param changedFiles the files that were there at the start, and were deleted or rewritten
 */
record Outcome(
    Map<String, List<JsonNode>> records,
    Map<String, JsonNode> heartbeats,
    JsonNode offsets,
    JsonNode gauges,
    JsonNode changedFiles) {

  /** Where a run that may not have finished has already published something incompatible. */
  List<String> wrongRecordsIn(Outcome current) {
    List<String> differences = new ArrayList<>();
    current.records.forEach(
        (partition, published) -> {
          List<JsonNode> released = recordsOf(partition);
          List<String> found = List.of();
          for (int i = 0; i < published.size() && found.isEmpty(); i++) {
            found =
                i < released.size()
                    ? RecordComparison.differences(released.get(i), published.get(i))
                    : List.of(
                        "the release did not publish " + published.get(i).at("/value/payload"));
            differences.addAll(prefixed("Record " + i + " of " + partition, found));
          }
        });
    return differences;
  }

  /**
   * Where a finished run is incompatible with this one. Gauges and source partitions may be added.
   */
  List<String> differencesIn(Outcome current) {
    List<String> differences = wrongRecordsIn(current);
    for (String partition : records.keySet()) {
      int missing = recordsOf(partition).size() - current.recordsOf(partition).size();
      if (missing > 0) {
        differences.add("The last " + missing + " records of " + partition + " are missing");
      }
    }
    heartbeats.forEach(
        (partition, released) -> {
          JsonNode heartbeat = current.heartbeats.get(partition);
          differences.addAll(
              prefixed(
                  "The last heartbeat of " + partition,
                  heartbeat == null
                      ? List.of("there is none")
                      : RecordComparison.differences(released, heartbeat)));
        });
    offsets.forEachEntry(
        (partition, offset) ->
            differences.addAll(
                changed("The offset of " + partition, offset, current.offsets.path(partition))));
    differences.addAll(gaugeDifferences(gauges, current.gauges));
    differences.addAll(changed("The list of changed files", changedFiles, current.changedFiles));
    return differences;
  }

  /** MBeans, attributes and the fields of a skipped file in Diagnostics may be added. */
  static List<String> gaugeDifferences(JsonNode released, JsonNode current) {
    return lost("Gauges", released, current);
  }

  private List<JsonNode> recordsOf(String partition) {
    return records.getOrDefault(partition, List.of());
  }

  private static List<String> lost(String path, JsonNode released, JsonNode current) {
    List<String> differences = new ArrayList<>();
    if (released.isObject()) {
      released.forEachEntry(
          (name, member) ->
              differences.addAll(lost(path + " " + name, member, current.path(name))));
    } else if (released.isArray() && current.isArray() && released.size() == current.size()) {
      for (int i = 0; i < released.size(); i++) {
        differences.addAll(lost(path + "[" + i + "]", released.get(i), current.get(i)));
      }
    } else {
      differences.addAll(changed(path, released, current));
    }
    return differences;
  }

  private static List<String> changed(String path, JsonNode released, JsonNode current) {
    return released.equals(current)
        ? List.of()
        : List.of(RecordComparison.describe(path, released, current));
  }

  private static List<String> prefixed(String subject, List<String> differences) {
    return differences.stream().map(difference -> subject + ": " + difference).toList();
  }
}
