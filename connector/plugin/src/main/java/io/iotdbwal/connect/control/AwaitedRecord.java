package io.iotdbwal.connect.control;

import org.apache.kafka.connect.source.SourceRecord;

/** A record whose sender waits for Kafka to acknowledge it. */
public final class AwaitedRecord extends SourceRecord {
  private final Runnable delivered;

  public AwaitedRecord(SourceRecord record, Runnable delivered) {
    super(
        record.sourcePartition(),
        record.sourceOffset(),
        record.topic(),
        record.keySchema(),
        record.key(),
        record.valueSchema(),
        record.value());
    this.delivered = delivered;
  }

  /** Any thread may call this. */
  public void acknowledged() {
    delivered.run();
  }
}
