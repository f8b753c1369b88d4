package io.iotdbwal.sink;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Writes one batch at a time on a thread of its own, so that the task can read the next meanwhile.
 * The task may use the target or its database only after {@link #await}.
 */
final class BatchWriter {
  private final Target target;
  private final String threadName;
  private Map<TopicPartition, Offsets.Last> committed;
  private @Nullable CompletableFuture<Void> writing;

  BatchWriter(Target target, String connector) {
    this.target = target;
    committed = target.offsets();
    threadName = "iotdb-wal-write-" + connector;
  }

  /** Waits for the batch before, and so starts none after one has failed. */
  void start(List<Message> messages, Map<TopicPartition, Offsets.Last> offsets)
      throws SQLException {
    await();
    Map<String, String> logContext = MDC.getCopyOfContextMap();
    writing =
        CompletableFuture.runAsync(
            () -> {
              MDC.setContextMap(logContext == null ? Map.of() : logContext);
              try {
                target.write(messages, offsets);
              } catch (SQLException e) {
                throw new CompletionException(e);
              }
            },
            write -> new Thread(write, threadName).start());
  }

  /** Whether a batch has been started, and not yet awaited. */
  boolean isBusy() {
    return writing != null;
  }

  /** A partition's last record in the batches that were awaited. */
  Offsets.Last committed(TopicPartition partition) {
    return committed.getOrDefault(partition, Offsets.Last.NONE);
  }

  /** Returns when all batches are committed, or throws what made one fail. */
  void await() throws SQLException {
    if (writing == null) {
      return;
    }
    try {
      writing.join();
      writing = null;
      committed = target.offsets();
    } catch (CompletionException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  /** Waits for the thread. A batch that has failed is read again by the next session. */
  void close() {
    if (writing != null) {
      writing.exceptionally(failure -> null).join();
    }
  }
}
