package io.iotdbwal.e2e;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.Wait;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Overwrites and deletes the same twenty cells without end, with few distinct values, and appends a
 * row from time 1000 on with each statement.
 */
final class HotCells implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(10);

  private final AtomicInteger statements = new AtomicInteger();
  private final CompletableFuture<Void> running;
  private volatile boolean stopping;

  HotCells(IotdbNode node, String database) {
    running =
        CompletableFuture.runAsync(
            () -> write(node, database + ".hot"), task -> new Thread(task, "hot").start());
  }

  int statements() {
    running.getNow(null);
    return statements.get();
  }

  /** Returns the number of statements. */
  int stop() {
    stopping = true;
    running.join();
    return statements();
  }

  @Override
  public void close() {
    stopping = true;
    running.exceptionally(failure -> null).join();
  }

  private void write(IotdbNode node, String device) {
    Random random = new Random(Long.getLong("seed", 13));
    try (IotdbClient client = node.tree()) {
      while (!stopping) {
        int time = random.nextInt(20);
        int number = statements.getAndIncrement();
        client.execute(
            "INSERT INTO %s(time, v) VALUES (%s, %s), (%s, 0)"
                .formatted(device, time, random.nextInt(3), 1000 + number));
        if (number % 5 == 4) {
          client.execute(
              "DELETE FROM %s.v WHERE time >= %s AND time <= %s".formatted(device, time, time + 2));
        }
        Wait.pause(PAUSE);
      }
    }
  }
}
