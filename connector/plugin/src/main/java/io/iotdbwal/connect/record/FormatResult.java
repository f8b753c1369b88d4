package io.iotdbwal.connect.record;

import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/** What the next part of some changes becomes: a record, or a rejection. */
public sealed interface FormatResult {
  /**
   * A record without its offset.
   *
   * @param value a struct, or its JSON as a {@link io.iotdbwal.connect.json.JsonValue} or as bytes
   * @param bytes roughly the memory that it takes, as objects and as JSON
   */
  record RecordData(
      String topic,
      Schema keySchema,
      Object key,
      Schema valueSchema,
      Object value,
      @Nullable Headers headers,
      long bytes)
      implements FormatResult {
    RecordData withValue(Object other) {
      return new RecordData(topic, keySchema, key, valueSchema, other, headers, bytes);
    }
  }

  /** A row, cell or delete that no record can carry, and that must be reported as a gap. */
  record RejectedRow(SkippedFile.Cause cause, Position at, String reason) implements FormatResult {}
}
