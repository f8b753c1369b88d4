package io.iotdbwal.e2e;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Wait;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A client that repeats a request in the background, and connects again when one fails. */
final class Load implements AutoCloseable {
  private final AtomicInteger succeeded = new AtomicInteger();
  private final AtomicInteger failed = new AtomicInteger();
  private final CompletableFuture<Void> running;
  private volatile boolean closing;

  Load(IotdbNode node, Duration pause, Consumer<IotdbClient> request) {
    running =
        CompletableFuture.runAsync(
            () -> run(node, pause, request), task -> new Thread(task, "load").start());
  }

  /** Waits until so many further requests have succeeded. */
  void awaitMore(int requests) {
    int target = succeeded() + requests;
    Scenario.await(requests + " more requests").until(() -> succeeded() >= target);
  }

  int succeeded() {
    return succeeded.get();
  }

  int failed() {
    return failed.get();
  }

  @Override
  public void close() {
    closing = true;
    running.join();
  }

  private void run(IotdbNode node, Duration pause, Consumer<IotdbClient> request) {
    while (!closing) {
      try (IotdbClient client = node.tree()) {
        while (!closing) {
          request.accept(client);
          succeeded.incrementAndGet();
          Wait.pause(pause);
        }
      } catch (SandboxException e) {
        failed.incrementAndGet();
        Wait.pause(Duration.ofMillis(500));
      }
    }
  }
}
