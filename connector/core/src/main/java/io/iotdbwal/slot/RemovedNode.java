package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.NodeFolders;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes a DataNode that was removed from its cluster. IoTDB then deletes the node's identity,
 * but the slot has it too, and can still be drained.
 */
public final class RemovedNode {
  private RemovedNode() {}

  /** Null unless the folders are what a removal has left of the node that the slot belongs to. */
  public static @Nullable DataNode find(Disk disk, NodeFolders folders, SlotSettings settings)
      throws IOException {
    if (!folders.lacksOnlyIdentity(disk)) {
      return null;
    }
    List<Path> roots = settings.dirsBeside(folders.dir());
    String identity = null;
    for (Path root : roots) {
      // The slot shares the WAL's mount, so finding it also shows that the mount is not lost.
      Properties descriptor = SlotMetadata.read(disk, root.resolve(SlotLayout.DESCRIPTOR));
      if (descriptor == null) {
        return null;
      }
      identity = descriptor.getProperty("datanode");
    }
    if (identity == null) {
      return null;
    }
    DataNode node = DataNode.openRemoved(disk, folders, identity);
    // A removal that failed to delete a region leaves its log. Any other log is another node's.
    for (Region region : node.regions(disk).keySet()) {
      DataNode.Folder folder = node.list(disk, region);
      if (folder != null && !folder.files().isEmpty() && !isLinked(disk, roots, region, folder)) {
        return null;
      }
    }
    return node;
  }

  /** Whether the slot has a link to any of a folder's files. */
  private static boolean isLinked(
      Disk disk, List<Path> roots, Region region, DataNode.Folder folder) throws IOException {
    for (Path root : roots) {
      for (long number : SlotMetadata.numbered(disk, Generation.regionDir(root, region))) {
        Generation generation = new Generation(disk, root, region, number);
        for (WalFileName name : folder.files().values()) {
          FileStamp ours = disk.stat(generation.link(name));
          FileStamp theirs = disk.stat(folder.path().resolve(name.toString()));
          if (ours != null && theirs != null && ours.identity().equals(theirs.identity())) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
