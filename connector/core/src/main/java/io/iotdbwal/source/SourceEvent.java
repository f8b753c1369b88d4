package io.iotdbwal.source;

import io.iotdbwal.change.Change;
import java.util.List;

/** What a {@link RegionReader} has to tell, in log order. */
public sealed interface SourceEvent {
  /** Where to go on once this step is published. */
  Checkpoint after();

  /**
   * The changes of one entry, or of the adjacent deletes of one request.
   *
   * @param start the first thing to publish, which after a resume can lie inside the entry
   * @param bytes their size in the log
   * @param past what {@link #inside} builds on
   */
  record Changes(
      Position start,
      long searchIndex,
      List<Change> changes,
      long bytes,
      Checkpoint past,
      Checkpoint after)
      implements SourceEvent {
    /** The search index of a change that was replicated from another node. */
    public static final long NO_INDEX = -1;

    /** Where to go on once everything before this row and column is published. */
    public Checkpoint inside(int row, int column) {
      return past.within(start.at(row, column));
    }
  }

  /** A permanent skip. */
  record Skipped(Gap gap, Checkpoint after) implements SourceEvent {}

  /** Files that could not be read, where nothing shows that they held a change. */
  record PossibleLoss(long files, Checkpoint after) implements SourceEvent {}
}
