package io.iotdbwal.sink;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a partition's records follow the last one that the copy has.
 *
 * <p>A consumer skips silently what retention has deleted, and a task cannot ask for a partition's
 * first offset. So the cursor seeks to the last record itself: while that is still there, offsets
 * that are missing after it are only those of transactions.
 */
final class Cursor {
  enum Verdict {
    /** The record is the next one. */
    NEXT,
    /** The record is the last one, which the seek has asked for. */
    REPEAT,
    /** The record may not be the next one: seek, and decide then. */
    SEEK,
    /** Kafka has deleted records between the last one and this. */
    DELETED_BEFORE,
    /** The partition no longer has what the copy was made from. */
    RECREATED
  }

  private Offsets.Last last;
  private boolean seeking;
  private long doubtedOffset = -1;

  /** {@code markers} says that another partition has shown the source to use transactions. */
  Cursor(Offsets.Last last, boolean markers) {
    this.last = new Offsets.Last(last.offset(), last.timestamp(), last.hasMarkers() || markers);
  }

  Offsets.Last last() {
    return last;
  }

  /** Gives the offset that the consumer must seek to before the next record. */
  long seek() {
    seeking = true;
    return Math.max(last.offset(), 0);
  }

  /** {@code replaceable} says that missing records are no loss. */
  Verdict check(long offset, @Nullable Long timestamp, boolean replaceable) {
    boolean afterSeek = seeking;
    seeking = false;
    if (offset <= last.offset()) {
      if (!afterSeek) {
        return Verdict.SEEK;
      }
      boolean same = last.timestamp() == null || Objects.equals(last.timestamp(), timestamp);
      return offset == last.offset() && same ? Verdict.REPEAT : Verdict.RECREATED;
    }
    long missing = offset - last.offset() - 1;
    if (missing == 0 || replaceable || (missing == 1 && last.hasMarkers())) {
      return Verdict.NEXT;
    }
    if (afterSeek) {
      return Verdict.DELETED_BEFORE;
    }
    if (offset != doubtedOffset) {
      doubtedOffset = offset;
      return Verdict.SEEK;
    }
    last = new Offsets.Last(last.offset(), last.timestamp(), true);
    return Verdict.NEXT;
  }

  void advance(long offset, @Nullable Long timestamp) {
    last = new Offsets.Last(offset, timestamp, last.hasMarkers());
  }

  void restart() {
    last = Offsets.Last.NONE;
  }
}
