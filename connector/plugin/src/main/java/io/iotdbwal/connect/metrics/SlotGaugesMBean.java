package io.iotdbwal.connect.metrics;

import java.io.IOException;

/** What the slot keeps of files that IoTDB has deleted. */
public interface SlotGaugesMBean {
  long getBytes() throws IOException;

  long getFiles() throws IOException;

  long getHeadroomBytes() throws IOException;

  long getLimitBytes() throws IOException;

  /** Evicted files that the stored offset has not passed. */
  long getEvictedFiles() throws IOException;

  /** The {@code pin} processes that keep the slot now. */
  long getPins() throws IOException;

  /** Files that IoTDB still has, and that could not be linked. */
  long getLinkFailures();
}
