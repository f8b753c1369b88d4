package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Wait;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import org.apache.kafka.common.KafkaFuture;

/** Waits for Kafka's answers, and for runs of any length. */
final class KafkaWaits {
  private static final Duration LOOK_EVERY = Duration.ofMillis(250);

  private KafkaWaits() {}

  /** Waits until {@code done} holds for a count of records, and fails if that stops rising. */
  static void whileRising(
      String what, LongSupplier records, LongPredicate done, Runnable whenStalled) {
    long movedAt = System.nanoTime();
    for (long before = 0, now = records.getAsLong();
        !done.test(now);
        before = now, now = records.getAsLong()) {
      if (now > before) {
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > Wait.TIMEOUT.toNanos()) {
        throw new SandboxException("The wait for " + what + " stays at " + now + " records");
      } else {
        whenStalled.run();
      }
      Wait.pause(LOOK_EVERY);
    }
  }

  static <T> T join(KafkaFuture<T> future, String topic) {
    try {
      return future.toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      throw new SandboxException("Kafka refused a request about the topic " + topic, e);
    }
  }
}
