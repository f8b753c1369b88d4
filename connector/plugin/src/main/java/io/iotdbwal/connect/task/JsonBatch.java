package io.iotdbwal.connect.task;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a batch into slices as it is filled, and offers each full one to a second thread. So a small
 * batch never leaves the task's thread.
 */
final class JsonBatch {
  /** The memory of a slice's records. Writing them takes far longer than waking a thread. */
  private static final long SLICE_BYTES = 256 << 10;

  private final Consumer<JsonSlice> writeAhead;
  private final List<Value> values = new ArrayList<>();
  private JsonSlice open = new JsonSlice();
  private long openedAtBytes;

  /** A record's value, which is written by the time that it is asked for. */
  record Value(JsonSlice slice, int index) {
    byte @Nullable [] get() {
      return slice.value(index);
    }
  }

  JsonBatch(Consumer<JsonSlice> writeAhead) {
    this.writeAhead = writeAhead;
  }

  /** {@code bytesBefore} is the memory of the batch without this record. */
  void add(SourceRecord record, long bytesBefore) {
    if (!values.isEmpty() && bytesBefore - openedAtBytes >= SLICE_BYTES) {
      writeAhead.accept(open);
      open = open.startNext();
      openedAtBytes = bytesBefore;
    }
    values.add(new Value(open, open.add(record)));
  }

  /** No record may be added once a value was read. */
  Value value(int index) {
    return values.get(index);
  }
}
