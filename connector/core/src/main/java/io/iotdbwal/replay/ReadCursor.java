package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Checkpoint.FileMark;
import io.iotdbwal.source.Checkpoint.IndexMark;
import io.iotdbwal.source.Position;
import org.jspecify.annotations.Nullable;

/** A place in a region's log, and the places that can follow it. A value: it moves nothing. */
record ReadCursor(Checkpoint checkpoint) {
  /** An offset inside an entry is inside a request, even if an operator wrote no more than that. */
  static ReadCursor resuming(Checkpoint stored) {
    Position position = stored.position();
    boolean inside = position.row() > 0 || position.column() > 0;
    return new ReadCursor(inside ? stored.midRequest(position) : stored);
  }

  Position position() {
    return checkpoint.position();
  }

  long epoch() {
    return position().epoch();
  }

  long generation() {
    return checkpoint.generation();
  }

  long file() {
    return position().file();
  }

  long entry() {
    return position().entry();
  }

  FileMark mark() {
    return checkpoint.file();
  }

  IndexMark index() {
    return checkpoint.index();
  }

  ReadCursor toEntry(long entry) {
    return with(Position.ofEntry(position().epoch(), file(), entry), mark(), index());
  }

  ReadCursor toFile(long version) {
    return with(Position.ofEntry(position().epoch(), version, 0), FileMark.NONE, index());
  }

  ReadCursor toNextFile() {
    return toFile(file() + 1);
  }

  /** After the entry at the position. */
  ReadCursor after(Entry passed) {
    ReadCursor next = toEntry(entry() + 1);
    if (!passed.type().isChange()) {
      return next;
    }
    return next.noting(passed, passed.hasBody() ? next.entry() : mark().published(), false);
  }

  /** The start of a file in a new epoch, in which IoTDB uses search indexes again. */
  ReadCursor rewoundTo(long version, long lastIndex) {
    return with(
        Position.ofEntry(position().epoch() + 1, version, 0),
        FileMark.NONE,
        new IndexMark(lastIndex, false, index().unindexed()));
  }

  /** The start of a recreated folder, which is a new epoch too. */
  ReadCursor toGeneration(long number) {
    return rewoundTo(0, 0).withGeneration(number, Checkpoint.PRESENT);
  }

  /**
   * Whether a folder was recreated in between. A rewind never leads to version 0, and the epoch
   * after a resync chunk is entered by reading up to its first entry.
   */
  boolean beginsGenerationAfter(ReadCursor earlier) {
    return position().epoch() != earlier.position().epoch() && file() == 0 && entry() == 0;
  }

  ReadCursor inEpoch(long epoch) {
    return new ReadCursor(checkpoint.inEpoch(epoch));
  }

  /** The same position under another generation number or removal stamp. */
  ReadCursor withGeneration(long number, long removed) {
    return new ReadCursor(new Checkpoint(position(), number, mark(), index(), removed));
  }

  /** The same position, with the start index from its file's name if that was unknown. */
  ReadCursor knowing(WalFileName name) {
    return mark().startIndex() != Checkpoint.UNKNOWN
        ? this
        : with(
            position(),
            new FileMark(name.startIndex(), mark().fingerprint(), mark().published()),
            new IndexMark(name.startIndex(), index().open(), index().unindexed()));
  }

  /** The same position, with the marks of an entry that lies before it. */
  ReadCursor knowing(Entry earlier) {
    return earlier.type().isChange() ? noting(earlier, mark().published(), index().open()) : this;
  }

  /** The same position, with the search indexes up to this one accounted for. */
  ReadCursor withIndexesThrough(@Nullable Long last) {
    return last == null || last <= index().last()
        ? this
        : with(position(), mark(), new IndexMark(last, index().open(), index().unindexed()));
  }

  /** The same position, with no more of the last request expected. */
  ReadCursor withRequestClosed() {
    return with(position(), mark(), new IndexMark(index().last(), false, index().unindexed()));
  }

  private ReadCursor noting(Entry change, long published, boolean open) {
    long fingerprint = mark().fingerprint() == 0 ? change.fingerprint() : mark().fingerprint();
    return with(
        position(),
        new FileMark(mark().startIndex(), fingerprint, published),
        new IndexMark(
            Math.max(index().last(), change.searchIndex()),
            open,
            index().unindexed() || change.searchIndex() == Entry.NO_INDEX));
  }

  private ReadCursor with(Position position, FileMark mark, IndexMark index) {
    return new ReadCursor(
        new Checkpoint(position, generation(), mark, index, checkpoint.removed()));
  }
}
