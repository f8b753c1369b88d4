package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Finding.Custody;
import io.iotdbwal.replay.Finding.Damage;
import io.iotdbwal.replay.Finding.EndOfData;
import io.iotdbwal.replay.Finding.Ending;
import io.iotdbwal.replay.Finding.Evicted;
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
import io.iotdbwal.replay.Verdict.Skip;
import io.iotdbwal.replay.Verdict.Wait;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.source.SourceFile;
import java.io.EOFException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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
      return FolderRules.excludedRegion(now);
    }
    if (now.at().checkpoint().isRemoved()) {
      return FolderRules.afterRemoval(now);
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
      return DamageRules.decide(now, damage);
    }
    if (finding instanceof Evicted evicted) {
      return evictedFile(now, evicted.file(), evicted.note());
    }
    if (finding instanceof NoFile) {
      return absentFile(now);
    }
    throw new IllegalArgumentException("No rule for " + finding);
  }

  private static Verdict openedFile(Situation now, WalFileName name) {
    long expected = now.at().mark().startIndex();
    if (expected != Checkpoint.UNKNOWN && expected != name.startIndex()) {
      return FolderRules.recreatedFolder(now);
    }
    return new Learn(now.at().knowing(name));
  }

  private static Verdict wholeEntry(Situation now, WholeEntry found) {
    ReadCursor at = now.at();
    Entry entry = found.entry();
    long expected = at.mark().fingerprint();
    if (found.firstChange() && expected != 0 && expected != entry.fingerprint()) {
      return FolderRules.recreatedFolder(now);
    }
    Long through = found.file().searchIndexThrough();
    if (found.custody() == Custody.SET_ASIDE) {
      return endsAt(now, found.file(), 0, /* footerDamaged= */ false);
    }
    if (found.custody() == Custody.ABANDONED && through != null && entry.searchIndex() > through) {
      // This is the inode from before a crash, and IoTDB's repaired copy ends here.
      return endsAt(now, found.file(), found.number(), /* footerDamaged= */ false);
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
      return FolderRules.onlyOlderFiles(now);
    }
    if (now.heldIndex() != null && now.settings().finite()) {
      return new CompleteRequest();
    }
    if (now.tail() == Tail.UNKNOWN) {
      return new Wait("the live file ends in entry " + end.file().entries(), null);
    }
    if (now.heldIndex() != null) {
      long left =
          Math.min(
              now.settings().fragmentIdleMillis() - end.quietMillis(),
              now.settings().fragmentHoldMillis() - now.heldMillis());
      return left > 0 ? new Wait(null, left) : new CompleteRequest();
    }
    return FolderRules.caughtUp(now);
  }

  private static Verdict endOfFinishedFile(Situation now, FileState file) {
    ReadCursor at = now.at();
    if (file.ending() == Ending.FOOTER || file.ending() == Ending.DAMAGED_FOOTER) {
      long entries = Objects.requireNonNullElse(file.footerEntries(), file.entries());
      return endsAt(now, file.source(), entries, file.ending() != Ending.FOOTER);
    }
    if (file.ending() == Ending.EMPTY && now.published() == 0) {
      return emptyFile(now, file);
    }
    if (now.listing().isNewest(at.file()) && now.tail().isUnsealed()) {
      // The region was removed, and its live file ends with a whole entry.
      return new Advance(Reason.FILE_READ, at.toNextFile());
    }
    String where = "the file ends in entry %d, at byte %d".formatted(file.entries(), file.size());
    return DamageRules.decide(now, new Damage(file, Cause.TRUNCATED, new EOFException(where)));
  }

  /** IoTDB's own log has this many entries in the file, and no more. */
  static Verdict endsAt(Situation now, SourceFile file, long entries, boolean footerDamaged) {
    return entries < now.published()
        ? cutBack(now, file, entries, /* damaged= */ false)
        : new FinishFile(file, entries, footerDamaged, now.at().toNextFile());
  }

  private static Verdict emptyFile(Situation now, FileState file) {
    Verdict passed = passEmpty(now, file.source(), file.seenLive());
    if (passed != null) {
      return passed;
    }
    WalFileName next = now.listing().after(now.at().file());
    return next != null && next.startIndex() > now.at().mark().startIndex()
        ? damage(now, file, Cause.MISSING, "the start index jumps to " + next.startIndex())
        : damage(now, file, Cause.TRUNCATED, "it has held more");
  }

  private static Verdict damage(Situation now, FileState empty, Cause cause, String evidence) {
    return DamageRules.decide(
        now, new Damage(empty, cause, new EOFException("the file is empty, but " + evidence)));
  }

  /** Null if the file must have held a change that IoTDB still has. */
  private static @Nullable Verdict passEmpty(Situation now, SourceFile file, boolean seenLive) {
    ReadCursor at = now.at();
    WalFileName next = now.listing().after(at.file());
    // Missing successors explain a jump only if this file is known to have been empty all along.
    if (next != null
        && next.startIndex() > at.mark().startIndex()
        && (next.version() == at.file() + 1 || !seenLive)) {
      return null;
    }
    Long held = now.heldIndex();
    if (held != null && at.mark().published() > 0) {
      boolean cutByRepair = next != null && next.startIndex() < held;
      return cutByRepair ? endsAt(now, file, 0, /* footerDamaged= */ false) : null;
    }
    Removal removal = now.listing().removal();
    boolean last = next == null && (removal == null || removal.lastVersion() <= at.file());
    if (last && removal != null && removal.evidence() == RemovalEvidence.NONE) {
      return FolderRules.afterLastFile(now, removal); // The gap includes this file.
    }
    if (last || (next != null && (seenLive || now.indexesWouldShowMore()))) {
      return new Advance(Reason.FILE_EMPTY, at.toNextFile());
    }
    return new Doubt(
        1, "It is empty, and the indexes cannot show if it ever had more", at.toNextFile());
  }

  private static Verdict absentFile(Situation now) {
    Listing listing = now.listing();
    WalFileName next = listing.after(now.at().file());
    if (next != null) {
      return missingFiles(now, next);
    }
    if (listing.removal() != null) {
      return FolderRules.removedRegion(now, listing.removal());
    }
    return listing.isEmpty() ? FolderRules.caughtUp(now) : FolderRules.onlyOlderFiles(now);
  }

  private static Verdict evictedFile(Situation before, EvictedFile evicted, EvictionNote note) {
    Situation now = before.knowing(evicted.name());
    ReadCursor at = now.at();
    SourceFile file = now.listing().describe(evicted.name(), evicted.origin());
    Long total = note.sealedEntries() == null ? note.unsealedEntries() : note.sealedEntries();
    if (total != null && total < now.published()) {
      return cutBack(now, file, total, /* damaged= */ false);
    }
    Verdict passed = null;
    if (total != null && Objects.requireNonNullElse(note.changesEnd(), total) <= at.entry()) {
      if (note.sealedEntries() != null) {
        passed = endsAt(now, file, total, /* footerDamaged= */ false);
      } else if (total == 0) {
        passed = passEmpty(now, file, /* seenLive= */ false);
      } else if (now.listing().isNewest(at.file())) {
        passed = new Advance(Reason.FILE_READ, at.toNextFile());
      } else if (DamageRules.endsAtLastIndex(now, file)) {
        passed = DamageRules.passAbandoned(now);
      }
    }
    Long through = file.searchIndexThrough();
    if (passed == null && now.published() > 0 && through != null && through < at.index().last()) {
      return new Rewind(
          Loss.evictedAndRewound(at, file, note), 0, at.rewoundTo(at.file() + 1, through));
    }
    return passed == null ? new Skip(Loss.evicted(at, file, note), afterLost(at, file)) : passed;
  }

  private static Verdict missingFiles(Situation now, WalFileName next) {
    ReadCursor at = now.at();
    ReadCursor atNext = at.toFile(next.version());
    long start = next.startIndex();
    boolean moreWasSent = now.published() > Math.max(at.entry(), at.mark().published());
    if (start == at.index().last()
        && !at.index().unindexed()
        && !at.index().open()
        && !moreWasSent) {
      String reason =
          "They were deleted before they were read, but probably held no data: IoTDB numbers its"
              + " writes, and no number is missing";
      return new Doubt(next.version() - at.file(), reason, atNext);
    }
    if (start < at.index().last()) {
      return new Skip(Loss.missingAndRewound(at, next), at.rewoundTo(next.version(), start));
    }
    return new Skip(Loss.missing(at, next), atNext.withIndexesThrough(start));
  }

  /** The file now ends before what was published of it. */
  static Verdict cutBack(Situation now, SourceFile file, long entries, boolean damaged) {
    ReadCursor at = now.at();
    long lastIndex = Objects.requireNonNullElse(file.searchIndexThrough(), Checkpoint.UNKNOWN);
    Loss loss = Loss.cutBack(at, file, entries, now.published(), damaged);
    return new Rewind(loss, entries, at.rewoundTo(at.file() + 1, lastIndex));
  }

  static ReadCursor afterLost(ReadCursor at, SourceFile file) {
    return at.withIndexesThrough(file.searchIndexThrough()).toNextFile();
  }
}
