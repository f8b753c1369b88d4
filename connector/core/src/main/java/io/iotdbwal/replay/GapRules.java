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

/**
 * The retry and gap rules of docs/gaps.md, as one pure function. In each method, the first rule
 * that applies gives the verdict.
 *
 * <p>The position passes something unreported only by {@link Advance}, {@link FinishFile} and
 * {@link Doubt}. Those are the places to check for silent loss.
 */
final class GapRules {
  private GapRules() {}

  static Verdict decide(Situation now, Finding finding) {
    if (finding instanceof IoError failure) {
      return new Retry(failure.error(), null);
    }
    if (finding instanceof UnsupportedFormat unsupported) {
      return new Fail(unsupported.error());
    }
    if (finding instanceof Excluded) {
      return excludedRegion(now);
    }
    if (now.at().checkpoint().isRemoved()) {
      return afterRemoval(now);
    }
    if (now.at().generation() != now.listing().generation()) {
      // The checkpoint has no generation yet, or the slot was deleted and numbers them anew.
      return new Adopt(now.listing().generation());
    }
    if (finding instanceof WholeEntry entry) {
      return wholeEntry(now, entry);
    }
    if (finding instanceof Opened opened) {
      return openedFile(now, opened.name());
    }
    if (finding instanceof EndOfData end) {
      return now.listing().isLive(now.at().file())
          ? endOfLiveFile(now, end)
          : endOfFinishedFile(now, end.file());
    }
    if (finding instanceof Damage damage) {
      return damage(now, damage);
    }
    if (finding instanceof NoFile) {
      return absentFile(now);
    }
    throw new IllegalArgumentException("No rule for " + finding);
  }

  private static Verdict openedFile(Situation now, WalFileName name) {
    long expected = now.at().mark().startIndex();
    if (expected != Checkpoint.UNKNOWN && expected != name.startIndex()) {
      return recreatedFolder(now);
    }
    return new Learn(now.at().knowing(name));
  }

  private static Verdict wholeEntry(Situation now, WholeEntry found) {
    ReadCursor at = now.at();
    Entry entry = found.entry();
    long expected = at.mark().fingerprint();
    if (found.firstChange() && expected != 0 && expected != entry.fingerprint()) {
      return recreatedFolder(now);
    }
    if (found.number() < at.entry()) {
      return new Learn(at.knowing(entry));
    }
    if (found.number() > at.entry()) {
      throw new IllegalArgumentException("The reader is past the cursor: " + found);
    }
    if (entry.type().isChange() && !entry.hasBody()) {
      Loss loss = Loss.oversized(at, found.file(), entry, now.settings().maxEntryBytes());
      return new Skip(loss, !Objects.equals(now.heldIndex(), entry.searchIndex()), at.after(entry));
    }
    return new Read(entry, found.file());
  }

  /** IoTDB may still write to this file, so nothing in it is skipped. */
  private static Verdict endOfLiveFile(Situation now, EndOfData end) {
    if (now.listing().endsBefore(now.at().file()) && !now.listing().isEmpty()) {
      return onlyOlderFiles(now);
    }
    if (now.heldIndex() != null && now.settings().finite()) {
      return new CompleteRequest();
    }
    if (now.tail() == Tail.UNKNOWN) {
      return new Wait("the live file ends in entry " + end.file().entries(), null);
    }
    if (now.heldIndex() != null) {
      long left = now.settings().fragmentIdleMillis() - end.quietMillis();
      return left > 0 ? new Wait(null, left) : new CompleteRequest();
    }
    return caughtUp(now);
  }

