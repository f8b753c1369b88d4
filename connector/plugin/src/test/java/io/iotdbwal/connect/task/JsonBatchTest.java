package io.iotdbwal.connect.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.connect.json.JsonValue;
import io.iotdbwal.io.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JsonBatchTest {
  private static final long A_SLICE_EACH = 1 << 20;

  private final List<JsonSlice> offered = new ArrayList<>();
  private final JsonBatch batch = new JsonBatch(offered::add);
  private long bytes;

  @Test
  void aSmallBatchIsNotOfferedToAnotherThread() {
    add(out -> out.generator().writeNumber(1), 1000);
    add(out -> out.generator().writeNumber(2), 1000);

    assertThat(offered).isEmpty();
    assertThat(batch.value(1).get()).asString(UTF_8).isEqualTo("2");
  }

  @Test
  void theSenderWritesLaterSlicesWhileItWaitsForAnotherThread() {
    CompletableFuture<Void> begun = new CompletableFuture<>();
    CompletableFuture<Thread> laterWriter = new CompletableFuture<>();
    add(
        out -> {
          begun.complete(null);
          laterWriter.join();
          out.generator().writeNumber(1);
        },
        A_SLICE_EACH);
    add(
        out -> {
          laterWriter.complete(Thread.currentThread());
          out.generator().writeNumber(2);
        },
        A_SLICE_EACH);
    new Thread(offered.get(0)::write).start();
    begun.join();

    assertThat(batch.value(0).get()).asString(UTF_8).isEqualTo("1");
    assertThat(laterWriter).isCompletedWithValue(Thread.currentThread());
    assertThat(batch.value(1).get()).asString(UTF_8).isEqualTo("2");
  }

  @Test
  void aFailureOnAnotherThreadReachesTheSender() {
    OutOfMemoryError cause = new OutOfMemoryError("on the other thread");
    add(
        out -> {
          throw cause;
        },
        A_SLICE_EACH);
    add(out -> out.generator().writeNull(), A_SLICE_EACH);
    CompletableFuture.runAsync(offered.get(0)::write).join();

    assertThatThrownBy(batch.value(0)::get)
        .isInstanceOf(ConnectException.class)
        .hasMessageContainingAll("on the other thread", "Raise -Xmx");
  }

  @Test
  void theEncoderWritesAFullSliceBeforeItIsAskedFor() {
    CompletableFuture<String> writer = new CompletableFuture<>();
    JsonValue value =
        out -> {
          writer.complete(Thread.currentThread().getName());
          out.generator().writeNull();
        };
    try (JsonEncoder encoder = new JsonEncoder("plant", Threads.SYSTEM)) {
      Batch filled = new Batch(10, encoder.newBatch());
      for (int i = 0; i < 2; i++) {
        filled.add(new SourceRecord(null, null, "t", Schema.BYTES_SCHEMA, value));
        filled.charge(A_SLICE_EACH);
      }

      assertThat(writer.join()).isEqualTo("iotdb-wal-encode-plant");
    }
  }

  @Test
  void aTombstoneStaysOne() {
    batch.add(new SourceRecord(null, null, "t", null, null), 0);

    assertThat(batch.value(0).get()).isNull();
  }

  private void add(JsonValue value, long memory) {
    batch.add(new SourceRecord(null, null, "t", Schema.BYTES_SCHEMA, value), bytes);
    bytes += memory;
  }
}
