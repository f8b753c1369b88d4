package io.iotdbwal.replay;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Where a region's files are found: IoTDB's own folder, or the slot. Safe for several threads. */
public interface WalStore {
  /** IoTDB's own folder, which keeps nothing for us. */
  static WalStore inPlace(DataNode node, Region region, Disk disk) {
    return new WalStore() {
      @Override
      public Listing list(long generation) throws IOException {
        return Listing.of(disk, node.list(disk, region), 0, /* fromSlot= */ false);
      }

      @Override
      public List<Path> folders(long generation) {
        return WalStore.folders(node, region);
      }
    };
  }

  /** Where IoTDB can have a region's folder. */
  static List<Path> folders(DataNode node, Region region) {
    return node.walDirs().stream().map(dir -> dir.resolve(region.folder())).toList();
  }

  /** The folders that a listing is made from. Some may not exist. */
  List<Path> folders(long generation);

  /** Lists this generation, else the next later one, else the newest. It changes nothing. */
  Listing list(long generation) throws IOException;

  /** The generation that {@link #list} would give. */
  default long generationOf(long generation) throws IOException {
    return 0;
  }

  /** The note on a file that a listing gives as evicted. */
  default EvictionNote note(long generation, WalFileName name) throws IOException {
    return EvictionNote.BLANK;
  }

  default EpochStore epochs() {
    return EpochStore.NONE;
  }

  /** Keeps a file that caused a gap for the operator, where that is possible. */
  default void keepEvidence(long generation, WalFile file) throws IOException {}
}
