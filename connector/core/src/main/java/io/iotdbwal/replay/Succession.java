package io.iotdbwal.replay;

import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Listing.EvictedFile;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SkippedFile.Cause;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves the cursor past a file, and accounts for whatever could not be read of it. */
final class Succession {
  private static final Logger LOG = LoggerFactory.getLogger(Succession.class);
  private static final long MAX_LOGGED_RUN = 10_000;

  private final Region region;
  private final Ledger ledger;
  private final ReadCursor cursor;

  /** How the last known file of a removed folder ended. */
  enum Tail {
    /** IoTDB seals a file before it opens the next, so there was no other. */
    UNSEALED,
    /** Only a removal or a shutdown closes an empty file. */
    EMPTY,
    SEALED,
    /** The file was not read to its end. */
    UNKNOWN;

    static Tail of(WalFileReader reader) {
      if (reader.empty() || (reader.ended() && reader.entry() == 0)) {
        return EMPTY;
      }
      return reader.ended() ? SEALED : reader.atBoundary() ? UNSEALED : UNKNOWN;
    }
  }

  Succession(Region region, Ledger ledger) {
    this.region = region;
    this.ledger = ledger;
    this.cursor = ledger.cursor;
  }

  /** Passes the cursor's file, which was read to its end. */
  void passEnded(CurrentFile file, Listing listing) {
    WalFile listed = file.listed(listing);
    long entries = file.reader.sealedEntries().orElse(file.reader.entry());
    if (entries < ledger.published()) {
      rewound(listed.origin(), listed.name(), listing, entries);
      return;
    }
    if (!file.reader.footerFits()) {
      LOG.warn(
          "The footer of {} is damaged. All entries up to the end marker were read, so nothing is"
              + " lost",
          Text.quote(listed.origin()));
    }
    ledger.dropHeldFrom(entries);
    ledger.attribute(listing.indexThrough(cursor.file));
    cursor.toFile(cursor.file + 1);
  }

  /**
   * Passes a file with no entry, across which the start index does not jump.
   *
   * @param seenEmpty whether it was already empty as the newest file, so that it was not cut later
   */
  void passEmpty(long size, boolean seenEmpty) {
    Runnable move = () -> cursor.toFile(cursor.file + 1);
    boolean indexesVouch = cursor.lastIndex > 0 && !cursor.unindexed && !ledger.requestMayGoOn();
    if (!seenEmpty && !indexesVouch) {
      ledger.unproven(
          1,
          "It has only " + size + " bytes, and the indexes cannot show if it ever had more",
          move);
    } else {
      move.run();
    }
  }

  /**
   * Passes confirmed damage at the cursor.
   *
   * @param goesOn whether the file's reader has found an entry behind the damage
   */
  void passDamaged(
      CurrentFile file, Listing listing, Cause cause, IOException error, boolean goesOn) {
    WalFileReader reader = file.reader;
    String text = Text.describe(error);
    if (goesOn) {
      ledger.lose(file.skipped(cause, listing, cursor.entry, reader.entry(), text), error);
      ledger.loseEntries(reader.entry() - cursor.entry);
      cursor.toEntry(reader.entry());
    } else if (cause == Cause.TRUNCATED && reader.entry() < ledger.published()) {
      rewound(file.listed(listing).origin(), file.file.name(), listing, reader.entry());
    } else {
      OptionalLong sealed = reader.sealedEntries();
      if (sealed.isEmpty() || sealed.getAsLong() > cursor.entry) {
        Long until = sealed.isEmpty() ? null : sealed.getAsLong();
        ledger.lose(file.skipped(cause, listing, cursor.entry, until, text), error);
        ledger.loseIndexesThrough(listing.indexThrough(cursor.file));
      }
      cursor.toFile(cursor.file + 1);
    }
  }

  /** Moves to the newest file of a region whose changes nobody wants. */
  void skipTo(Listing listing) {
    Removal end = listing.end();
    if (end != null) {
      cursor.generation = listing.generation();
      cursor.removed = end.stamp();
    } else if (!listing.files().isEmpty()) {
      WalFileName newest = listing.files().lastEntry().getValue().name();
      boolean known = cursor.generation != Checkpoint.UNKNOWN;
      if (cursor.removed != 0
          || newest.version() < cursor.file
          || (known && cursor.generation != listing.generation())) {
        cursor.toNewLife(listing.generation());
      }
      cursor.generation = listing.generation();
      if (newest.version() != cursor.file) {
        cursor.toFile(newest.version());
        cursor.open = false;
      }
      cursor.enter(newest);
    }
  }

  /** Passes the cursor's file, which the slot let go. */
  void passReleased(EvictedFile note, Listing listing) {
    Long total = note.entries();
    if (total != null && total < ledger.published()) {
      rewound(note.origin(), note.name(), listing, total);
      return;
    }
    cursor.enter(note.name());
    if (total == null || total > cursor.entry) {
      Long through = listing.indexThrough(cursor.file);
      ledger.lose(
          new SkippedFile(
              Cause.SLOT_LIMIT,
              note.origin(),
              cursor.file,
              note.name().startIndex(),
              through,
              cursor.entry,
              total == null ? null : total - 1,
              total == null ? null : total - cursor.entry,
              "The slot let the file go to stay within its limits"),
          null);
      ledger.loseIndexesThrough(through);
    }
    cursor.toFile(cursor.file + 1);
  }

