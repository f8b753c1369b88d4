package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Path;
import java.util.Map;

/**
 * Deletes a slot. Its folder may hold other things, even under a common name such as {@code
 * history}, so this deletes only names of the forms that the slot makes.
 */
final class SlotRemoval {
  private static final String REGION = "(?s:.+)-\\d+";
  private static final String UUID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";
  private static final String DRAFT = UUID + "\\.(tmp|trial)";

  /** The files in the slot's own folder, but for the descriptor. */
  private static final String FILES =
      String.join(
          "|",
          DRAFT,
          SlotLayout.MARKERS,
          "start\\.properties",
          "(connector|task-\\d+)\\.claim",
          UUID + "\\.request",
          "\\d+_" + UUID + "\\.ack");

  /** The names in each of its subfolders. */
  private static final Map<String, String> FOLDERS =
      Map.of(
          SlotLayout.REGIONS,
          REGION,
          SlotLayout.EVIDENCE,
          REGION,
          SlotLayout.HISTORY,
          REGION,
          SlotLayout.RESYNC,
          REGION + "(\\.removed)?|expiry\\.json",
          SlotLayout.CATALOG,
          "(schema|devices|tables)\\.json",
          SlotLayout.OWNERS,
          "\\d+\\.properties",
          SlotLayout.GAPS,
          REGION + "\\.json",
          SlotLayout.PROGRESS,
          "task-\\d+\\.(json|tmp)");

  private SlotRemoval() {}

  /** The descriptor goes last, so that a removal that has failed can be repeated. */
  static void remove(Disk disk, Path root) throws IOException {
    for (Map.Entry<String, String> each : FOLDERS.entrySet()) {
      Path folder = root.resolve(each.getKey());
      FileStamp stamp = disk.stat(folder);
      if (stamp != null && stamp.folder()) {
        deleteMatching(disk, folder, each.getValue() + "|" + DRAFT);
        SlotMetadata.deleteIfEmpty(disk, folder);
      }
    }
    deleteMatching(disk, root, FILES);
    disk.delete(root.resolve(SlotLayout.DESCRIPTOR));
    SlotMetadata.deleteIfEmpty(disk, root);
  }

  private static void deleteMatching(Disk disk, Path folder, String names) throws IOException {
    for (String name : disk.list(folder)) {
      if (name.matches(names)) {
        deleteTree(disk, folder.resolve(name));
      }
    }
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
