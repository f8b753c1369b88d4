package io.iotdbwal.source;

import io.iotdbwal.change.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link ChangeSource} gives, in the order of the region's stream. */
public sealed interface SourceEvent {
  /** Where to resume once this event is published. */
  Checkpoint after();

  /**
   * Changes that share a position, but for row and column: those of one WAL entry, or of the
   * adjacent deletes of one request, or of one step of a resync chunk.
   *
   * @param start the first cell to publish, which after a resume need not be the first one
   * @param bytes their size in the file
   * @param afterFirstEntry supplies the replay state for checkpoints {@link #inside} these changes
   * @param memtable the id of the memtable that a logged change was applied to
   * @param snapshot null for changes from the log
   */
  record Changes(
      Position start,
      SourceFile file,
      long searchIndex,
      List<Change> changes,
      long bytes,
      Checkpoint afterFirstEntry,
      Checkpoint after,
      long memtable,
      @Nullable ResyncReason snapshot)
      implements SourceEvent {
    /** The search index of a change that was replicated from another node. */
    public static final long NO_INDEX = -1;

    /** A step of a resync chunk. A restart repeats the whole chunk, so all share a checkpoint. */
    public static Changes ofResync(
        Position start, List<Change> changes, long bytes, Checkpoint chunk, ResyncReason reason) {
      SourceFile none = new SourceFile(null, start.file(), null, null);
      return new Changes(start, none, NO_INDEX, changes, bytes, chunk, chunk, -1, reason);
    }

    /** Whether another node accepted the write. */
    public boolean isReplicated() {
      return snapshot == null && searchIndex == NO_INDEX;
    }

    /** Where to resume once everything before this row and column is published. */
    public Checkpoint inside(int row, int column) {
      return snapshot == null ? afterFirstEntry.midRequest(start.at(row, column)) : after;
    }
  }

  /** A permanent skip. */
  record Skipped(Gap gap, Checkpoint after) implements SourceEvent {}

  /** Files that could not be read, where nothing shows that they held a change. */
  record PossibleLoss(long files, Checkpoint after) implements SourceEvent {}

  /** Ends a resync chunk. The chunk is done once this checkpoint is stored. */
  record ChunkEnd(Checkpoint after) implements SourceEvent {}

  /** A notification. Any thread may run {@code delivered}, once every channel has it. */
  record Notice(Notification notification, Runnable delivered, Checkpoint after)
      implements SourceEvent {}
}