  /** Passes the versions from the cursor's up to the next one that exists. */
  void passMissing(WalFileName next) {
    long start = next.startIndex();
    if (start == cursor.lastIndex && !cursor.unindexed && !cursor.open) {
      ledger.unproven(
          next.version() - cursor.file,
          "They vanished unread but began no request, as with files that hold only a separator or"
              + " a snapshot",
          () -> cursor.toFile(next.version()));
      return;
    }
    boolean wentBack = start < cursor.lastIndex;
    loseVersions(
        wentBack ? Cause.REWOUND : Cause.MISSING,
        next.version() - 1,
        start,
        wentBack
            ? "The file is gone, and the search index went back from %d to %d"
                .formatted(cursor.lastIndex, start)
            : "The file was deleted before it was read");
    if (wentBack) {
      cursor.epoch++;
      cursor.lastIndex = start;
    } else {
      ledger.loseIndexesThrough(start);
    }
    cursor.toFile(next.version());
  }

  /** Passes the cursor's file, which now ends before what was published of it. */
  private void rewound(Path origin, WalFileName name, Listing listing, long entries) {
    ledger.dropHeldFrom(entries);
    ledger.release();
    Long through = listing.indexThrough(cursor.file);
    long published = ledger.published();
    cursor.toEntry(entries);
    cursor.open = false;
    ledger.lose(
        new SkippedFile(
            Cause.REWOUND,
            origin,
            cursor.file,
            name.startIndex(),
            through,
            entries,
            null,
            null,
            "The file was cut back to %d entries after %d were published"
                .formatted(entries, published)),
        null);
    if (through != null && through > cursor.lastIndex) {
      ledger.loseIndexesThrough(through);
    }
    cursor.epoch++;
    cursor.lastIndex = through == null ? Checkpoint.UNKNOWN : through;
    cursor.toFile(cursor.file + 1);
  }

  /** Closes a life of the folder. The cursor is at the first version that was not read whole. */
  void finish(Removal end, Tail tail) {
    Runnable close = () -> close(end);
    if (end.lastVersion() >= cursor.file) {
      loseVersions(
          Cause.REGION_REMOVED,
          end.lastVersion(),
          null,
          "The region was removed with this file unread");
    } else if (tail == Tail.UNSEALED || end.witness() == RemovalEvidence.WATCHED) {
      ledger.release();
    } else if (tail == Tail.EMPTY
        || (tail == Tail.SEALED && end.witness() == RemovalEvidence.RECENT)) {
      ledger.unproven(1, "The region was removed, and a last file could have gone unseen", close);
      return;
    } else {
      if (tail == Tail.SEALED) {
        ledger.release();
      }
      loseVersions(
          Cause.REGION_REMOVED,
          cursor.file,
          null,
          "The region was removed while no slot kept its files. Whatever IoTDB logged from here on"
              + " is lost");
    }
    close.run();
    ledger.closeGap();
  }

  /** Starts a new epoch if a removed region has come back. Returns whether it has. */
  boolean resumeRemoved(Listing listing) {
    Removal end = listing.end();
    boolean sameLife = listing.isEmpty() || (end != null && end.stamp() == cursor.removed);
    long generation =
        sameLife ? (end == null ? Checkpoint.UNKNOWN : end.nextGeneration()) : listing.generation();
    if (generation != Checkpoint.UNKNOWN) {
      startAgain(generation);
    }
    return generation != Checkpoint.UNKNOWN;
  }

  private void close(Removal end) {
    if (end.nextGeneration() == Checkpoint.UNKNOWN) {
      LOG.info("Region {} was removed", region);
      cursor.toFile(Math.max(cursor.file, end.lastVersion() + 1));
      cursor.removed = end.stamp();
    } else {
      startAgain(end.nextGeneration());
    }
  }

  private void startAgain(long generation) {
    cursor.toNewLife(generation);
    LOG.info("The folder of region {} has started again, as epoch {}", region, cursor.epoch);
  }

  private void loseVersions(Cause cause, long last, @Nullable Long through, String error) {
    long version = cursor.file;
    long known = cursor.startIndex == Checkpoint.UNKNOWN ? cursor.lastIndex : cursor.startIndex;
    Long after = known == Checkpoint.UNKNOWN ? null : known;
    if (last - version >= MAX_LOGGED_RUN) {
      ledger.loseRun(cause, version, last - Gap.MAX_DETAILS);
      version = last - Gap.MAX_DETAILS + 1;
    }
    for (; version <= last; version++) {
      boolean first = version == cursor.file;
      ledger.lose(
          new SkippedFile(
              cause,
              null,
              version,
              first ? after : null,
              version == last ? through : null,
              first ? cursor.entry : 0,
              null,
              null,
              error),
          null);
    }
  }
}
