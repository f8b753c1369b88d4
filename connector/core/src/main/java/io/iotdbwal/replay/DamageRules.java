package io.iotdbwal.replay;

import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import io.iotdbwal.replay.Finding.Custody;
import io.iotdbwal.replay.Finding.Damage;
import io.iotdbwal.replay.Finding.Ending;
import io.iotdbwal.replay.Finding.FileState;
import io.iotdbwal.replay.Situation.Suspicion;
import io.iotdbwal.replay.Verdict.Advance;
import io.iotdbwal.replay.Verdict.CompleteRequest;
import io.iotdbwal.replay.Verdict.Doubt;
import io.iotdbwal.replay.Verdict.Reason;
import io.iotdbwal.replay.Verdict.Retry;
import io.iotdbwal.replay.Verdict.Salvage;
import io.iotdbwal.replay.Verdict.Skip;
import io.iotdbwal.replay.Verdict.Wait;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.source.SourceFile;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The part of {@link GapRules} for a file that ends early or is corrupt: retry, wait or skip. */
final class DamageRules {
  private DamageRules() {}

  /** Damage is skipped only once it has repeated in an unchanged file, and waiting cannot help. */
  static Verdict decide(Situation now, Damage damage) {
    ReadCursor at = now.at();
    FileState file = damage.file();
    boolean live = now.listing().isLive(at.file());
    boolean waitCanHelp = !isFinal(now, damage);
    if (live && !waitCanHelp && isRestSkipped(at, file)) {
      return FolderRules.caughtUp(now);
    }
    if (live && waitCanHelp && damage.cause() == Cause.CORRUPT) {
      return corruptLiveFile(now, damage);
    }
    Suspicion suspicion = new Suspicion(at.file(), at.entry(), file.stamp());
    boolean repeated = suspicion.equals(now.suspicion()) || file.salvaged();
    if (!repeated || file.stamp().length() != file.size()) {
      return new Retry(damage.error(), suspicion);
    }
    if (waitCanHelp && isNearLive(now, file)) {
      // A reader that has searched past the damage must open the file again.
      if (damage.nextReadable() != null) {
        return new Retry(damage.error(), suspicion);
      }
      long left = now.settings().nearLiveMillis() - now.suspectedMillis();
      return new Wait(Text.describe(damage.error()), live ? null : left);
    }
    boolean torn = damage.cause() == Cause.TRUNCATED && file.ending() != Ending.NOTHING;
    if ((torn && !file.salvaged()) || (damage.cause() == Cause.CORRUPT && !damage.searched())) {
      return new Salvage();
    }
    Verdict passed = passUnsealed(now, file);
    return passed == null ? confirmedDamage(now, damage) : passed;
  }

  /** A footer would show exactly what is lost, so this waits for one, but only for a while. */
  private static Verdict corruptLiveFile(Situation now, Damage damage) {
    // Later writes cannot change the damaged bytes, so of the file's state only the inode counts.
    FileStamp inode = new FileStamp(damage.file().stamp().identity(), 0, 0, false);
    Suspicion suspicion = new Suspicion(now.at().file(), now.at().entry(), inode);
    if (!suspicion.equals(now.suspicion())) {
      return new Retry(damage.error(), suspicion);
    }
    if (damage.nextReadable() != null) {
      return confirmedDamage(now, damage);
    }
    long left = now.settings().nearLiveMillis() - now.suspectedMillis();
    return left > 0 || damage.searched()
        ? new Wait(Text.describe(damage.error()), left > 0 ? left : null)
        : new Salvage();
  }

  /** Whether nothing that IoTDB does later can make the damaged bytes readable. */
  private static boolean isFinal(Situation now, Damage damage) {
    FileState file = damage.file();
    boolean soundFooter = file.footerEntries() != null;
    // Crash repair writes no footer to a file that it empties, so there is none to wait for.
    boolean emptiedByRepair = file.ending() == Ending.EMPTY && now.published() > 0;
    return (damage.cause() == Cause.CORRUPT && (soundFooter || now.settings().finite()))
        || emptiedByRepair
        || (file.custody() != Custody.KEPT && endsAtLastIndex(now, file.source()));
  }

