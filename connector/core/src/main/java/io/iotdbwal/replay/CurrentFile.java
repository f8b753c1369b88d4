package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.node.Region;
import io.iotdbwal.source.SkippedFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** The file that a region is being read from. */
final class CurrentFile implements Closeable {
  final WalFile file;
  final WalFileReader reader;

  /** Set once the torn last segment is being read too. */
  boolean salvaging;

  /** Cleared once the file's first change was compared with the offset's, or cannot be. */
  boolean unverified = true;

  /** Set when what was read so far cannot be built on, so that the file must be opened again. */
  boolean stale;

  /** Set once its end was read while it was the newest file. */
  boolean seenLive;

  private final OpenFile handle;
  private final Object identity;

  private CurrentFile(WalFile file, OpenFile handle, Object identity, WalFileReader reader) {
    this.file = file;
    this.handle = handle;
    this.identity = identity;
    this.reader = reader;
  }

  /** Null if the name has vanished. */
  static @Nullable CurrentFile open(WalFile file, Region region, ReplayContext context)
      throws IOException {
    FileStamp stamp = context.disk().stat(file.path());
    if (stamp == null) {
      return null;
    }
    try {
      OpenFile handle = context.disk().open(file.path());
      return new CurrentFile(
          file,
          handle,
          stamp.identity(),
          new WalFileReader(handle, region.database(), context.buffers()));
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /** Starts again on the same handle, which outlives the file's name. */
  CurrentFile fromStart(Region region, ReplayContext context) {
    reader.recycle();
    return new CurrentFile(
        file, handle, identity, new WalFileReader(handle, region.database(), context.buffers()));
  }

  /** The state of whatever has this version id now. */
  FileStamp stamp(Disk disk, Listing listing) throws IOException {
    FileStamp stamp = disk.stat(listed(listing).path());
    return stamp != null ? stamp : new FileStamp(identity, handle.size(), 0, false);
  }

  /** Whether another file has taken this one's version id. */
  boolean replaced(Disk disk, Listing listing) throws IOException {
    return !stamp(disk, listing).identity().equals(identity);
  }

  /** Whether this is the file's first change, and not the one that the offset remembers. */
  boolean isForeign(Entry change, long fingerprint) {
    boolean first = unverified;
    unverified = false;
    return first && fingerprint != 0 && fingerprint != change.fingerprint();
  }

  /** This file under its latest name. */
  WalFile listed(Listing listing) {
    return listing.files().getOrDefault(file.name().version(), file);
  }

  /** Describes skipped entries, {@code until} being the first that is not. */
  SkippedFile skipped(
      SkippedFile.Cause cause, Listing listing, long from, @Nullable Long until, String error) {
    return new SkippedFile(
        cause,
        listed(listing).origin(),
        file.name().version(),
        file.name().startIndex(),
        listing.indexThrough(file.name().version()),
        from,
        until == null ? null : until - 1,
        until == null ? null : until - from,
        error);
  }

  @Override
  public void close() throws IOException {
    reader.recycle();
    handle.close();
  }
}
