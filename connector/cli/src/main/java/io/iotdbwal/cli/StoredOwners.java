package io.iotdbwal.cli;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.Ownership;
import io.iotdbwal.slot.OwnershipStore;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the slot's ownership records, and creates nothing. */
final class StoredOwners {
  private StoredOwners() {}

  /** Whether the connector has run under {@code replicated.inserts=owner}. */
  static boolean exist(DataNode node, @Nullable SlotSettings slot) throws IOException {
    OwnershipStore store = store(node, slot);
    return store != null && !store.regionIds().isEmpty();
  }

  /** By region id, the records that name an owner. */
  static SortedMap<Integer, Ownership> read(DataNode node, @Nullable SlotSettings slot)
      throws IOException {
    SortedMap<Integer, Ownership> owners = new TreeMap<>();
    OwnershipStore store = store(node, slot);
    if (store != null) {
      for (int id : store.regionIds()) {
        Ownership stored = store.read(id);
        if (stored != null && stored.owner() != Ownership.NOBODY) {
          owners.put(id, stored);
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
