package io.iotdbwal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.client.DeviceChange;
import io.iotdbwal.client.GapEvent;
import io.iotdbwal.client.ResyncNotification;
import io.iotdbwal.client.SchemaChange;
import io.iotdbwal.client.apply.Change;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Insert;
import io.iotdbwal.client.apply.MalformedRecordException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Reads the records of all of the source's topics. It tells them apart by their content, since the
 * topics can have any names, and refuses what cannot be applied exactly.
 */
final class MessageReader {
  /** A message, and the size of its JSON. */
  record Read(Message message, int bytes) {}

  private final ChangeParser parser;

  MessageReader(boolean avroNames) {
    parser = avroNames ? ChangeParser.withAvroNames() : new ChangeParser();
  }

  Read read(SinkRecord record) {
    try {
      byte[] key = record.key() == null ? new byte[0] : RecordJson.of(record.key());
      if (record.value() == null) {
        return new Read(tombstone(key), key.length);
      }
      byte[] value = RecordJson.of(record.value());
      return new Read(message(record, key, value), value.length);
    } catch (IllegalArgumentException e) {
      throw refusal(record, String.valueOf(e.getMessage()));
    }
  }

  static DataException refusal(SinkRecord record, String reason) {
    return new DataException(
        "Cannot apply offset %d of partition %d of the topic %s. %s"
            .formatted(
                record.originalKafkaOffset(),
                record.originalKafkaPartition(),
                record.originalTopic(),
                reason));
  }

  private Message message(SinkRecord record, byte[] key, byte[] value) {
    Change change;
    try {
      change = parser.parse(value);
    } catch (MalformedRecordException e) {
      return control(key, value, e);
    }
    // A region's key begins with the cluster's id, which a key converter may have wrapped.
    if (!new String(key, UTF_8).contains(change.source().origin().cluster() + "/")) {
      throw new IllegalArgumentException(
          "Its key does not name its region, so Kafka has not kept deletes in order. Set"
              + " record.key=region in the source, and use no transformation that changes keys");
    }
    if (change instanceof Insert insert && !insert.fields().isEmpty() && insert.type(0) == null) {
      throw new IllegalArgumentException(
          "It has neither types nor a schema. Set record.types=true in the source");
    }
    Header floats = record.headers().lastWithName(SpecialFloats.HEADER);
    if (floats != null) {
      change = parser.parse(SpecialFloats.restore(value, floats.value()));
    }
    return new Message.Data(change, List.of());
  }

  private static Message control(byte[] key, byte[] value, MalformedRecordException notAChange) {
    Map<String, Object> fields = RecordJson.payload(RecordJson.parse(value));
    if (fields.containsKey("__region")) {
      throw new IllegalArgumentException(
          "It has record.format=flat, whose deletes are in no order with the inserts. Set"
              + " record.format to row, point or tablet in the source");
    }
    if (fields.containsKey("skipped_files")) {
      long term = fields.get("term") instanceof Number number ? number.longValue() : 0;
      return new Message.Gap(GapEvent.parse(new String(value, UTF_8)), term);
    }
    if (fields.containsKey("repaired_gaps")) {
      return new Message.Notification(ResyncNotification.parse(value));
    }
    if (fields.containsKey("kind") && fields.containsKey("read_at")) {
      return "device".equals(fields.get("kind"))
          ? new Message.Device(DeviceChange.parse(key, value))
          : new Message.Schema(SchemaChange.parse(key, value));
    }
    if (fields.containsKey("connector") && fields.containsKey("sent_at")) {
      return new Message.Heartbeat();
    }
    throw new IllegalArgumentException(
        notAChange.getMessage()
            + ". Subscribe only to the source's topics, and use no transformation that changes"
            + " values");
  }

  private static Message tombstone(byte[] key) {
    try {
      return new Message.Device(DeviceChange.parse(key, null));
    } catch (IllegalArgumentException notADevice) {
      try {
        return new Message.Schema(SchemaChange.parse(key, null));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "It has no value, and is not of the schema or the device topic", e);
      }
    }
  }
}
