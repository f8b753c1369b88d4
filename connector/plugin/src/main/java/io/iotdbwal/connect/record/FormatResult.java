package io.iotdbwal.connect.record;

import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/** The next part of a step: a record's content, or cells that no record can carry. */
public sealed interface FormatResult {
  /**
   * A record, short of its offset.
   *
   * @param bytes roughly the memory that it takes, as objects and as JSON
   */
  record RecordData(String topic, String key, Struct value, @Nullable Headers headers, long bytes)
      implements FormatResult {
    /** The memory of a record with no cells. */
    static final int EMPTY_BYTES = 500;

    /** The memory for each logged byte of a text or BLOB: up to two as a String, one as JSON. */
    static final int PER_LOGGED_BYTE = 3;

    public Schema keySchema() {
      return Schema.STRING_SCHEMA;
    }
  }

  /** Cells that are skipped with a gap. {@code reason} names device, time and column. */
  record RejectedRow(SkippedFile.Cause cause, Position at, String reason) implements FormatResult {}
}
