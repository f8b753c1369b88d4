package io.iotdbwal.source;

import io.iotdbwal.change.Change;
import java.util.List;

/** What a {@link ChangeSource} gives, in the order of the region's stream. */
public sealed interface SourceEvent {
  /** Where to resume once this event is published. */
  Checkpoint after();

  /**
   * Changes that share a position, but for row and column: those of one WAL entry, or of the
   * adjacent deletes of one request.
   *
   * @param start the first cell to publish, which after a resume need not be the first one
   * @param bytes their size in the file
   * @param afterFirstEntry supplies the replay state for checkpoints {@link #inside} these changes
   */
  record Changes(
      Position start,
      SourceFile file,
      long searchIndex,
      List<Change> changes,
      long bytes,
      Checkpoint afterFirstEntry,
      Checkpoint after)
      implements SourceEvent {
    /** The search index of a change that was replicated from another node. */
    public static final long NO_INDEX = -1;

    /** Where to resume once everything before this row and column is published. */
    public Checkpoint inside(int row, int column) {
      return afterFirstEntry.midRequest(start.at(row, column));
    }
  }

  /** A permanent skip. */
  record Skipped(Gap gap, Checkpoint after) implements SourceEvent {}

  /** Files that could not be read, where nothing shows that they held a change. */
  record PossibleLoss(long files, Checkpoint after) implements SourceEvent {}
}
