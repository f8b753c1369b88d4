package io.iotdbwal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the records of the schema and device topics share.
 *
 * @param fields the value or, for a tombstone, the key, whose fields have the same names
 */
record KeyedRecord(JsonNode fields, boolean dropped) {
  static KeyedRecord parse(byte[] key, byte @Nullable [] value) {
    return parse(new String(key, UTF_8), value == null ? null : new String(value, UTF_8));
  }

  static KeyedRecord parse(String key, @Nullable String value) {
    if (value == null) {
      JsonNode json = JsonFields.payload(key);
      // The key is JSON in a string, which JsonConverter encodes once more.
      return new KeyedRecord(json.isTextual() ? JsonFields.payload(json.asText()) : json, true);
    }
    JsonNode json = JsonFields.payload(value);
    String op = JsonFields.requiredText(json, "op");
    if (!op.equals("upsert") && !op.equals("drop")) {
      throw new IllegalArgumentException("field 'op' is neither upsert nor drop");
    }
    return new KeyedRecord(json, op.equals("drop"));
  }

  boolean truncated() {
    return fields.path("truncated").booleanValue();
  }

  @Nullable Instant readAt() {
    Long millis = JsonFields.number(fields, "read_at");
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }
}
