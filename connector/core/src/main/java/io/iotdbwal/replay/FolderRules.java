package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Finding.Damage;
import io.iotdbwal.replay.Finding.EndOfData;
import io.iotdbwal.replay.Finding.Ending;
import io.iotdbwal.replay.Finding.Excluded;
import io.iotdbwal.replay.Finding.FileState;
import io.iotdbwal.replay.Finding.IoError;
import io.iotdbwal.replay.Finding.NoFile;
import io.iotdbwal.replay.Finding.Opened;
import io.iotdbwal.replay.Finding.Tail;
import io.iotdbwal.replay.Finding.UnsupportedFormat;
import io.iotdbwal.replay.Finding.WholeEntry;
import io.iotdbwal.replay.Listing.EvictedFile;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import io.iotdbwal.replay.Listing.Unnoticed;
import io.iotdbwal.replay.Situation.Suspicion;
import io.iotdbwal.replay.Verdict.Adopt;
import io.iotdbwal.replay.Verdict.Advance;
import io.iotdbwal.replay.Verdict.CompleteRequest;
import io.iotdbwal.replay.Verdict.Doubt;
import io.iotdbwal.replay.Verdict.Fail;
import io.iotdbwal.replay.Verdict.FinishFile;
import io.iotdbwal.replay.Verdict.Learn;
import io.iotdbwal.replay.Verdict.Read;
import io.iotdbwal.replay.Verdict.Reason;
import io.iotdbwal.replay.Verdict.Retry;
import io.iotdbwal.replay.Verdict.Rewind;
import io.iotdbwal.replay.Verdict.Salvage;
import io.iotdbwal.replay.Verdict.Skip;
import io.iotdbwal.replay.Verdict.Wait;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.source.SourceFile;
import java.io.EOFException;
import java.io.IOException;
import java.util.Objects;

/** The part of {@link GapRules} for a region's folder as a whole: removed, recreated or excluded. */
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
    ReadCursor at = now.at();
    ReadCursor to =
        removal.nextGeneration() == Checkpoint.UNKNOWN
            ? at.toFile(Math.max(at.file(), removal.lastVersion() + 1))
                .withGeneration(at.generation(), removal.stamp())
            : at.toGeneration(removal.nextGeneration());
    Tail tail = now.tail();
    if (removal.lastVersion() >= at.file()) {
      return new Skip(Loss.removedFiles(at, removal.lastVersion()), to);
    }
    if (removal.evidence() == RemovalEvidence.WATCHED) {
      return new Advance(Reason.REGION_READ, to);
    }
    // Only a repair by copy leaves a file unsealed and then goes on to another.
    if (tail == Tail.UNSEALED
        || (tail != Tail.UNKNOWN && removal.evidence() == RemovalEvidence.RECENT)) {
      return new Doubt(1, "The region was removed, and a last file could have gone unseen", to);
    }
    return new Skip(Loss.removedUnwatched(at), tail != Tail.UNKNOWN, to);
  }

  /** The removal is accounted for. The folder can still come back. */
  static Verdict afterRemoval(Situation now) {
    Listing listing = now.listing();
    Removal removal = listing.removal();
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

  private static Verdict waitForKeeper() {
    return new Wait("the folder was removed or recreated, and the slot does not show it yet", null);
  }
}
