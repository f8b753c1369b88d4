package io.iotdbwal.replay;

import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.FolderId;
import io.iotdbwal.node.QuietFolder;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One reader's latest listing of a generation, with what its earlier listings add to a removal. A
 * listing costs as much as the region has files, so it is reused wherever that is safe.
 */
final class RegionFiles {
  private static final long FRESH_MILLIS = 200;

  /** A listing is also fresh for this many times as long as it took, so its cost stays a share. */
  private static final long FRESH_FACTOR = 10;

  /** How often a listed name may vanish before it is opened, before that counts as an error. */
  private static final int MAX_VANISHED = 3;

  private final Region region;
  private final WalStore store;
  private final ReplayContext context;

  private Listing listing = Listing.NONE;
  private Listing previous = Listing.NONE;
  private long listedAt;
  private long listingMillis;
  private long highestVersion = -1;

  /** When a listing last had the highest version, or null if none has had any. */
  private @Nullable Long intactAt;

  /** The folder that is being read in place, with no generation in a slot to vouch for it. */
  private @Nullable FolderId inPlace;

  /** The store's folders before the listing. Null if they could change without showing it. */
  private @Nullable List<Optional<FileStamp>> stamps;

  RegionFiles(Region region, WalStore store, ReplayContext context) {
    this.region = region;
    this.store = store;
    this.context = context;
  }

  Listing listing() {
    return listing;
  }

  /** Starts anew on a folder that has returned. With no slot, only this knows which one that is. */
  RegionFiles afterReturn() {
    RegionFiles next = new RegionFiles(region, store, context);
    if (!listing.fromSlot() && !listing.isEmpty()) {
      next.listing = listing;
      next.listedAt = listedAt;
      next.inPlace = listing.folder();
    }
    return next;
  }

  /** The monotonic time at which the listing is too old to rely on. */
  long freshUntil() {
    return listedAt + Math.max(FRESH_MILLIS, FRESH_FACTOR * listingMillis);
  }

  /** What this reader knows of the folder's end, should the latest listing be of another folder. */
  Removal ifRecreated() {
    return new Removal(recency(listedAt), highestVersion, Removal.NO_STAMP, listing.generation());
  }

  /**
   * Whether two later versions are listed, so that no new listing can change the rules for this.
   */
  boolean isOld(ReadCursor at) {
    return listing.generation() == at.generation() && !listing.isNewest(at.file() + 1);
  }

  Listing relist(ReadCursor at) throws IOException {
    long began = context.time().monotonicMillis();
    List<Optional<FileStamp>> before = stampFolders(at.generation());
    boolean unchanged =
        before != null
            && before.equals(stamps)
            && listing.generation() == at.generation()
            && listing.removal() == null
            && listing.unnoticed() == Listing.Unnoticed.NOTHING;
    Listing fresh = unchanged ? listing : checkFolder(at, store.list(at.generation()));
    long now = context.time().monotonicMillis();
    Removal removal = fresh.removal();
    if (fresh.generation() != listing.generation()
        || (fresh.fromSlot() && listing.removal() != null && removal == null)) {
      highestVersion = -1;
    }
    if (!fresh.files().isEmpty() && fresh.files().lastKey() >= highestVersion) {
      highestVersion = fresh.files().lastKey();
      intactAt = now;
    }
    Listing known = removal == null ? fresh : fresh.with(recall(fresh, removal, now));
    previous = listing;
    listing = known;
    listedAt = now;
    listingMillis = now - began;
    stamps = before;
    return listing;
  }

  /** Opens the cursor's file at its start. Null if it is nowhere. */
  @Nullable CurrentFile open(ReadCursor at, boolean trustListing) throws IOException {
    if (trustListing && listing.generation() == at.generation() && !isOutdated(at)) {
      if (isKnownAbsent(at)) {
        return null;
      }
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

  /** A note explains an absence. Otherwise two recent listings must have passed the version. */
  private boolean isKnownAbsent(ReadCursor at) {
    long version = at.file();
    return listing.evicted().containsKey(version)
        || (previous.generation() == at.generation()
            && !listing.files().containsKey(version)
            && !previous.files().containsKey(version)
            && !listing.isNewest(version)
            && !previous.isNewest(version)
            && context.time().monotonicMillis() - listedAt <= RemovalEvidence.RECENT_MILLIS);
  }

  /** By now IoTDB's name may belong to a file of a recreated folder. */
  private boolean isOutdated(ReadCursor at) throws IOException {
    WalFile file = listing.files().get(at.file());
    if (file == null || !file.isInPlace()) {
      return false;
    }
    if (context.time().monotonicMillis() >= freshUntil()) {
      return true; // A new folder can have the old one's identity.
    }
    FolderId listed = listing.folder();
    FolderId now = context.disk().identify(Objects.requireNonNull(file.path().getParent()));
    return listed == null || now == null || now.differsFrom(listed);
  }

  /** Only a keeper numbers generations, so without one a recreated folder keeps its number. */
  private Listing checkFolder(ReadCursor at, Listing fresh) {
    FolderId folder = fresh.folder();
    if (fresh.generation() != listing.generation() || at.checkpoint().isRemoved()) {
      inPlace = null;
    }
    boolean returned =
        !fresh.fromSlot()
            && !at.checkpoint().isRemoved()
            && listing.removal() != null
            && fresh.removal() == null;
    if (returned || (inPlace != null && folder != null && folder.differsFrom(inPlace))) {
      return fresh.ofPredecessor();
    }
    if (!fresh.files().isEmpty()) {
      inPlace = fresh.files().firstEntry().getValue().isInPlace() ? folder : null;
    }
    return fresh;
  }

  private @Nullable List<Optional<FileStamp>> stampFolders(long generation) throws IOException {
    List<Optional<FileStamp>> found = new ArrayList<>();
    for (Path folder : store.folders(generation)) {
      FileStamp stamp = context.disk().stat(folder);
      if (stamp != null && !QuietFolder.isSettled(stamp, context.time())) {
        return null;
      }
      found.add(Optional.ofNullable(stamp));
    }
    return found;
  }

  /**
   * A file that this reader listed has existed, even if no keeper linked it. With no slot, this
   * reader is also the only one that watched the folder.
   */
  private Removal recall(Listing fresh, Removal removal, long now) {
    RemovalEvidence evidence = removal.evidence();
    if (!fresh.fromSlot()) {
      evidence = listing.removal() == null ? recency(now) : listing.removal().evidence();
    }
    long last = Math.max(removal.lastVersion(), highestVersion);
    return new Removal(evidence, last, removal.stamp(), removal.nextGeneration());
  }

  private RemovalEvidence recency(long now) {
    return intactAt != null && now - intactAt <= RemovalEvidence.RECENT_MILLIS
        ? RemovalEvidence.RECENT
        : RemovalEvidence.NONE;
  }
}
