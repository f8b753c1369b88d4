package io.iotdbwal.source;

/**
 * Where a region resumes: the next position to publish, and the state that gap detection needs.
 *
 * @param generation the slot's number for this existence of the region's folder
 * @param removed {@link #PRESENT}, or the stamp of the region's removal once all of the region is
 *     accounted for
 */
public record Checkpoint(
    Position position, long generation, FileMark file, IndexMark index, long removed) {
  public static final long UNKNOWN = -1;
  public static final long PRESENT = 0;

  /**
   * Identifies the position's file.
   *
   * @param fingerprint of the file's first change, or 0
   * @param published the number of entries up to and including the last published change
   */
  public record FileMark(long startIndex, long fingerprint, long published) {
    public static final FileMark NONE = new FileMark(UNKNOWN, 0, 0);
  }

  /**
   * What the search indexes read so far can prove about files that are gone.
   *
   * @param last the last search index read
   * @param open whether more of that request is known to follow the position
   * @param unindexed whether the region has ever shown a change without an index
   */
  public record IndexMark(long last, boolean open, boolean unindexed) {}

  public boolean isRemoved() {
    return removed != PRESENT;
  }

  /** The same place in the log, under another epoch. */
  public Checkpoint inEpoch(long epoch) {
    Position moved =
        new Position(epoch, position.file(), position.entry(), position.row(), position.column());
    return new Checkpoint(moved, generation, file, index, removed);
  }

  /** The same state at another position, with more of the request to come. */
  public Checkpoint midRequest(Position inside) {
    return new Checkpoint(
        inside, generation, file, new IndexMark(index.last(), true, index.unindexed()), removed);
  }
}