  private static Verdict endOfFinishedFile(Situation now, FileState file) {
    ReadCursor at = now.at();
    if (file.ending() == Ending.FOOTER || file.ending() == Ending.DAMAGED_FOOTER) {
      long entries = Objects.requireNonNullElse(file.footerEntries(), file.entries());
      return entries < now.published()
          ? cutBack(now, file.source(), entries, /* damaged= */ false)
          : new FinishFile(file.source(), entries, file.ending() != Ending.FOOTER, at.toNextFile());
    }
    if (file.ending() == Ending.EMPTY && now.published() == 0) {
      return emptyFile(now, file);
    }
    if (now.listing().isNewest(at.file()) && now.tail() == Tail.UNSEALED) {
      // The region was removed, and its live file ends with a whole entry.
      return new Advance(Reason.FILE_READ, at.toNextFile());
    }
    String where = "the file ends in entry %d, at byte %d".formatted(file.entries(), file.size());
    return damage(now, new Damage(file, Cause.TRUNCATED, new EOFException(where)));
  }

  private static Verdict emptyFile(Situation now, FileState file) {
    ReadCursor at = now.at();
    WalFileName next = now.listing().after(at.file());
    // Missing successors explain a jump only if this file is known to have been empty all along.
    if (next != null
        && next.startIndex() > at.mark().startIndex()
        && (next.version() == at.file() + 1 || !file.seenLive())) {
      String jump = "the file is empty, but the start index jumps to " + next.startIndex();
      return damage(now, new Damage(file, Cause.MISSING, new EOFException(jump)));
    }
    boolean indexesLeaveNoRoom =
        at.index().last() > 0 && !at.index().unindexed() && !now.requestMayContinue();
    if (file.seenLive() || next == null || indexesLeaveNoRoom) {
      return new Advance(Reason.FILE_EMPTY, at.toNextFile());
    }
    String reason =
        "It has only " + file.size() + " bytes, and the indexes cannot show if it ever had more";
    return new Doubt(1, reason, at.toNextFile());
  }

  /** Damage is skipped only once it has repeated, in an unchanged file that is not near-live. */
  private static Verdict damage(Situation now, Damage damage) {
    ReadCursor at = now.at();
    FileState file = damage.file();
    Suspicion suspicion = new Suspicion(at.file(), at.entry(), file.stamp());
    boolean repeated = suspicion.equals(now.suspicion()) || file.salvaged();
    if (!repeated || file.stamp().length() != file.size()) {
      return new Retry(damage.error(), suspicion);
    }
    // Crash repair writes no footer to a file that it empties, so there is none to wait for.
    boolean emptiedByRepair = file.ending() == Ending.EMPTY && now.published() > 0;
    if (isNearLive(now) && !emptiedByRepair) {
      // A reader that has searched past the damage must open the file again.
      return damage.nextReadable() == null
          ? new Wait(Text.describe(damage.error()), null)
          : new Retry(damage.error(), suspicion);
    }
    if ((damage.cause() == Cause.TRUNCATED && !file.salvaged())
        || (damage.cause() == Cause.CORRUPT && !damage.searched())) {
      return new Salvage();
    }
    return confirmedDamage(now, damage);
  }

  private static Verdict confirmedDamage(Situation now, Damage damage) {
    ReadCursor at = now.at();
    FileState file = damage.file();
    Cause cause = file.salvaged() ? Cause.TRUNCATED : damage.cause();
    Long next = damage.nextReadable();
    if (next != null) {
      Loss loss = Loss.damagedEntries(at, file.source(), next, cause, damage.error());
      return new Skip(loss, file.heldRequestEnded(), at.toEntry(next));
    }
    if (cause == Cause.TRUNCATED && file.entries() < now.published()) {
      return cutBack(now, file.source(), file.entries(), /* damaged= */ true);
    }
    Long total = file.footerEntries();
    if (total != null && total <= at.entry()) {
      return file.heldRequestEnded()
          ? new CompleteRequest()
          : new Advance(Reason.FILE_READ, at.toNextFile());
    }
    Loss loss = Loss.damagedRest(at, file.source(), total, cause, damage.error());
    return new Skip(loss, file.heldRequestEnded(), afterLost(at, file.source()));
  }

  private static Verdict absentFile(Situation now) {
    Listing listing = now.listing();
    EvictedFile evicted = listing.evicted().get(now.at().file());
    if (evicted != null) {
      return evictedFile(now, evicted);
    }
    WalFileName next = listing.after(now.at().file());
    if (next != null) {
      return missingFiles(now.at(), next);
    }
    if (listing.removal() != null) {
      return removedRegion(now, listing.removal());
    }
    return listing.isEmpty() ? caughtUp(now) : onlyOlderFiles(now);
  }

