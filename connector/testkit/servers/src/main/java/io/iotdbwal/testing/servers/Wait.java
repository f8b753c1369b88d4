package io.iotdbwal.testing.servers;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits on conditions. */
public final class Wait {
  /** Long enough for a busy machine, so that only a failure reaches it. */
  public static final Duration TIMEOUT = Duration.ofMinutes(3);

  private static final Duration PAUSE = Duration.ofMillis(100);

  private Wait() {}

  /** Returns once the condition holds. An exception from the condition ends the wait. */
  public static void until(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > TIMEOUT.toNanos()) {
        throw new SandboxException(
            "Timed out after " + TIMEOUT.toSeconds() + " s waiting for " + what);
      }
      pause(PAUSE);
    }
  }

  /** Sleeps, to pace a load or a poll. */
  public static void pause(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static SandboxException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new SandboxException("Interrupted", e);
  }
}
