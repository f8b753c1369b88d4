package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** Offsets in memory. As in a worker, they pass through JSON and are found by their partition's. */
final class OffsetStore implements OffsetStorageReader {
  private final Map<String, JsonNode> offsets = new ConcurrentSkipListMap<>();

  OffsetStore(JsonNode stored) {
    stored.forEachEntry(offsets::put);
  }

  void put(String partition, JsonNode offset) {
    offsets.put(partition, offset);
  }

  JsonNode toJson() {
    return Json.object().setAll(offsets);
  }

  @Override
  public <T> Map<String, Object> offset(Map<String, T> partition) {
    JsonNode offset = offsets.get(Json.text(partition));
    return offset == null ? null : Json.toMap(offset);
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(
      Collection<Map<String, T>> partitions) {
    Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
    partitions.forEach(partition -> found.put(partition, offset(partition)));
    return found;
  }
}
