package io.iotdbwal.connect.task;

import org.apache.kafka.connect.errors.ConnectException;

/** Tells the operator what to do when a task's records do not fit the heap. */
public final class OutOfMemory {
  private OutOfMemory() {}

  public static ConnectException explain(OutOfMemoryError error) {
    return new ConnectException(
        ("The worker, whose heap has %s MiB, is out of memory (%s). Nothing was skipped. Raise"
                + " -Xmx, or lower record.max.bytes or wal.entry.max.bytes, and restart the task")
            .formatted(Runtime.getRuntime().maxMemory() >> 20, error.getMessage()));
  }
}
