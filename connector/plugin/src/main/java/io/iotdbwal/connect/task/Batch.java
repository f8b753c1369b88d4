package io.iotdbwal.connect.task;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The records of one poll, bounded in number and in memory. */
final class Batch {
  private static final long MAX_BYTES = 8 << 20;

  private final List<SourceRecord> records = new ArrayList<>();
  private final int maxRecords;
  private final @Nullable JsonBatch json;
  private long bytes;

  /** A batch whose values stay as they are. */
  Batch(int maxRecords) {
    this(maxRecords, null);
  }

  Batch(int maxRecords, @Nullable JsonBatch json) {
    this.maxRecords = maxRecords;
    this.json = json;
  }

  /** A record's value as JSON, or null if values stay as they are. */
  JsonBatch.@Nullable Value json(int index) {
    return json == null ? null : json.value(index);
  }

  List<SourceRecord> records() {
    return records;
  }

  void add(SourceRecord record) {
    records.add(record);
    if (json != null) {
      json.add(record, bytes);
    }
  }

  /** Counts work that gave no record too, so that a poll through filtered data still returns. */
  void charge(long moreBytes) {
    bytes += moreBytes;
  }

  long bytes() {
    return bytes;
  }

  boolean isHalfFull() {
    return 2L * records.size() >= maxRecords || 2 * bytes >= MAX_BYTES;
  }

  boolean isFull() {
    return records.size() >= maxRecords || bytes >= MAX_BYTES;
  }
}