  /** The newest file, and for a while the one before it. A dump does not wait for that one. */
  private static boolean isNearLive(Situation now, FileState file) {
    long version = now.at().file();
    return now.listing().isLive(version)
        || (now.listing().isLive(version + 1)
            && !now.settings().finite()
            && !file.salvaged()
            && now.suspectedMillis() < now.settings().nearLiveMillis());
  }

  /** A file with no footer, of which IoTDB has no more than was read. Null for any other. */
  private static @Nullable Verdict passUnsealed(Situation now, FileState file) {
    if (file.footerEntries() != null || !endsAtLastIndex(now, file.source())) {
      return null;
    }
    if (file.custody() == Custody.SET_ASIDE) {
      return GapRules.endsAt(now, file.source(), 0, /* footerDamaged= */ false);
    }
    boolean abandoned = file.custody() == Custody.ABANDONED;
    if (file.entries() < now.published()) {
      return isDamagedAfterSending(now, file) && now.indexesWouldShowMore() ? unproven(now) : null;
    }
    if (file.ending() == Ending.NOTHING && abandoned) {
      return passAbandoned(now);
    }
    boolean explained =
        file.ending() == Ending.NOTHING || (file.ending() == Ending.TORN && abandoned);
    return explained && now.indexesWouldShowMore() ? unproven(now) : null;
  }

  /** It ends with a whole entry, as a crash leaves it, and IoTDB went on from its last index. */
  static Verdict passAbandoned(Situation now) {
    return now.indexesWouldShowMore()
        ? new Advance(Reason.FILE_READ, now.at().toNextFile())
        : unproven(now);
  }

  private static Verdict unproven(Situation now) {
    String reason = "It has no footer, but no search index is missing, as after a crash of IoTDB";
    return new Doubt(1, reason, now.at().toNextFile());
  }

  static boolean endsAtLastIndex(Situation now, SourceFile file) {
    return Objects.equals(file.searchIndexThrough(), now.at().index().last());
  }

  /** The file has lost published entries, but the next file's name shows that IoTDB has not. */
  private static boolean isDamagedAfterSending(Situation now, FileState file) {
    ReadCursor at = now.at();
    Long through = file.source().searchIndexThrough();
    return file.ending() != Ending.EMPTY
        && file.custody() == Custody.KEPT
        && now.published() <= at.mark().published()
        && !at.index().unindexed()
        && through != null
        && through >= at.index().last();
  }

  private static Verdict confirmedDamage(Situation now, Damage damage) {
    ReadCursor at = now.at();
    FileState file = damage.file();
    Cause cause = file.salvaged() ? Cause.TRUNCATED : damage.cause();
    Long next = damage.nextReadable();
    if (next != null) {
      Loss loss =
          file.footerEntries() == null
              ? Loss.damagedSegments(at, file.source(), cause, damage.error())
              : Loss.damagedEntries(at, file.source(), next, cause, damage.error());
      return new Skip(loss, file.heldRequestEnded(), at.toEntry(next));
    }
    if (cause == Cause.TRUNCATED
        && file.entries() < now.published()
        && !isDamagedAfterSending(now, file)) {
      return GapRules.cutBack(now, file.source(), file.entries(), /* damaged= */ true);
    }
    Long total = file.footerEntries();
    if (total != null && total <= at.entry()) {
      return file.heldRequestEnded()
          ? new CompleteRequest()
          : new Advance(Reason.FILE_READ, at.toNextFile());
    }
    // The cursor cannot leave a file that has no successor yet.
    ReadCursor to =
        now.listing().isLive(at.file())
            ? at.toEntry(Objects.requireNonNullElse(total, at.entry() + 1))
            : GapRules.afterLost(at, file.source());
    Loss loss = Loss.damagedRest(at, file.source(), total, cause, damage.error());
    return new Skip(loss, file.heldRequestEnded(), to);
  }

  private static boolean isRestSkipped(ReadCursor at, FileState file) {
    return at.entry() >= Objects.requireNonNullElse(file.footerEntries(), file.entries() + 1);
  }
}
