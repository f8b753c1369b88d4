package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Checkpoint.FileMark;
import io.iotdbwal.source.Checkpoint.IndexMark;
import io.iotdbwal.source.Position;

/** How far a region has been read. This runs ahead of what may be published. */
final class ReadCursor {
  long epoch;
  long generation;
  long file;
  long entry;
  long startIndex;
  long fingerprint;
  long lastIndex;
  boolean open;
  boolean unindexed;
  long removed;

  private int row;
  private int column;
  private long published;

  ReadCursor(Checkpoint from) {
    epoch = from.position().epoch();
    file = from.position().file();
    entry = from.position().entry();
    row = from.position().row();
    column = from.position().column();
    generation = from.generation();
    startIndex = from.file().startIndex();
    fingerprint = from.file().fingerprint();
    published = from.file().published();
    lastIndex = from.index().last();
    open = from.index().open() || row > 0 || column > 0;
    unindexed = from.index().unindexed();
    removed = from.removed();
  }

  Position position() {
    return new Position(epoch, file, entry, row, column);
  }

  Checkpoint progress() {
    return new Checkpoint(
        position(),
        generation,
        new FileMark(startIndex, fingerprint, published),
        new IndexMark(lastIndex, open, unindexed),
        removed);
  }

  /** Learns from a file's name what an offset that a person wrote, or a new file, leaves open. */
  void enter(WalFileName name) {
    if (startIndex == Checkpoint.UNKNOWN) {
      startIndex = name.startIndex();
      lastIndex = startIndex;
    }
  }

  /** Learns from an entry that lies before the position. */
  void recall(Entry passed) {
    if (passed.type().isChange()) {
      fingerprint = fingerprint == 0 ? passed.fingerprint() : fingerprint;
      unindexed |= passed.searchIndex() == Entry.NO_INDEX;
      lastIndex = Math.max(lastIndex, passed.searchIndex());
    }
  }

  /** Moves behind the entry at the position. */
  void pass(Entry passed) {
    toEntry(entry + 1);
    recall(passed);
    if (passed.type().isChange()) {
      open = false;
      published = passed.hasBody() ? entry : published;
    }
  }

  void toEntry(long number) {
    entry = number;
    row = 0;
    column = 0;
  }

  void toFile(long version) {
    file = version;
    startIndex = Checkpoint.UNKNOWN;
    fingerprint = 0;
    published = 0;
    toEntry(0);
  }

  /** Moves to the start of a folder that has begun again. */
  void toNewLife(long newGeneration) {
    epoch++;
    generation = newGeneration;
    lastIndex = 0;
    open = false;
    removed = 0;
    toFile(0);
  }
}
