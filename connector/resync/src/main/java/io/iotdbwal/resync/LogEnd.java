package io.iotdbwal.resync;

import io.iotdbwal.source.Checkpoint;

/**
 * A place between two requests, at or after where the log ended at some time.
 *
 * @param readAt that time, which is after every earlier scan
 */
record LogEnd(Checkpoint checkpoint, long readAt) {
  long lastIndex() {
    return checkpoint.index().last();
  }
}
