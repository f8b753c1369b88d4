package io.iotdbwal.connect.task;

import io.iotdbwal.connect.json.JsonWriter;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Under {@code record.encoding=json}, encodes the values that are not bytes yet: those of gap
 * events, heartbeats, notifications and the catalog.
 */
final class JsonValues implements UnaryOperator<SourceRecord> {
  private final JsonWriter writer = new JsonWriter();

  @Override
  public SourceRecord apply(SourceRecord record) {
    Object value = record.value();
    if (value instanceof byte[]) {
      return record;
    }
    boolean tombstone = value == null;
    return record.newRecord(
        record.topic(),
        record.kafkaPartition(),
        record.keySchema(),
        record.key(),
        tombstone ? null : Schema.BYTES_SCHEMA,
        tombstone ? null : writer.toBytes(out -> out.write(record.valueSchema(), value)),
        record.timestamp());
  }
}
