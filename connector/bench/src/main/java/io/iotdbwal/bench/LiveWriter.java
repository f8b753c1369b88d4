package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.SandboxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Goes on writing to a workload's devices at a steady rate, and has IoTDB flush now and then. */
final class LiveWriter implements AutoCloseable {
  private static final Duration INSERT_EVERY = Duration.ofMillis(10);

  /** A flush deletes WAL files, and only those count towards the slot's limit. */
  private static final Duration FLUSH_EVERY = Duration.ofSeconds(15);

  private final List<Long> acknowledged = new ArrayList<>();
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final CompletableFuture<Void> threads;

  LiveWriter(IotdbNode node, Workload workload) {
    threads =
        CompletableFuture.allOf(inThread(() -> write(node, workload)), inThread(() -> flush(node)));
  }

  /** Stops, and gives the time at which IoTDB acknowledged each insert. */
  List<Long> finish() {
    close();
    try {
      threads.join();
    } catch (CompletionException e) {
      throw new SandboxException("The live writer failed", e);
    }
    return acknowledged;
  }

  @Override
  public void close() {
    stopped.countDown();
  }

  private void write(IotdbNode node, Workload workload) {
    try (Loader loader = new Loader(node, workload)) {
      long due = System.nanoTime();
      do {
        loader.insert(workload.firstLaterInsert() + acknowledged.size());
        acknowledged.add(System.currentTimeMillis());
        due += INSERT_EVERY.toNanos();
      } while (goesOnAfter(due - System.nanoTime()));
    }
  }

  private void flush(IotdbNode node) {
    try (IotdbClient client = node.tree()) {
      while (goesOnAfter(FLUSH_EVERY.toNanos())) {
        client.execute("FLUSH");
      }
    }
  }

  private boolean goesOnAfter(long nanos) {
    try {
      return !stopped.await(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SandboxException("Interrupted", e);
    }
  }

  private static CompletableFuture<Void> inThread(Runnable job) {
    return CompletableFuture.runAsync(job, each -> new Thread(each).start());
  }
}
