package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.Loss.Indexes;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.GapBuilder;
import io.iotdbwal.source.Position;
import org.jspecify.annotations.Nullable;

/** The skips since the last change, and the count of the search indexes that they lost. */
final class OpenGap {
  private final GapBuilder builder;

  /** The fragments of a request share an index, which counts once. */
  private long lastLostIndex = Entry.NO_INDEX;

  /** Skipped entries whose indexes only the next readable index can bound. */
  private long unboundedEntries;

  private OpenGap(Region region, Position first) {
    this.builder = new GapBuilder(region, first);
  }

  static OpenGap at(Region region, ReadCursor cursor) {
    OpenGap gap = new OpenGap(region, cursor.position());
    if (cursor.index().open() && !cursor.index().unindexed()) {
      gap.loseIndex(cursor.index().last());
    }
    return gap;
  }

  /** A gap that cuts a request, and so takes its fragments. */
  static OpenGap discarding(Region region, PendingRequest held) {
    OpenGap gap = new OpenGap(region, held.start());
    gap.loseIndex(held.searchIndex());
    gap.builder.discard(held.clear());
    return gap;
  }

  void add(Loss loss) {
    if (loss.run() != null) {
      builder.addRun(loss.cause(), loss.run().from(), loss.run().through());
    }
    loss.files().forEach(file -> builder.add(file, loss.exception()));
    if (loss.indexes() instanceof Indexes.Single single) {
      loseIndex(single.index());
    } else if (loss.indexes() instanceof Indexes.PerEntry each) {
      unboundedEntries += each.entries();
    } else if (loss.indexes() instanceof Indexes.Range range) {
      unboundedEntries = 0;
      if (range.count() != null) {
        builder.loseIndexes(range.count());
      }
    }
  }

  /**
   * Counts one index for each skipped entry, as far as they fit between the last index read and an
   * upper bound. The other indexes in between are holes, which are normal.
   *
   * @return the last index that was counted, or null if none was
   */
  @Nullable Long bound(long lastRead, @Nullable Long upper) {
    if (unboundedEntries == 0 || upper == null || upper < 0) {
      return null;
    }
    long through = Math.min(upper, lastRead + unboundedEntries);
    unboundedEntries = 0;
    if (lastRead != Checkpoint.UNKNOWN) {
      builder.loseIndexes(Math.max(0, through - lastRead));
    }
    return through;
  }

  Gap build(Position end) {
    return builder.build(end);
  }

  private void loseIndex(long index) {
    builder.loseIndexes(index == Entry.NO_INDEX || index == lastLostIndex ? 0 : 1);
    lastLostIndex = index;
  }
}
