package io.iotdbwal.source;

import java.io.IOException;

/** What is left to read of a region. The bytes include the rest of the current file. */
public record Backlog(long files, long bytes) {
  public static final Backlog NONE = new Backlog(0, 0);

  /** Measures a backlog on any thread, whatever the source is doing. It changes nothing. */
  public interface Probe {
    Backlog measure() throws IOException;
  }
}
