package io.iotdbwal.client;

import java.io.Serializable;
import java.util.Comparator;

/**
 * A place in one region's stream on one node, as in the {@code source} of a record. Positions are
 * ordered by their components, from left to right. Each chunk of a resync has an epoch of its own,
 * in which {@code file} is 0.
 */
public record WalPosition(long epoch, long file, long entry, long row, long column)
    implements Comparable<WalPosition>, Serializable {
  private static final Comparator<WalPosition> ORDER =
      Comparator.comparingLong(WalPosition::epoch)
          .thenComparingLong(WalPosition::file)
          .thenComparingLong(WalPosition::entry)
          .thenComparingLong(WalPosition::row)
          .thenComparingLong(WalPosition::column);

  @Override
  public int compareTo(WalPosition other) {
    return ORDER.compare(this, other);
  }
}
