package io.iotdbwal.source;

/**
 * All that a reader needs to go on: the next thing to publish, and what the rules ask of the past.
 *
 * @param generation which life of the folder the slot keeps these files under
 * @param removed 0, or the stamp of the region's removal once everything of it is accounted for
 */
public record Checkpoint(
    Position position, long generation, FileMark file, IndexMark index, long removed) {
  public static final long UNKNOWN = -1;

  /**
   * Recognizes the position's file.
   *
   * @param fingerprint of the file's first change, or 0
   * @param published the number of entries up to and including the last published change
   */
  public record FileMark(long startIndex, long fingerprint, long published) {
    public static final FileMark NONE = new FileMark(UNKNOWN, 0, 0);
  }

  /**
   * What the search indexes so far can prove about files that are gone.
   *
   * @param last the last search index read
   * @param open whether more of that request is known to follow the position
   * @param unindexed whether the region has ever shown a change without an index
   */
  public record IndexMark(long last, boolean open, boolean unindexed) {}

  /** The same past at another position, with more of the request to come. */
  public Checkpoint within(Position inside) {
    return new Checkpoint(
        inside, generation, file, new IndexMark(index.last(), true, index.unindexed()), removed);
  }
}
