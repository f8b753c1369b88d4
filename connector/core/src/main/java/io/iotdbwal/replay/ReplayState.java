package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.format.EntryType;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.Situation.Suspicion;
import io.iotdbwal.replay.Verdict.Adopt;
import io.iotdbwal.replay.Verdict.Advance;
import io.iotdbwal.replay.Verdict.CompleteRequest;
import io.iotdbwal.replay.Verdict.Doubt;
import io.iotdbwal.replay.Verdict.Fail;
import io.iotdbwal.replay.Verdict.FinishFile;
import io.iotdbwal.replay.Verdict.Learn;
import io.iotdbwal.replay.Verdict.Move;
import io.iotdbwal.replay.Verdict.Read;
import io.iotdbwal.replay.Verdict.Reason;
import io.iotdbwal.replay.Verdict.Retry;
import io.iotdbwal.replay.Verdict.Rewind;
import io.iotdbwal.replay.Verdict.Skip;
import io.iotdbwal.replay.Verdict.Wait;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.source.SourceFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The one owner of a region's read position, which only {@link #apply} changes.
 *
 * <p>A change that is read is held until its request is complete, and a skip stays in the open gap
 * until that is reported. Both then become events. The checkpoint follows the cursor only while
 * nothing is held and no gap is open, so it never passes what is not yet an event.
 */
final class ReplayState {
  /**
   * IoTDB logs a delete, writes the deletion files, and then logs a separator. A delete that fails
   * gets none, so the wait for it ends after this long.
   */
  private static final long DELETE_MILLIS = 60_000;

  private final Region region;
  private final ReplayContext context;
  private final EpochHistory epochs;
  private final Deque<SourceEvent> events = new ArrayDeque<>();
  private final PendingRequest held = new PendingRequest();

  private ReadCursor cursor;
  private Checkpoint checkpoint;
  private @Nullable OpenGap gap;
  private @Nullable Suspicion suspicion;
  private long suspectedAt;
  private long heldSince;

  /** When the last entry was read, if that was a delete. */
  private @Nullable Long deleteReadAt;

  /** The entries of the cursor's file that an earlier task may have sent. */
  private long sentBefore;

  ReplayState(Region region, ReplayContext context, ReadCursor from, EpochHistory epochs) {
    this.region = region;
    this.context = context;
    this.epochs = epochs;
    this.cursor = from;
    this.sentBefore = epochs.sentEntries(from);
    this.checkpoint = cursor.checkpoint();
  }

  /** How far the log has been read, which can be ahead of the checkpoint. */
  ReadCursor cursor() {
    return cursor;
  }

  /** Where to resume once all events are published. */
  Checkpoint checkpoint() {
    return checkpoint;
  }

  boolean hasEvent() {
    return !events.isEmpty();
  }

  @Nullable SourceEvent nextEvent() {
    SourceEvent event = events.poll();
    if (event instanceof SourceEvent.Changes changes) {
      Checkpoint after = changes.after();
      epochs.noteSent(after.position().epoch(), after.position().file(), after.file().published());
    }
    return event;
  }

  /** Whether all that was read has been given out, and IoTDB's files reflect it. */
  boolean isBetweenRequests() {
    return events.isEmpty()
        && held.isEmpty()
        && gap == null
        && (deleteReadAt == null
            || context.settings().finite()
            || context.time().monotonicMillis() - deleteReadAt >= DELETE_MILLIS);
  }

  /** See {@link WalSource#takeEpoch}. */
  long takeEpoch() throws IOException {
    if (!isBetweenRequests()) {
      throw new IllegalStateException("A resync chunk cannot begin inside a request or a gap");
    }
    cursor = epochs.skipEpoch(cursor);
    updateCheckpoint();
    return cursor.epoch() - 1;
  }

  @Nullable Long heldIndex() {
    return held.isEmpty() ? null : held.searchIndex();
  }

  Situation situation(Listing listing, Listing.Removal ifRecreated, Finding.Tail tail) {
    long published =
        checkpoint.position().file() == cursor.file() ? checkpoint.file().published() : 0;
    long now = held.isEmpty() && suspicion == null ? 0 : context.time().monotonicMillis();
    return new Situation(
        cursor,
        Math.max(published, sentBefore),
        heldIndex(),
        now - heldSince,
        gap != null,
        suspicion,
        now - suspectedAt,
        listing,
        ifRecreated,
        tail,
        context.settings());
  }

  void apply(Verdict verdict) {
    if (verdict instanceof Move move) {
      suspicion = null;
      move(move);
    } else if (verdict instanceof Learn learn) {
      if (!learn.marks().position().equals(cursor.position())) {
        throw new IllegalArgumentException("Only a move may change the position: " + learn);
      }
      cursor = learn.marks();
    } else if (verdict instanceof Adopt adopt) {
      cursor = cursor.withGeneration(adopt.generation(), Checkpoint.PRESENT);
      epochs.renumber(cursor);
    } else if (verdict instanceof CompleteRequest || verdict instanceof Fail) {
      publishHeld();
      reportGap();
    } else if (verdict instanceof Wait wait) {
      suspicion = wait.obstacle() == null ? null : suspicion;
      reportGap();
    } else if (verdict instanceof Retry retry) {
      retry(retry.suspicion());
    }
    ReadCursor entered = epochs.passResyncs(cursor);
    if (entered.epoch() != cursor.epoch()) {
      publishHeld(); // As the earlier run did before its chunk.
      cursor = entered;
    }
    updateCheckpoint();
  }

