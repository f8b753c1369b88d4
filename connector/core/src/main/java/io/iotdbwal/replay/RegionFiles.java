package io.iotdbwal.replay;

import io.iotdbwal.node.Region;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** One reader's latest listing of a generation, with what its earlier listings add to a removal. */
final class RegionFiles {
  /** Longer than the longest pause of an idle reader with default settings. */
  private static final long RECENT_MILLIS = 10_000;

  private static final long FRESH_MILLIS = 200;

  /** How often a listed name may vanish before it is opened, before that counts as an error. */
  private static final int MAX_VANISHED = 3;

  private final Region region;
  private final WalStore store;
  private final ReplayContext context;

  private Listing listing = Listing.NONE;
  private long listedAt;
  private long highestVersion = -1;

  RegionFiles(Region region, WalStore store, ReplayContext context) {
    this.region = region;
    this.store = store;
    this.context = context;
  }

  Listing listing() {
    return listing;
  }

  /** The monotonic time at which the listing is too old to rely on. */
  long freshUntil() {
    return listedAt + FRESH_MILLIS;
  }

  Listing relist(ReadCursor at) throws IOException {
    Listing fresh = store.list(at.generation());
    long now = context.time().monotonicMillis();
    Removal removal = fresh.removal();
    if (fresh.generation() != listing.generation()
        || (listing.removal() != null && removal == null)) {
      highestVersion = -1;
    }
    if (!fresh.files().isEmpty()) {
      highestVersion = Math.max(highestVersion, fresh.files().lastKey());
    }
    listing = removal == null ? fresh : fresh.with(recall(fresh, removal, now));
    listedAt = now;
    return listing;
  }

  /** Opens the cursor's file at its start. Null if it is nowhere. */
  @Nullable CurrentFile open(ReadCursor at, boolean trustListing) throws IOException {
    if (trustListing && listing.generation() == at.generation() && !isOutdated(at)) {
      CurrentFile opened = open(listing.files().get(at.file()));
      if (opened != null) {
        return opened;
      }
    }
    // A listing can miss a file that a roll is renaming, so absence takes two fresh ones.
    for (int listings = 1, absent = 0; absent < 2; listings++) {
      WalFile file = relist(at).files().get(at.file());
      CurrentFile opened = open(file);
      if (opened != null) {
        return opened;
      }
      if (file != null && listings >= MAX_VANISHED) {
        throw new NoSuchFileException(file.path().toString());
      }
      absent = file == null ? absent + 1 : 0;
    }
    return null;
  }

  private @Nullable CurrentFile open(@Nullable WalFile file) throws IOException {
    return file == null ? null : CurrentFile.open(file, region, context);
  }

  /** By now the slot may have the file, and IoTDB's name may belong to a recreated folder's. */
  private boolean isOutdated(ReadCursor at) {
    WalFile file = listing.files().get(at.file());
    return listing.fromSlot()
        && file != null
        && file.isInPlace()
        && context.time().monotonicMillis() >= freshUntil();
  }

  /**
   * A file that this reader listed has existed, even if no keeper linked it. With no slot, this
   * reader is also the only one that watched the folder.
   */
  private Removal recall(Listing fresh, Removal removal, long now) {
    RemovalEvidence evidence = removal.evidence();
    if (!fresh.fromSlot() && listing.generation() != Checkpoint.UNKNOWN) {
      if (listing.removal() != null) {
        evidence = listing.removal().evidence();
      } else if (now - listedAt <= RECENT_MILLIS) {
        evidence = RemovalEvidence.RECENT;
      }
    }
    long last = Math.max(removal.lastVersion(), highestVersion);
    return new Removal(evidence, last, removal.stamp(), removal.nextGeneration());
  }
}
