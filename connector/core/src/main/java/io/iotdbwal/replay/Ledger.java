package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.format.EntryDecoder;
import io.iotdbwal.format.EntryType;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.node.Region;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.GapBuilder;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SourceEvent;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns what is read and what is lost into steps. The progress that it hands out never passes a
 * held fragment or a gap that is not yet reported.
 */
final class Ledger {
  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

  final ReadCursor cursor;

  private final Region region;
  private final EntryDecoder decoder;
  private final PendingRequest held = new PendingRequest();
  private final Deque<SourceEvent> steps = new ArrayDeque<>();

  /** The progress behind the last step or, if nothing is held back, the cursor's. */
  private Checkpoint settled;

  private @Nullable GapBuilder gap;
  private long lastLostIndex = Entry.NO_INDEX;

  /** Skipped entries whose indexes only the next readable index can bound. */
  private long unattributed;

  Ledger(Region region, EntryDecoder decoder, Checkpoint from) {
    this.region = region;
    this.decoder = decoder;
    this.cursor = new ReadCursor(from);
    this.settled = from;
  }

  boolean hasStep() {
    return !steps.isEmpty();
  }

  @Nullable SourceEvent poll() {
    return steps.poll();
  }

  /** Where to go on once all steps are published. */
  Checkpoint progress() {
    settle();
    return settled;
  }

  boolean holdsFragments() {
    return !held.isEmpty();
  }

  /** Whether the last request's end was not seen, because it is still to come or was skipped. */
  boolean requestMayGoOn() {
    return cursor.open || !held.isEmpty() || gap != null;
  }

  /** The entries of the cursor's file, up to the last change that was handed out. */
  long published() {
    Checkpoint progress = progress();
    return progress.position().file() == cursor.file ? progress.file().published() : 0;
  }

  /** Takes the entry at the cursor. */
  void accept(Entry entry) {
    if (!entry.type().isChange()) {
      cursor.pass(entry);
      if (entry.type() == EntryType.SEPARATOR && !held.isEmpty()) {
        settled = held.release(decoder, cursor.progress(), steps);
      }
      return;
    }
    releaseUnless(entry.searchIndex());
    if (gap != null) {
      attribute(entry.searchIndex() - 1);
      closeGap();
    }
    settle();
    Position start = cursor.position();
    cursor.pass(entry);
    held.add(entry, start, cursor.progress());
    if (entry.lastFragment() || held.isFull()) {
      release();
    }
  }

  /** Skips the change at the cursor. */
  void reject(Entry entry, SkippedFile detail) {
    releaseUnless(entry.searchIndex());
    lose(detail, null);
    loseIndex(entry.searchIndex());
    cursor.pass(entry);
  }

  /** Declares the held request complete. */
  void release() {
    if (!held.isEmpty()) {
      settled = held.release(decoder, null, steps);
    }
  }

  /** Releases the held request if an entry that cannot be read is visibly not part of it. */
  void releaseIfEndedBy(WalFileReader reader) {
    if (!held.isEmpty() && reader.unreadEntryEnds(held.searchIndex())) {
      release();
    }
  }

  /**
   * Forgets held fragments that crash repair cut off: IoTDB lost them, and Kafka never had them.
   */
  void dropHeldFrom(long entry) {
    int dropped = held.dropFrom(cursor.file, entry);
    if (dropped > 0) {
      LOG.warn(
          "IoTDB's crash repair cut {} unpublished fragments from version {} of region {}",
          dropped,
          cursor.file,
          region);
    }
  }

  /** Reports a skip. The caller moves the cursor. */
  void lose(SkippedFile detail, @Nullable Throwable exception) {
    openGap().add(detail, exception);
  }

  void loseRun(SkippedFile.Cause cause, long fromVersion, long toVersion) {
    openGap().addRun(cause, fromVersion, toVersion);
  }

  /** Counts the search indexes behind the last one read, up to this one, as lost. */
  void loseIndexesThrough(@Nullable Long index) {
    unattributed = 0;
    if (index != null && gap != null && cursor.lastIndex != Checkpoint.UNKNOWN) {
      gap.loseIndexes(Math.max(0, index - cursor.lastIndex));
    }
    cursor.lastIndex = index == null ? cursor.lastIndex : Math.max(index, cursor.lastIndex);
  }

  /** Notes entries that were skipped inside a file that goes on. */
  void loseEntries(long count) {
    unattributed += count;
  }

  /** Each skipped entry can have held one of the indexes up to this one. The rest are holes. */
  void attribute(@Nullable Long index) {
    if (unattributed > 0 && index != null && index >= 0) {
      loseIndexesThrough(Math.min(index, cursor.lastIndex + unattributed));
    }
  }

  /** Counts files as unproven, once {@code move} has taken the cursor past them. */
  void unproven(long files, String reason, Runnable move) {
    release();
    closeGap();
    LOG.warn(
        "Region {}: {} unproven WAL files from version {}. {}", region, files, cursor.file, reason);
    move.run();
    settled = cursor.progress();
    steps.add(new SourceEvent.PossibleLoss(files, settled));
  }

  /** Reports the skips so far as one gap. */
  void closeGap() {
    if (gap != null) {
      settled = cursor.progress();
      steps.add(new SourceEvent.Skipped(gap.build(), settled));
      gap = null;
      unattributed = 0;
    }
  }

  private GapBuilder openGap() {
    if (gap == null) {
      settle();
      gap = new GapBuilder(region, held.isEmpty() ? cursor.position() : held.start());
      lastLostIndex = Entry.NO_INDEX;
      if (!held.isEmpty()) {
        loseIndex(held.searchIndex());
        gap.discard(held.clear());
      } else if (cursor.open && !cursor.unindexed) {
        loseIndex(cursor.lastIndex);
      }
      cursor.open = false;
    }
    return gap;
  }

  private void loseIndex(long index) {
    if (gap != null) {
      gap.loseIndexes(index == Entry.NO_INDEX || index == lastLostIndex ? 0 : 1);
      lastLostIndex = index;
    }
  }

  private void releaseUnless(long searchIndex) {
    if (!held.isEmpty() && held.searchIndex() != searchIndex) {
      release();
    }
  }

  private void settle() {
    if (held.isEmpty() && gap == null) {
      settled = cursor.progress();
    }
  }
}
