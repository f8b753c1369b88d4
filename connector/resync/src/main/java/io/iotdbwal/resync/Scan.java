package io.iotdbwal.resync;

import io.iotdbwal.format.Deletion;
import io.iotdbwal.tsfile.DataFileName;
import java.util.List;
import java.util.Map;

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
}
