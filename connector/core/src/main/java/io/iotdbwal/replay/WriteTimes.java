package io.iotdbwal.replay;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.Written;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Bounds when the open gap was written. Entries have no write time, so this uses the files'. */
public final class WriteTimes {
  private static final Logger LOG = LoggerFactory.getLogger(WriteTimes.class);

  private final Disk disk;
  private final WalStore store;

  /** All that the files had by this time was read. */
  private @Nullable Long readThrough;

  private @Nullable Written openGap;

  WriteTimes(Disk disk, WalStore store) {
    this.disk = disk;
    this.store = store;
  }

  /** From a file's creation to its last change. */
  public static Written ofFile(Disk disk, Path file) throws IOException {
    FileStamp stamp = disk.stat(file);
    if (stamp == null) {
      return Written.UNKNOWN;
    }
    long modified = modifiedMillis(stamp);
    Long created = disk.createdMillis(file);
    // A copy can keep the time of the last change, but not that of the creation.
    return new Written(created != null && created <= modified ? created : null, modified);
  }

  /** Notes that a file in this state was read to its end, and that nothing of it is held. */
  void noteRead(FileStamp stamp) {
    if (stamp.modifiedNanos() > 0) {
      readThrough = modifiedMillis(stamp);
    }
  }

  /** Adds a skip that begins in the file with this version id. */
  void noteLoss(Listing listing, long firstVersion, Loss loss) {
    List<SkippedFile> files = loss.files();
    long last = files.isEmpty() ? firstVersion : files.get(files.size() - 1).version();
    Long to = of(listing, last).to();
    WalFileName next = listing.after(last);
    if (to == null && next != null) {
      Written successor = of(listing, next.version());
      to = successor.from() == null ? successor.to() : successor.from();
    }
    Long from = openGap == null ? start(listing, firstVersion, loss) : openGap.from();
    openGap = new Written(from != null && to != null && from > to ? null : from, to);
  }

  /** Of the skips since the last call. */
  Written take() {
    Written written = openGap;
    openGap = null;
    return written == null ? Written.UNKNOWN : written;
  }

  /** Of one whole file. Not knowing it must not hold up a gap. */
  Written of(Listing listing, long version) {
    WalFile file = listing.files().get(version);
    Listing.EvictedFile evicted = listing.evicted().get(version);
    try {
      if (file != null) {
        return ofFile(disk, file.path());
      } else if (evicted != null) {
        return store.note(listing.generation(), evicted.name()).written();
      }
    } catch (IOException e) {
      LOG.debug("Cannot read the times of version {}", version, e);
    }
    return Written.UNKNOWN;
  }

  private @Nullable Long start(Listing listing, long version, Loss loss) {
    Long from = of(listing, version).from();
    from = from == null ? of(listing, version - 1).to() : from;
    // What a rewind cuts off had been read.
    if (readThrough == null || loss.cause() == SkippedFile.Cause.REWOUND) {
      return from;
    }
    return from == null ? readThrough : Long.valueOf(Math.max(from, readThrough));
  }

  static long modifiedMillis(FileStamp stamp) {
    return TimeUnit.NANOSECONDS.toMillis(stamp.modifiedNanos());
  }
}
