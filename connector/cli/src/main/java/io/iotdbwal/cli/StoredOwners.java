package io.iotdbwal.cli;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Ownership;
import io.iotdbwal.slot.OwnershipStore;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the slot's ownership records, and creates nothing. */
final class StoredOwners {
  private StoredOwners() {}

  /** The records that name an owner. */
  static Map<Region, Ownership> read(DataNode node, @Nullable SlotSettings slot)
      throws IOException {
    Map<Region, Ownership> owners = new HashMap<>();
    OwnershipStore store = store(node, slot);
    if (store != null) {
      for (Region region : store.regions()) {
        Ownership stored = store.read(region);
        if (stored != null && stored.owner() != Ownership.NOBODY) {
          owners.put(region, stored);
        }
      }
    }
    return owners;
  }

  private static @Nullable OwnershipStore store(DataNode node, @Nullable SlotSettings slot)
      throws IOException {
    SlotFolder folder = slot == null ? null : SlotFolder.find(node, slot);
    return folder == null ? null : new OwnershipStore(Disk.LOCAL, folder.path());
  }
}
