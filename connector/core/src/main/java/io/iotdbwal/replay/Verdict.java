package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.replay.Situation.Suspicion;
import io.iotdbwal.source.SourceFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What {@link GapRules} decides. Only a {@link Move} changes the position. */
sealed interface Verdict {
  /** Takes the entry at the cursor. If it is a change, it will be published. */
  record Read(Entry entry, SourceFile file) implements Move {}

  /** Reports a gap. Held fragments are part of it, unless their request had ended. */
  record Skip(Loss loss, boolean heldRequestEnded, ReadCursor to) implements Move {
    Skip(Loss loss, ReadCursor to) {
      this(loss, false, to);
    }
  }

  /** Reports a gap for a file that now has only this many entries, fewer than were published. */
  record Rewind(Loss loss, long entries, ReadCursor to) implements Move {}

  /** Counts files as a possible loss, with no gap event. */
  record Doubt(long files, String reason, ReadCursor to) implements Move {}

  /** Leaves a sealed file whose entries were all read, and reports nothing. */
  record FinishFile(SourceFile file, long entries, boolean footerDamaged, ReadCursor to)
      implements Move {}

  /** Moves on and reports nothing, for one of a few reasons. */
  record Advance(Reason reason, ReadCursor to) implements Move {}

  /** Adds to what the checkpoint knows of its file, at the same position. */
  record Learn(ReadCursor marks) implements Verdict {}

  /** Follows the generation that the store has, at the same position. */
  record Adopt(long generation) implements Verdict {}

  /** Publishes the held fragments. */
  record CompleteRequest() implements Verdict {}

  /** Reads what confirmed damage has left readable. */
  record Salvage() implements Verdict {}

  /**
   * Waits for the files to change.
   *
   * @param obstacle null when caught up
   * @param atMostMillis null for no limit
   */
  record Wait(@Nullable String obstacle, @Nullable Long atMostMillis) implements Verdict {}

  /** Tries the same entry again after a back-off. A repeat of {@code suspicion} confirms it. */
  record Retry(IOException error, @Nullable Suspicion suspicion) implements Verdict {}

  /** Fails the task, once everything before the cursor is published. */
  record Fail(UnsupportedWalException error) implements Verdict {}

  /** A verdict that changes the position. */
  sealed interface Move extends Verdict {
    /** What goes into a gap event, if anything. */
    default @Nullable Loss loss() {
      return null;
    }
  }

  /** Why an {@link Advance} passes no change that anyone wants. */
  enum Reason {
    /** The file is empty, and either always was or the search indexes leave no room in it. */
    FILE_EMPTY,
    /** The file has no entry at or after the cursor. */
    FILE_READ,
    /** The region was removed, and can have had no further file. */
    REGION_READ,
    /** A removed region's folder is back, and is read from its start. */
    REGION_RETURNED,
    /** The configuration leaves the database out. */
    EXCLUDED
  }
}
