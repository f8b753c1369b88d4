package io.iotdbwal.replay;

import io.iotdbwal.format.Change;
import java.util.List;

/** What a {@link RegionReader} has to tell, in log order. */
public sealed interface Step {
  /** Where to go on once this step is published. */
  Progress after();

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
      Progress past,
      Progress after)
      implements Step {
    /** Where to go on once everything before this row and column is published. */
    public Progress inside(int row, int column) {
      return past.within(start.at(row, column));
    }
  }

  /** A permanent skip. */
  record Skipped(Gap gap, Progress after) implements Step {}

  /** Files that could not be read, where nothing shows that they held a change. */
  record Unproven(long files, Progress after) implements Step {}
}
