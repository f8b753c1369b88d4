package io.iotdbwal.replay;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.source.Backlog;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Measures a backlog from the files themselves. */
public record WalBacklog(WalStore store, Disk disk, Backlog.Start start) implements Backlog.Probe {
  @Override
  public Backlog measure() throws IOException {
    Listing listing = store.list(start.generation());
    long files = listing.evicted().tailMap(start.file(), false).size();
    long bytes = 0;
    Long writtenBy = null;
    for (WalFile each : listing.files().tailMap(start.file(), true).values()) {
      FileStamp stamp = disk.stat(each.path());
      boolean current = each.name().version() == start.file();
      long left = stamp == null ? 0 : stamp.length() - (current ? start.bytesRead() : 0);
      if (stamp != null && left > 0) {
        bytes += left;
        writtenBy = earlier(writtenBy, WriteTimes.modifiedMillis(stamp));
      }
      files += current ? 0 : 1;
    }
    // An eviction lowers the bytes, which must not look like progress.
    Map.Entry<Long, Listing.EvictedFile> evicted = listing.evicted().ceilingEntry(start.file());
    if (evicted != null) {
      EvictionNote note = store.note(listing.generation(), evicted.getValue().name());
      writtenBy = earlier(writtenBy, note.written().to());
    }
    Listing.Removal removal = listing.removal();
    Backlog later =
        removal == null || removal.nextGeneration() == Checkpoint.UNKNOWN
            ? Backlog.NONE
            : new WalBacklog(store, disk, new Backlog.Start(removal.nextGeneration(), -1, 0))
                .measure();
    return new Backlog(
        files + later.files(), bytes + later.bytes(), earlier(writtenBy, later.writtenBy()));
  }

  private static @Nullable Long earlier(@Nullable Long one, @Nullable Long other) {
    return one == null || (other != null && other < one) ? other : one;
  }
}
