package io.iotdbwal.source;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What is left to read of a region. The bytes include the rest of the current file.
 *
 * @param writtenBy a time by which the oldest of it was written, in milliseconds since 1970, or
 *     null if nothing is left
 */
public record Backlog(long files, long bytes, @Nullable Long writtenBy) {
  public static final Backlog NONE = new Backlog(0, 0, null);

  /**
   * Where a backlog begins.
   *
   * @param bytesRead how far the file with version id {@code file} has been read
   */
  public record Start(long generation, long file, long bytesRead) {}

  /** Measures a backlog on any thread, whatever the source is doing. It changes nothing. */
  public interface Probe {
    Backlog measure() throws IOException;

    /** From where another process can measure it. Null if it needs no measuring. */
    default @Nullable Start start() {
      return null;
    }
  }
}
