package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Path;

/** Deletes a slot, and nothing else that shares its folders. */
final class SlotRemoval {
  private SlotRemoval() {}

  /** The descriptor goes last, so that a removal that has failed can be repeated. */
  static void remove(Disk disk, Path root) throws IOException {
    for (String name : SlotMetadata.list(disk, root)) {
      if (SlotLayout.isSlotName(name) && !name.equals(SlotLayout.DESCRIPTOR)) {
        deleteTree(disk, root.resolve(name));
      }
    }
    disk.delete(root.resolve(SlotLayout.DESCRIPTOR));
    SlotMetadata.deleteIfEmpty(disk, root);
  }

  /** Only a real folder refuses to be deleted, so this follows no symbolic link. */
  private static void deleteTree(Disk disk, Path path) throws IOException {
    try {
      disk.delete(path);
    } catch (DirectoryNotEmptyException e) {
      for (String name : disk.list(path)) {
        deleteTree(disk, path.resolve(name));
      }
      disk.delete(path);
    }
  }
}
