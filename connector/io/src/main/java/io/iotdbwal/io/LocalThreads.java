package io.iotdbwal.io;

import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Daemon threads that carry the connector's name, and the logging context of their creator. */
final class LocalThreads implements Threads {
  private static final Logger LOG = LoggerFactory.getLogger(LocalThreads.class);
  private static final long JOIN_MILLIS = 2_000;
  private static final long PAUSE_AFTER_FAILURE_MILLIS = 1_000;

  @Override
  public void once(String connector, String job, Runnable action) {
    start(connector, job, action);
  }

  @Override
  public Loop repeat(String connector, String job, Turn turn) {
    CountDownLatch stopped = new CountDownLatch(1);
    return new Running(start(connector, job, () -> takeTurns(job, turn, stopped)), stopped);
  }

  private static Thread start(String connector, String job, Runnable action) {
    Map<String, String> context = MDC.getCopyOfContextMap();
    // Log lines show the thread's name, so it must not hold a line break.
    String name = "iotdb-wal-" + job + "-" + connector.replaceAll("[^\\p{L}\\p{N}._-]", "_");
    Thread thread =
        new Thread(
            () -> {
              if (context != null) {
                MDC.setContextMap(context);
              }
              action.run();
            },
            name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** A job that died would lose files or fill the disk, so no failure ends it. */
  private static void takeTurns(String job, Turn turn, CountDownLatch stopped) {
    try {
      long pause = 0;
      while (pause != Turn.DONE && !stopped.await(pause, TimeUnit.MILLISECONDS)) {
        try {
          pause = turn.take();
        } catch (RuntimeException | OutOfMemoryError e) {
          LOG.error("The job {} failed, and starts again", job, e);
          pause = PAUSE_AFTER_FAILURE_MILLIS;
        }
      }
    } catch (InterruptedException e) {
      if (stopped.getCount() > 0) {
        LOG.warn("The job {} was interrupted, and stops", job);
      }
    }
  }

  private record Running(Thread thread, CountDownLatch stopped) implements Loop {
    @Override
    public void stop() {
      stopped.countDown();
      try {
        thread.join(JOIN_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public void cancel() {
      stopped.countDown();
      thread.interrupt();
    }
  }
}