  private static Verdict evictedFile(Situation now, EvictedFile evicted) {
    SourceFile file = now.listing().describe(evicted.name(), evicted.origin());
    Long total = evicted.entries();
    if (total != null && total < now.published()) {
      return cutBack(now, file, total, /* damaged= */ false);
    }
    ReadCursor at = now.at().knowing(evicted.name());
    if (total != null && total <= at.entry()) {
      return new Advance(Reason.FILE_READ, at.toNextFile());
    }
    return new Skip(Loss.evicted(at, file, total), afterLost(at, file));
  }

  private static Verdict missingFiles(ReadCursor at, WalFileName next) {
    ReadCursor atNext = at.toFile(next.version());
    long start = next.startIndex();
    if (start == at.index().last() && !at.index().unindexed() && !at.index().open()) {
      String reason =
          "They vanished unread but began no request, as with files that hold only a separator or"
              + " a snapshot";
      return new Doubt(next.version() - at.file(), reason, atNext);
    }
    if (start < at.index().last()) {
      return new Skip(Loss.missingAndRewound(at, next), at.rewoundTo(next.version(), start));
    }
    return new Skip(Loss.missing(at, next), atNext.withIndexesThrough(start));
  }

  /** The file now ends before what was published of it. */
  private static Verdict cutBack(Situation now, SourceFile file, long entries, boolean damaged) {
    ReadCursor at = now.at();
    long lastIndex = Objects.requireNonNullElse(file.searchIndexThrough(), Checkpoint.UNKNOWN);
    Loss loss = Loss.cutBack(at, file, entries, now.published(), damaged);
    return new Rewind(loss, entries, at.rewoundTo(at.file() + 1, lastIndex));
  }

  private static Verdict onlyOlderFiles(Situation now) {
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
  private static Verdict recreatedFolder(Situation now) {
    long generation = now.listing().generation();
    if (now.listing().fromSlot()) {
      // The keeper missed it, so the slot may lack files of either folder, or mix them.
      return new Skip(
          Loss.removedUnwatched(now.at()),
          now.tail() != Tail.UNKNOWN,
          now.at().toGeneration(generation));
    }
    return removedRegion(
        now, new Removal(RemovalEvidence.RECENT, -1, Removal.NO_STAMP, generation));
  }

  /** The generation has ended, and no file of it is left to read. */
  private static Verdict removedRegion(Situation now, Removal removal) {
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
    if (tail == Tail.UNSEALED || removal.evidence() == RemovalEvidence.WATCHED) {
      return new Advance(Reason.REGION_READ, to);
    }
    if (tail == Tail.EMPTY
        || (tail == Tail.SEALED && removal.evidence() == RemovalEvidence.RECENT)) {
      return new Doubt(1, "The region was removed, and a last file could have gone unseen", to);
    }
    return new Skip(Loss.removedUnwatched(at), tail == Tail.SEALED, to);
  }

  /** The removal is accounted for. The folder can still come back. */
  private static Verdict afterRemoval(Situation now) {
    Listing listing = now.listing();
    Removal removal = listing.removal();
    boolean accountedFor =
        listing.isEmpty()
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
  private static Verdict excludedRegion(Situation now) {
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

  private static Verdict caughtUp(Situation now) {
    return now.listing().unnoticed() == Unnoticed.RECREATION
        ? waitForKeeper()
        : new Wait(null, null);
  }

  private static Verdict waitForKeeper() {
    return new Wait("the folder was removed or recreated, and the slot does not show it yet", null);
  }

  /** The newest file and the one before it. A dump has nothing to wait for, but the newest. */
  private static boolean isNearLive(Situation now) {
    return now.listing().isLive(now.at().file() + (now.settings().finite() ? 0 : 1));
  }

  private static ReadCursor afterLost(ReadCursor at, SourceFile file) {
    return at.withIndexesThrough(file.searchIndexThrough()).toNextFile();
  }
}
