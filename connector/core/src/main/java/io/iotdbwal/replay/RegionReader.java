package io.iotdbwal.replay;

import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.Finding.Damage;
import io.iotdbwal.replay.Finding.Tail;
import io.iotdbwal.source.Backlog;
import io.iotdbwal.source.SkippedFile.Cause;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the file access of replay, and says what is at the cursor. It cannot move the cursor. */
final class RegionReader implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(RegionReader.class);

  /** A reader that has buffered no more than this can wait for other regions. */
  private static final long SMALL_BUFFER_BYTES = 64 * 1024;

  private final Region region;
  private final WalStore store;
  private final ReplayContext context;

  private RegionFiles files;
  private @Nullable CurrentFile current;

  /** Whether what was read of the current file is void, so that it must be opened again. */
  private boolean stale;

  private Tail tail = Tail.UNKNOWN;
  private boolean listingPostponed;
  private @Nullable Long quietSince;

  /** Confirmed corruption, after which the next look searches for a readable entry. */
  private @Nullable Damage toSearch;

  RegionReader(Region region, WalStore store, ReplayContext context) {
    this.region = region;
    this.store = store;
    this.context = context;
    this.files = new RegionFiles(region, store, context);
  }

  /** {@code heldIndex} is the search index of the held fragments, if there are any. */
  Finding look(ReadCursor at, @Nullable Long heldIndex) {
    listingPostponed = false;
    try {
      Finding finding = null;
      while (finding == null) {
        finding = lookOnce(at, heldIndex);
      }
      return finding;
    } catch (IOException e) {
      return new Finding.IoError(e);
    } catch (UnsupportedWalException e) {
      Object file = current == null ? region : Text.quote(current.file().origin());
      return new Finding.UnsupportedFormat(
          new UnsupportedWalException("Cannot read " + file + ": " + e.getMessage(), e));
    }
  }

  /** Lists the folder now, so that a recreation before the first look can be noticed. */
  void noteFolder(ReadCursor at) {
    try {
      files.relist(at);
    } catch (IOException e) {
      LOG.debug("The first look at region {} will list it again", region, e);
    }
  }

  /** The listing that the last finding rests on. */
  Listing listing() {
    return files.listing();
  }

  /** See {@link RegionFiles#ifRecreated}. */
  Listing.Removal ifRecreated() {
    return files.ifRecreated();
  }

  Tail tail() {
    return tail;
  }

  /** When to list again although no file event comes, or Long.MAX_VALUE. */
  long relistAt() {
    return listingPostponed || listing().unnoticed() == Listing.Unnoticed.RECREATION
        ? files.freshUntil()
        : Long.MAX_VALUE;
  }

  /** Goes where a move has taken the cursor. */
  void follow(Finding finding, ReadCursor from, Verdict.Move move, ReadCursor to) {
    quietSince = null;
    Loss loss = move.loss();
    if (loss != null && loss.keepsEvidence() && current != null) {
      keepEvidence(from, current.listed(listing()));
    }
    boolean recreated = to.beginsGenerationAfter(from);
    // The tail outlives only the move past a removed region's last file, read to its end.
    if (recreated || loss != null || !(finding instanceof Finding.EndOfData)) {
      tail = Tail.UNKNOWN;
    }
    if (recreated) {
      files =
          from.checkpoint().isRemoved()
              ? files.afterReturn()
              : new RegionFiles(region, store, context);
    }
    if (recreated || to.file() != from.file() || to.checkpoint().isRemoved()) {
      try {
        close();
      } catch (IOException e) {
        LOG.warn("Cannot close version {} of region {}", from.file(), region, e);
      }
    }
  }

  void salvage(Finding finding) {
    if (finding instanceof Damage damage && damage.cause() == Cause.CORRUPT) {
      toSearch = damage;
    } else {
      Objects.requireNonNull(current).salvage();
    }
  }

  /** Makes the next look open the file again. */
  void reopen() {
    stale = true;
  }

  Backlog.Probe backlog(ReadCursor at) {
    long bytesRead = current == null ? 0 : current.reader().bytesRead();
    return new WalBacklog(
        store, context.disk(), new Backlog.Start(at.generation(), at.file(), bytesRead));
  }

  boolean isLoaded() {
    return current != null && current.reader().buffered() > SMALL_BUFFER_BYTES;
  }

  void park() {
    if (current != null) {
      current.reader().park();
    }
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

  /** Null if something has changed meanwhile, so that another look is needed. */
  private @Nullable Finding lookOnce(ReadCursor at, @Nullable Long heldIndex) throws IOException {
    if (at.checkpoint().isRemoved()) {
      // A listing that shows the folder's return must get its verdict, even if that is gone again.
      if (listing().removal() != null
          || listing().isEmpty()
          || at.checkpoint().removed() == Listing.Removal.UNMARKED) {
        files.relist(at);
      }
      return new Finding.NoFile();
    }
    CurrentFile file = current;
    if (file == null || stale) {
      return open(at);
    }
    Damage damage = toSearch;
    if (damage != null) {
      toSearch = null;
      Long next = file.skipDamaged(listing());
      return new Damage(damage.file(), damage.cause(), damage.error(), true, next);
    }
    long number = file.reader().entry();
    Entry entry;
    try {
      // An entry before the cursor was published, so its body is not needed.
      entry = file.reader().next(number < at.entry() ? 0 : context.settings().maxEntryBytes());
    } catch (CorruptWalException e) {
      return damage(at, heldIndex, file, Cause.CORRUPT, e);
    } catch (EOFException e) {
      return damage(at, heldIndex, file, Cause.TRUNCATED, e);
    }
    if (entry == null) {
      return endOfData(at, heldIndex, file);
    }
    boolean firstChange = entry.type().isChange() && file.passChange();
    return new Finding.WholeEntry(
        entry,
        number,
        firstChange,
        file.describe(listing()),
        file.custodyWhenListed(context.disk(), listing()));
  }

  /** If the file's name is gone, a handle from before still serves. */
  private Finding open(ReadCursor at) throws IOException {
    CurrentFile previous = current;
    boolean trustListing =
        previous == null || (files.isOld(at) && !previous.isReplaced(context.disk(), listing()));
    CurrentFile opened = files.open(at, trustListing);
    stale = false;
    if (opened != null && previous != null) {
      current = opened;
      previous.close();
    } else {
      current = previous == null ? opened : previous.fromStart(region, context);
    }
    if (current != null) {
      return new Finding.Opened(current.file().name());
    }
    Listing.EvictedFile evicted = listing().evicted().get(at.file());
    return evicted == null
        ? new Finding.NoFile()
        : new Finding.Evicted(evicted, store.note(listing().generation(), evicted.name()));
  }

  private @Nullable Finding endOfData(ReadCursor at, @Nullable Long heldIndex, CurrentFile file)
      throws IOException {
    if (sizeChanged(file)) {
      return null;
    }
    tail = file.reader().entry() >= at.entry() ? file.tail() : Tail.UNKNOWN;
    listingPostponed = canPostponeListing(at);
    FileStamp stamp = listingPostponed ? file.openedAs() : confirmEnd(at, file);
    if (stamp == null) {
      return null;
    }
    if (listing().isLive(at.file())) {
      file.markSeenLive();
    } else if (!listing().isNewest(at.file())) {
      tail = Tail.UNKNOWN;
    }
    return new Finding.EndOfData(
        file.state(context.disk(), listing(), stamp, heldIndex), quietMillis());
  }

  /** A live file that is not sealed has no successor, so a busy tail need not list every time. */
  private boolean canPostponeListing(ReadCursor at) {
    return listing().isLive(at.file())
        && tail.isUnsealed()
        && !context.settings().finite()
        && !listing().endsBefore(at.file())
        && context.time().monotonicMillis() < files.freshUntil();
  }

  /** The file's state, or null if it has grown or was replaced since its end was read. */
  private @Nullable FileStamp confirmEnd(ReadCursor at, CurrentFile file) throws IOException {
    if (listing().isLive(at.file()) || (!file.reader().ended() && !files.isOld(at))) {
      files.relist(at);
      // IoTDB seals a file before it creates the next, so the size must be read after the listing.
      if (sizeChanged(file)) {
        return null;
      }
    }
    FileStamp stamp = file.stamp(context.disk(), listing());
    stale = !stamp.identity().equals(file.openedAs().identity());
    return stale ? null : stamp;
  }

  /** Counts from the first time that the file was found to end with a whole entry. */
  private long quietMillis() {
    long now = context.time().monotonicMillis();
    if (quietSince == null && tail != Tail.UNKNOWN) {
      quietSince = now;
    }
    return quietSince == null ? 0 : now - quietSince;
  }

  private @Nullable Finding damage(
      ReadCursor at, @Nullable Long heldIndex, CurrentFile file, Cause cause, IOException error)
      throws IOException {
    tail = Tail.UNKNOWN;
    if (sizeChanged(file)) {
      return null;
    }
    // Damage before the cursor was reported when the cursor passed it.
    boolean search = cause == Cause.CORRUPT && file.reader().entry() < at.entry();
    Long nextReadable = search ? file.skipDamaged(listing()) : null;
    if (nextReadable != null && nextReadable <= at.entry()) {
      return null;
    }
    Listing listing = files.isOld(at) ? listing() : files.relist(at);
    FileStamp stamp = file.stamp(context.disk(), listing);
    return new Damage(
        file.state(context.disk(), listing, stamp, heldIndex), cause, error, search, nextReadable);
  }

  private boolean sizeChanged(CurrentFile file) throws IOException {
    boolean changed = file.reader().refresh();
    stale |= changed && file.reader().isOutdated();
    return changed;
  }

  private void keepEvidence(ReadCursor at, WalFile file) {
    try {
      store.keepEvidence(at.generation(), file);
    } catch (IOException e) {
      LOG.warn("Cannot keep {} as evidence", Text.quote(file.path()), e);
    }
  }
}
