package io.iotdbwal.replay;

import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Finding.Tail;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import io.iotdbwal.replay.Listing.Unnoticed;
import io.iotdbwal.replay.Situation.Suspicion;
import io.iotdbwal.replay.Verdict.Advance;
import io.iotdbwal.replay.Verdict.Doubt;
import io.iotdbwal.replay.Verdict.Reason;
import io.iotdbwal.replay.Verdict.Retry;
import io.iotdbwal.replay.Verdict.Skip;
import io.iotdbwal.replay.Verdict.Wait;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link GapRules} for a region's folder as a whole: removed, recreated or excluded.
 */
final class FolderRules {
  private FolderRules() {}

  static Verdict onlyOlderFiles(Situation now) {
    if (now.listing().unnoticed() != Unnoticed.NOTHING) {
      // The cursor's file was never linked. The older ones are the slot's, and not a new folder's.
      return waitForKeeper();
    }
    // A folder that is being deleted looks like this too for a moment, so it must repeat.
    Suspicion suspicion = new Suspicion(now.at().file(), now.at().entry(), null);
    return suspicion.equals(now.suspicion())
        ? recreatedFolder(now)
        : new Retry(new IOException("the folder has only older files"), suspicion);
  }

  /** The folder was recreated with no removal seen in between, and the old files are gone. */
  static Verdict recreatedFolder(Situation now) {
    long generation = now.listing().generation();
    if (now.listing().fromSlot()) {
      // The keeper missed it, so the slot may lack files of either folder, or mix them.
      return new Skip(
          Loss.removedUnwatched(now.at()),
          now.tail() != Tail.UNKNOWN,
          now.at().toGeneration(generation));
    }
    return removedRegion(now, now.ifRecreated());
  }

  /** The generation has ended, and no file of it is left to read. */
  static Verdict removedRegion(Situation now, Removal removal) {
    return removal.lastVersion() >= now.at().file()
        ? new Skip(Loss.removedFiles(now.at(), removal.lastVersion()), pastRemoval(now, removal))
        : afterLastFile(now, removal);
  }

  /** No file that is known of has anything unread. The question is whether there were others. */
  static Verdict afterLastFile(Situation now, Removal removal) {
    ReadCursor to = pastRemoval(now, removal);
    Tail tail = now.tail();
    if (removal.evidence() == RemovalEvidence.WATCHED || tail == Tail.UNSEALED) {
      return new Advance(Reason.REGION_READ, to);
    }
    if (tail == Tail.UNSEALED_V3
        || (tail != Tail.UNKNOWN && removal.evidence() == RemovalEvidence.RECENT)) {
      return new Doubt(1, "The region was removed, and a last file could have gone unseen", to);
    }
    return new Skip(Loss.removedUnwatched(now.at()), tail != Tail.UNKNOWN, to);
  }

  /** The removal is accounted for. The folder can still come back. */
  static Verdict afterRemoval(Situation now) {
    Listing listing = now.listing();
    Removal removal = listing.removal();
    if (now.at().checkpoint().removed() == Removal.UNMARKED
        && listing.generation() == now.at().generation()
        && listing.endsBefore(now.at().file())
        && (removal != null || listing.unnoticed() != Unnoticed.NOTHING)) {
      return awaitMark(now, removal);
    }
    boolean cameAndWent =
        listing.generation() > now.at().generation()
            && removal != null
            && removal.stamp() != Removal.NO_STAMP;
    boolean accountedFor =
        (listing.isEmpty() && !cameAndWent)
            || (removal != null && removal.stamp() == now.at().checkpoint().removed());
    if (!accountedFor) {
      return new Advance(Reason.REGION_RETURNED, now.at().toGeneration(listing.generation()));
    }
    if (removal != null && removal.nextGeneration() != Checkpoint.UNKNOWN) {
      return new Advance(Reason.REGION_RETURNED, now.at().toGeneration(removal.nextGeneration()));
    }
    return caughtUp(now);
  }

  /** Follows the newest file unread, so that the slot can reclaim the older ones. */
  static Verdict excludedRegion(Situation now) {
    Listing listing = now.listing();
    ReadCursor at = now.at();
    if (listing.removal() != null) {
      return new Advance(
          Reason.EXCLUDED, at.withGeneration(listing.generation(), listing.removal().stamp()));
    }
    if (listing.files().isEmpty() || listing.unnoticed() != Unnoticed.NOTHING) {
      return caughtUp(now);
    }
    WalFileName newest = listing.files().lastEntry().getValue().name();
    boolean recreated =
        at.checkpoint().isRemoved()
            || newest.version() < at.file()
            || (at.generation() != Checkpoint.UNKNOWN && at.generation() != listing.generation());
    ReadCursor to =
        recreated
            ? at.toGeneration(listing.generation())
            : at.withGeneration(listing.generation(), Checkpoint.PRESENT);
    if (newest.version() != to.file()) {
      to = to.toFile(newest.version()).withRequestClosed();
    }
    return new Advance(Reason.EXCLUDED, to.knowing(newest));
  }

  static Verdict caughtUp(Situation now) {
    return now.listing().unnoticed() == Unnoticed.RECREATION
        ? waitForKeeper()
        : new Wait(null, null);
  }

  /** The slot reclaims a generation only once the offset has the stamp of its mark. */
  private static Verdict awaitMark(Situation now, @Nullable Removal removal) {
    if (removal == null || removal.stamp() == Removal.UNMARKED) {
      return caughtUp(now);
    }
    return removal.lastVersion() >= now.at().file()
        ? removedRegion(now, removal)
        : new Advance(Reason.REGION_READ, pastRemoval(now, removal));
  }

  private static ReadCursor pastRemoval(Situation now, Removal removal) {
    ReadCursor at = now.at();
    return removal.nextGeneration() == Checkpoint.UNKNOWN
        ? at.toFile(Math.max(at.file(), removal.lastVersion() + 1))
            .withGeneration(at.generation(), removal.stamp())
        : at.toGeneration(removal.nextGeneration());
  }

  private static Verdict waitForKeeper() {
    return new Wait("the folder was removed or recreated, and the slot does not show it yet", null);
  }
}