  private void move(Move move) {
    if (move instanceof Read read) {
      read(read.entry(), read.file());
    } else if (move instanceof Skip skip) {
      skip(skip);
    } else if (move instanceof Rewind rewind) {
      forgetHeldFrom(rewind.entries());
      openGap(cursor.toEntry(rewind.entries()).withRequestClosed()).add(rewind.loss());
      moveTo(rewind.to());
    } else if (move instanceof Doubt doubt) {
      publishHeld();
      reportGap();
      moveTo(doubt.to());
      events.add(new SourceEvent.PossibleLoss(doubt.files(), cursor.checkpoint()));
    } else if (move instanceof FinishFile finish) {
      forgetHeldFrom(finish.entries());
      moveTo(boundGap(finish.to(), finish.file().searchIndexThrough()));
    } else if (move instanceof Advance advance) {
      moveTo(advance.to());
      if (advance.reason() == Reason.REGION_READ) {
        publishHeld();
        reportGap();
      }
    }
  }

  private void moveTo(ReadCursor target) {
    ReadCursor to = epochs.follow(cursor, target);
    if (to.epoch() != cursor.epoch() || to.file() != cursor.file()) {
      sentBefore = epochs.sentEntries(to);
    }
    cursor = to;
  }

  private void read(Entry entry, SourceFile file) {
    deleteReadAt = entry.type().isDelete() ? context.time().monotonicMillis() : null;
    if (!entry.type().isChange()) {
      cursor = cursor.after(entry);
      if (entry.type() == EntryType.SEPARATOR && !held.isEmpty()) {
        held.endAt(cursor.checkpoint());
        publishHeld();
      }
      return;
    }
    // Deletes that were sent already are not merged with new ones, which would hide those in a
    // repeat.
    boolean firstUnsent = sentBefore > 0 && cursor.entry() == sentBefore;
    if (!held.isEmpty() && (held.searchIndex() != entry.searchIndex() || firstUnsent)) {
      publishHeld();
    }
    heldSince = held.isEmpty() ? context.time().monotonicMillis() : heldSince;
    cursor = boundGap(cursor, entry.searchIndex() - 1);
    reportGap();
    Position start = cursor.position();
    cursor = cursor.after(entry);
    held.add(entry, file, start, cursor.checkpoint());
    if (entry.lastFragment() || held.isFull()) {
      publishHeld();
    }
  }

  private void skip(Skip skip) {
    if (skip.heldRequestEnded() || context.settings().cutRequests()) {
      publishHeld();
    }
    openGap(cursor).add(skip.loss());
    moveTo(skip.to().withRequestClosed());
    if (skip.loss().cause() == Cause.REGION_REMOVED) {
      reportGap();
    }
  }

  /** An open gap waits for one retry of damage, so that a run of damaged files is one event. */
  private void retry(@Nullable Suspicion found) {
    if (found == null || suspicion != null) {
      reportGap();
    }
    if (found != null && !found.equals(suspicion)) {
      suspicion = found;
      suspectedAt = context.time().monotonicMillis();
    }
  }

  private void publishHeld() {
    events.addAll(held.complete(context.decoder()));
    updateCheckpoint();
  }

  /** Drops the fragments that crash repair cut off: IoTDB lost them, and Kafka never had them. */
  private void forgetHeldFrom(long entry) {
    ReplayLog.cutFragments(region, cursor.file(), held.dropFrom(cursor.file(), entry));
  }

  /** A new gap begins with the held fragments, which it discards. */
  private OpenGap openGap(ReadCursor at) {
    if (gap == null) {
      gap = held.isEmpty() ? OpenGap.at(region, at) : OpenGap.discarding(region, held);
    }
    return gap;
  }

  /** Tells the open gap the highest search index that it can have held. */
  private ReadCursor boundGap(ReadCursor at, @Nullable Long index) {
    return gap == null ? at : at.withIndexesThrough(gap.bound(at.index().last(), index));
  }

  private void reportGap() {
    if (gap != null) {
      events.add(new SourceEvent.Skipped(gap.build(end()), cursor.checkpoint()));
      gap = null;
      updateCheckpoint();
    }
  }

  /** Where an open gap ends. The gap of a removed region takes the rest of its epoch. */
  private Position end() {
    return cursor.checkpoint().isRemoved()
        ? Position.ofEntry(cursor.epoch() + 1, 0, 0)
        : cursor.position();
  }

  private void updateCheckpoint() {
    if (held.isEmpty() && gap == null) {
      checkpoint = cursor.checkpoint();
    }
  }
}
