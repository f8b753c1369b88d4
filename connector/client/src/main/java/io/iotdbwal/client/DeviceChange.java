package io.iotdbwal.client;

import static io.iotdbwal.client.JsonFields.requiredText;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record of the device topic: all attributes of one device of a table.
 *
 * @param dropped whether the device is gone, or has no attribute left
 * @param tags those that are not null, by name
 * @param attributes those that are not null. They replace all that the device had
 * @param truncated whether the attributes are unknown, since they would not fit in a record
 * @param readAt when the poll began. Null for a tombstone
 */
public record DeviceChange(
    boolean dropped,
    String cluster,
    String database,
    String table,
    Map<String, String> tags,
    Map<String, String> attributes,
    boolean truncated,
    @Nullable Instant readAt) {

  public DeviceChange {
    tags = Map.copyOf(tags);
    attributes = Map.copyOf(attributes);
  }

  /** As {@link #parse(String, String)}, for a key and a value in UTF-8. */
  public static DeviceChange parse(byte[] key, byte @Nullable [] value) {
    return of(KeyedRecord.parse(key, value));
  }

  /**
   * Parses a record in JSON, with or without {@code JsonConverter}'s schema envelope. A null value
   * is a tombstone, and gives a drop. Unknown fields are ignored.
   *
   * @throws IllegalArgumentException if it is not a record of the device topic
   */
  public static DeviceChange parse(String key, @Nullable String value) {
    return of(KeyedRecord.parse(key, value));
  }

  private static DeviceChange of(KeyedRecord record) {
    JsonNode json = record.fields();
    if (!requiredText(json, "kind").equals("device")) {
      throw new IllegalArgumentException("not a record of the device topic");
    }
    return new DeviceChange(
        record.dropped(),
        requiredText(json, "cluster"),
        requiredText(json, "database"),
        requiredText(json, "table"),
        byName(json, "tags"),
        record.dropped() || record.truncated() ? Map.of() : byName(json, "attributes"),
        record.truncated(),
        record.readAt());
  }

  private static Map<String, String> byName(JsonNode parent, String field) {
    JsonNode object = parent.path(field);
    if (!object.isObject()) {
      throw new IllegalArgumentException("no object in field '" + field + "'");
    }
    Map<String, String> texts = new HashMap<>();
    object.fieldNames().forEachRemaining(name -> texts.put(name, requiredText(object, name)));
    return texts;
  }
}
