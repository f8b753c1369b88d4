package io.iotdbwal.replay;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import java.io.IOException;

/** Where a region's files are found: IoTDB's own folder, or the slot. Safe for several threads. */
public interface WalStore {
  /** IoTDB's own folder, which keeps nothing for us. */
  static WalStore inPlace(DataNode node, Region region, Disk disk) {
    return generation -> Listing.of(node.list(disk, region), /* fromSlot= */ false);
  }

  /** Lists this generation, else the next later one, else the newest. It changes nothing. */
  Listing list(long generation) throws IOException;

  /** Keeps a file that caused a gap for the operator, where that is possible. */
  default void keepEvidence(long generation, WalFile file) throws IOException {}
}
