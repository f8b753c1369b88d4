package io.iotdbwal.tsfile;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file's devices from one on, in the order of {@link DeviceKey}. */
interface DeviceList {
  /** A device, and the root node of its measurements. */
  record Device(DeviceKey key, Span measurements) {}

  /** Reads about one node of the index. Null if that gave no device. */
  @Nullable Device next() throws IOException;

  boolean isDone();
}
