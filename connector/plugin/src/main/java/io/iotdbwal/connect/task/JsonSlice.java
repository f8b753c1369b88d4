package io.iotdbwal.connect.task;

import io.iotdbwal.connect.json.JsonValue;
import io.iotdbwal.connect.json.JsonWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The values of some consecutive records, as JSON. The first thread to reach a slice writes it, so
 * a second thread can work ahead of the one that sends, but is never needed.
 */
final class JsonSlice {
  private final List<SourceRecord> records = new ArrayList<>();
  private final FutureTask<byte[][]> values = new FutureTask<>(this::encode);
  private @Nullable JsonSlice next;

  /** Returns the record's index. */
  int add(SourceRecord record) {
    records.add(record);
    return records.size() - 1;
  }

  JsonSlice startNext() {
    next = new JsonSlice();
    return next;
  }

  /** Does nothing if another thread has begun. */
  void write() {
    values.run();
  }

  /** While another thread writes this slice, the caller writes later ones. */
  byte @Nullable [] value(int index) {
    for (JsonSlice slice = this; slice != null && !values.isDone(); slice = slice.next) {
      slice.write();
    }
    try {
      return values.get()[index];
    } catch (ExecutionException e) {
      throw e.getCause() instanceof OutOfMemoryError error
          ? OutOfMemory.explain(error)
          : new ConnectException("Cannot write a record's value as JSON", e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConnectException("Interrupted while a record's value was written", e);
    }
  }

  private byte[][] encode() {
    JsonWriter writer = new JsonWriter();
    byte[][] json = records.stream().map(record -> encode(record, writer)).toArray(byte[][]::new);
    // They hold on to the inserts that they were read from.
    records.clear();
    return json;
  }

  /** Gap events, heartbeats, notifications and the catalog are structs. A tombstone stays null. */
  private static byte @Nullable [] encode(SourceRecord record, JsonWriter writer) {
    Object value = record.value();
    if (value == null || value instanceof byte[]) {
      return (byte[]) value;
    }
    return writer.toBytes(
        value instanceof JsonValue json ? json : out -> out.write(record.valueSchema(), value));
  }
}
