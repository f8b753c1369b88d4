package io.iotdbwal.resync;

import io.iotdbwal.source.Checkpoint;

/**
 * A place between two requests, at or after where the log ended at some time.
 *
 * @param readAt that time, which is after every earlier scan
 * @param changes how many times the task has read changes from the log
 */
record LogEnd(Checkpoint checkpoint, long readAt, long changes) {
  long lastIndex() {
    return checkpoint.index().last();
  }
}
