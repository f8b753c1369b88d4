package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The times that are cleared and sent together, and the partitions that can hold them. */
record Range(TimeRange times, long firstPartition, long lastPartition) {
  /** A range is narrowed to this many files where their times allow it, since all are open. */
  private static final int MAX_FILES = 256;

  /**
   * The partition interval is on no DataNode's disk. But partitions are in the order of time, so
   * the rows that are known bound the others.
   */
  static Range of(TimeRange times, Inventory inventory) {
    long first = Long.MIN_VALUE;
    long last = Long.MAX_VALUE;
    for (Map.Entry<Long, TimeRange> partition : inventory.partitions().entrySet()) {
      if (partition.getValue().from() <= times.from()) {
        first = partition.getKey();
      }
      if (partition.getValue().to() >= times.to()) {
        last = Math.min(last, partition.getKey());
      }
    }
    return new Range(times, Math.min(first, last), Math.max(first, last));
  }

  /** The newest part of some times: about one partition. */
  static Range newestOf(TimeRange times, Inventory inventory) {
    List<TimeRange> partitions =
        inventory.partitions().values().stream().filter(times::overlaps).toList();
    long from = partitions.size() > 1 ? partitions.get(partitions.size() - 1).from() : times.from();
    long lastLeftOut =
        inventory.files().values().stream()
            .map(DataFile::span)
            .filter(span -> span != null && span.overlaps(times))
            .map(TimeRange::to)
            .sorted(Comparator.reverseOrder())
            .skip(MAX_FILES)
            .findFirst()
            .orElse(Long.MAX_VALUE);
    if (lastLeftOut < times.to()) {
      from = Math.max(from, lastLeftOut + 1);
    }
    return of(new TimeRange(Math.max(from, times.from()), times.to()), inventory);
  }

  boolean includes(DataFileName file) {
    return firstPartition <= file.partition() && file.partition() <= lastPartition;
  }

  DataListing list(DataFolders folders) throws IOException {
    return folders.list(firstPartition, lastPartition);
  }
}
