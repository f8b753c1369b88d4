package io.iotdbwal.connect.task;

import io.iotdbwal.io.Threads;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Under {@code record.encoding=json}, writes a batch's values on a second thread, while the task's
 * own reads the rest of the batch and then sends it.
 */
final class JsonEncoder implements AutoCloseable {
  private final BlockingQueue<JsonSlice> waiting = new LinkedBlockingQueue<>();
  private final Threads.Loop loop;

  JsonEncoder(String connector, Threads threads) {
    loop = threads.repeat(connector, "encode", this::takeTurn);
  }

  /** Connect has sent the last batch, or it would not poll for this one. */
  JsonBatch newBatch() {
    waiting.clear();
    return new JsonBatch(waiting::add);
  }

  @Override
  public void close() {
    loop.cancel();
  }

  private long takeTurn() throws InterruptedException {
    waiting.take().write();
    return 0;
  }
}
