package io.iotdbwal.connect.task;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;

/** The records of one poll, bounded in number and in memory. */
final class Batch {
  private static final long MAX_BYTES = 8 << 20;

  private final List<SourceRecord> records = new ArrayList<>();
  private final int maxRecords;
  private long bytes;

  Batch(int maxRecords) {
    this.maxRecords = maxRecords;
  }

  List<SourceRecord> records() {
    return records;
  }

  void add(SourceRecord record) {
    records.add(record);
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
