package io.iotdbwal.replay;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;

/** What is left to read of a region, the rest of the current file included. */
public record Backlog(long files, long bytes) {
  public static final Backlog NONE = new Backlog(0, 0);

  /**
   * Measures from the files themselves, so that any thread can, whatever the reader is doing.
   *
   * @param bytesRead how far the file with version id {@code file} has been read
   */
  public record Probe(WalStore source, Disk disk, long generation, long file, long bytesRead) {
    public Backlog measure() throws IOException {
      Listing listing = source.list(generation);
      long files = listing.released().tailMap(file, false).size();
      long bytes = 0;
      for (WalFile each : listing.files().tailMap(file, true).values()) {
        FileStamp stamp = disk.stat(each.path());
        boolean current = each.name().version() == file;
        bytes += stamp == null ? 0 : Math.max(0, stamp.length() - (current ? bytesRead : 0));
        files += current ? 0 : 1;
      }
      Listing.Removal end = listing.end();
      Backlog later =
          end == null || end.nextGeneration() == Checkpoint.UNKNOWN
              ? NONE
              : new Probe(source, disk, end.nextGeneration(), -1, 0).measure();
      return new Backlog(files + later.files(), bytes + later.bytes());
    }
  }
}
