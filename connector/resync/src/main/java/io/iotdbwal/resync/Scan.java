package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.tsfile.DataFileName;
import java.util.List;
import java.util.Map;

/**
 * One pass over a region's data folders.
 *
 * @param number counts the passes of this task
 * @param added the deletes that are new since the previous pass
 */
record Scan(long number, Inventory inventory, DataListing listing, Map<DataFileName, Added> added) {

  /** {@code writtenAt} is when the deletion file was last written, in milliseconds since 1970. */
  record Added(List<Delete> deletes, long writtenAt) {}
}
