package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.format.Deletion;
import io.iotdbwal.io.Disk;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a region's data folders.
 *
 * @param number counts the passes of this task
 * @param deletions of the files whose deletion file has changed since the previous pass
 */
record Scan(
    long number, Inventory inventory, DataListing listing, Map<DataFileName, Read> deletions) {

  /** {@code writtenAt} is when the deletion file was last written, in milliseconds since 1970. */
  record Read(List<Deletion> all, long writtenAt) {}

  boolean hasMemtables() {
    return !listing.unsealed().isEmpty();
  }

  /**
   * Reads the deletes that a file has gained between an earlier inventory and this one.
   *
   * @return null if its deletions have changed in a way that proves no delete
   */
  @Nullable List<Delete> provenDeletes(Disk disk, InventoryDiff diff, DataFileName name)
      throws IOException {
    Path path = listing.pathOf(name);
    return listing.withDeletions().contains(name)
            && !diff.mayHaveBroughtDeletes(name, DeletionFiles.size(disk, path).writtenAt())
        ? diff.gainedDeletes(name, DeletionFiles.read(disk, path))
        : null;
  }
}
