package io.iotdbwal.replay;

import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.Finding.Custody;
import io.iotdbwal.replay.Finding.Ending;
import io.iotdbwal.replay.Finding.Tail;
import io.iotdbwal.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The open file that a region is being read from, and what has been seen of it. */
final class CurrentFile implements Closeable {
  private static final String SET_ASIDE_SUFFIX = ".broken";

  private final WalFile file;
  private final OpenFile handle;
  private final FileStamp openedAs;
  private final WalFileReader reader;

  private boolean beforeFirstChange = true;
  private boolean seenLive;
  private boolean salvaged;

  /** Every entry needs the description, and it changes only with the listing. */
  private @Nullable Described described;

  private @Nullable Listing custodyListing;
  private Custody custody = Custody.KEPT;

  private record Described(Listing listing, SourceFile file) {}

  private CurrentFile(
      WalFile file, OpenFile handle, FileStamp openedAs, Region region, ReplayContext context) {
    this.file = file;
    this.handle = handle;
    this.openedAs = openedAs;
    this.reader = new WalFileReader(handle, region.database(), context.buffers());
  }

  /** Null if the name has vanished. */
  static @Nullable CurrentFile open(WalFile file, Region region, ReplayContext context)
      throws IOException {
    FileStamp stamp = context.disk().stat(file.path());
    try {
      return stamp == null
          ? null
          : new CurrentFile(file, context.disk().open(file.path()), stamp, region, context);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /** Starts again on the same handle, which outlives the file's name. */
  CurrentFile fromStart(Region region, ReplayContext context) {
    reader.recycle();
    return new CurrentFile(file, handle, openedAs, region, context);
  }

  WalFile file() {
    return file;
  }

  WalFileReader reader() {
    return reader;
  }

  FileStamp openedAs() {
    return openedAs;
  }

  /** This file under its latest name. */
  WalFile listed(Listing listing) {
    return listing.files().getOrDefault(file.name().version(), file);
  }

  /** The state of whatever has this version id now, or of the handle if nothing has. */
  FileStamp stamp(Disk disk, Listing listing) throws IOException {
    WalFile listed = listing.files().get(file.name().version());
    FileStamp stamp = listed == null ? null : disk.stat(listed.path());
    return stamp != null ? stamp : new FileStamp(openedAs.identity(), handle.size(), 0, false);
  }

  /** Whether IoTDB has put another inode under this file's name. */
  boolean isReplaced(Disk disk, Listing listing) throws IOException {
    FileStamp theirs = disk.stat(listed(listing).origin());
    return theirs != null && !theirs.identity().equals(openedAs.identity());
  }

  /** Notes that a change was read, and returns whether it is known to be the file's first. */
  boolean passChange() {
    boolean first = beforeFirstChange;
    beforeFirstChange = false;
    return first;
  }

  void markSeenLive() {
    seenLive = true;
  }

  /** Also reads the whole entries of a torn last segment from now on. */
  void salvage() {
    salvaged = true;
    reader.salvage();
  }

  /**
   * Searches past corruption, and returns the next readable entry, or null if there is none. An
   * older file with no footer has crashed, and IoTDB's repair keeps nothing after the corruption.
   */
  @Nullable Long skipDamaged(Listing listing) throws IOException {
    beforeFirstChange = false;
    boolean newest = listing.isNewest(file.name().version());
    return reader.skipDamaged() || (newest && reader.skipDamagedSegment()) ? reader.entry() : null;
  }

  Tail tail() {
    if (reader.empty() || (reader.ended() && reader.entry() == 0)) {
      return Tail.EMPTY;
    }
    if (reader.ended()) {
      return Tail.SEALED;
    }
    if (!reader.atBoundary()) {
      return Tail.UNKNOWN;
    }
    return reader.format() == 2 ? Tail.UNSEALED : Tail.UNSEALED_V3;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing listings costs more than describing again.
  SourceFile describe(Listing listing) {
    if (described == null || described.listing() != listing) {
      described = new Described(listing, listing.describe(file.name(), listed(listing).origin()));
    }
    return described.file();
  }

  /** Asks the disk once for each listing. */
  @SuppressWarnings("ReferenceEquality") // As above.
  Custody custodyWhenListed(Disk disk, Listing listing) throws IOException {
    if (custodyListing != listing) {
      custody = custody(disk, listing);
      custodyListing = listing;
    }
    return custody;
  }

  Finding.FileState state(Disk disk, Listing listing, FileStamp stamp, @Nullable Long heldIndex)
      throws IOException {
    OptionalLong sealed = reader.sealedEntries();
    return new Finding.FileState(
        describe(listing),
        ending(),
        reader.entry(),
        sealed.isPresent() ? sealed.getAsLong() : null,
        reader.size(),
        stamp,
        seenLive,
        salvaged,
        heldIndex != null && reader.unreadEntryEnds(heldIndex),
        custody(disk, listing));
  }

  @Override
  public void close() throws IOException {
    reader.recycle();
    handle.close();
  }

  private Ending ending() {
    if (reader.ended()) {
      return reader.footerFits() ? Ending.FOOTER : Ending.DAMAGED_FOOTER;
    }
    if (reader.empty()) {
      return Ending.EMPTY;
    }
    return reader.atBoundary() && !salvaged ? Ending.NOTHING : Ending.TORN;
  }

  private Custody custody(Disk disk, Listing listing) throws IOException {
    if (reader.sealedEntries().isPresent() || listing.isNewest(file.name().version())) {
      return Custody.KEPT;
    }
    Path origin = listed(listing).origin();
    FileStamp theirs = disk.stat(origin);
    if (theirs != null && theirs.identity().equals(openedAs.identity())) {
      return Custody.KEPT;
    }
    return disk.stat(origin.resolveSibling(origin.getFileName() + SET_ASIDE_SUFFIX)) == null
        ? Custody.ABANDONED
        : Custody.SET_ASIDE;
  }
}
