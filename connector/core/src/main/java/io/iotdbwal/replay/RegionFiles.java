package io.iotdbwal.replay;

import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SkippedFile.Cause;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A region's files as last listed, and the open one at the cursor. */
final class RegionFiles implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(RegionFiles.class);
  private static final int MAX_VANISHED = 3;

  private final Region region;
  private final WalStore source;
  private final ReplayContext context;
  private final ReadCursor cursor;

  private Listing listing = Listing.NONE;
  private long listedAt;
  private @Nullable CurrentFile current;

  RegionFiles(Region region, WalStore source, ReplayContext context, ReadCursor cursor) {
    this.region = region;
    this.source = source;
    this.context = context;
    this.cursor = cursor;
  }

  Listing listing() {
    return listing;
  }

  long listedAt() {
    return listedAt;
  }

  @Nullable CurrentFile current() {
    return current;
  }

  Listing relist() throws IOException {
    listing = source.list(cursor.generation);
    listedAt = context.time().monotonicMillis();
    if (cursor.removed == 0) {
      cursor.generation = listing.generation();
    }
    return listing;
  }

  /**
   * Opens the cursor's file at its start. If it is gone, a handle from before still serves.
   *
   * @return null if it is nowhere
   */
  @Nullable CurrentFile open() throws IOException {
    CurrentFile previous = current;
    CurrentFile opened = find(previous == null && listing.generation() == cursor.generation);
    if (opened == null && previous != null) {
      current = previous.fromStart(region, context);
      return current;
    }
    current = opened;
    if (previous != null) {
      previous.close();
    }
    return opened;
  }

  /** Looks at the file's size again, and returns whether it has changed. */
  boolean refresh(CurrentFile file) throws IOException {
    boolean changed = file.reader.refresh();
    file.stale |= changed && file.reader.shrank();
    return changed;
  }

  FileStamp stamp(CurrentFile file) throws IOException {
    return file.stamp(context.disk(), listing);
  }

  boolean isNewest() {
    return listing.after(cursor.file) == null;
  }

  /** Whether IoTDB may still write to the cursor's file. */
  boolean isLive() {
    return listing.end() == null && isNewest();
  }

  /** Whether the cursor's file is too recent for damage in it to be taken as final. */
  boolean isNearLive() {
    long live = context.settings().finite() ? cursor.file : cursor.file + 1;
    return listing.end() == null && listing.after(live) == null;
  }

  /** Whether the listing has neither the cursor's file nor a later one. */
  boolean endsBeforeCursor() {
    return listing.after(cursor.file - 1) == null;
  }

  /** Describes a part of an entry of the current file or of one just before it. */
  SkippedFile describe(Cause cause, Position at, String error) {
    WalFile file = listing.files().get(at.file());
    if (file == null && current != null && current.file.name().version() == at.file()) {
      file = current.file;
    }
    return new SkippedFile(
        cause,
        file == null ? null : file.origin(),
        at.file(),
        file == null ? null : file.name().startIndex(),
        listing.indexThrough(at.file()),
        at.entry(),
        at.entry(),
        0L,
        error);
  }

  void keepEvidence(CurrentFile file) {
    try {
      source.keepEvidence(cursor.generation, file.file);
    } catch (IOException e) {
      LOG.warn("Cannot keep {} as evidence", Text.quote(file.file.path()), e);
    }
  }

  /** Drops all that is known of the files, which were another life's. */
  void forget() throws IOException {
    listing = Listing.NONE;
    source.startedAgain();
    close();
  }

  /** Closes the current file. Another can be opened afterwards. */
  @Override
  public void close() throws IOException {
    CurrentFile file = current;
    current = null;
    if (file != null) {
      file.close();
    }
  }

  private @Nullable CurrentFile find(boolean trustListing) throws IOException {
    // A listing can miss a file that a roll is renaming, so absence takes two fresh ones.
    int absent = 0;
    for (int attempt = trustListing ? 0 : 1; absent < 2; attempt++) {
      WalFile file = (attempt == 0 ? listing : relist()).files().get(cursor.file);
      CurrentFile opened = file == null ? null : CurrentFile.open(file, region, context);
      if (opened != null) {
        return opened;
      }
      absent = file == null && attempt > 0 ? absent + 1 : 0;
      if (file != null && attempt >= MAX_VANISHED) {
        throw new NoSuchFileException(file.path().toString());
      }
    }
    return null;
  }
}
