package io.iotdbwal.replay;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.source.Backlog;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;

/**
 * Measures a backlog from the files themselves.
 *
 * @param bytesRead how far the file with version id {@code file} has been read
 */
record WalBacklog(WalStore store, Disk disk, long generation, long file, long bytesRead)
    implements Backlog.Probe {
  @Override
  public Backlog measure() throws IOException {
    Listing listing = store.list(generation);
    long files = listing.evicted().tailMap(file, false).size();
    long bytes = 0;
    for (WalFile each : listing.files().tailMap(file, true).values()) {
      FileStamp stamp = disk.stat(each.path());
      boolean current = each.name().version() == file;
      bytes += stamp == null ? 0 : Math.max(0, stamp.length() - (current ? bytesRead : 0));
      files += current ? 0 : 1;
    }
    Listing.Removal removal = listing.removal();
    Backlog later =
        removal == null || removal.nextGeneration() == Checkpoint.UNKNOWN
            ? Backlog.NONE
            : new WalBacklog(store, disk, removal.nextGeneration(), -1, 0).measure();
    return new Backlog(files + later.files(), bytes + later.bytes());
  }
}
