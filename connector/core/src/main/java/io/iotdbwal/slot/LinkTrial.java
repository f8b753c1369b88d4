package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.node.WalFileName;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds out whether hard links can be made. Mounts, owners and kernel settings all have a say. */
public final class LinkTrial {
  static final String SUFFIX = ".trial";

  private LinkTrial() {}

  /**
   * Links one file of a WAL directory into each folder in turn, and removes the link again.
   *
   * @return the first folder that takes it, or null if the directory has no file to try
   * @throws SetupException if none does
   */
  public static @Nullable Path find(Disk disk, Path walDir, List<Path> folders) throws IOException {
    for (Path file : candidates(disk, walDir, true)) {
      Path folder = tryFile(disk, file, folders);
      if (folder != null) {
        return folder;
      }
    }
    return null;
  }

  /** Removes what a killed trial left, since it would keep a file's bytes for ever. */
  static void cleanUp(Disk disk, Path folder) throws IOException {
    for (String name : disk.list(folder)) {
      if (name.endsWith(SUFFIX)) {
        disk.delete(folder.resolve(name));
      }
    }
  }

  /**
   * Links a file into each folder in turn, and removes the link again.
   *
   * @return the first folder that takes it, or null if the file has vanished
   * @throws SetupException if none does. Its cause is the refusal, by a folder on the file's own
   *     file system if there is one
   */
  public static @Nullable Path tryFile(Disk disk, Path file, List<Path> folders)
      throws IOException {
    IOException refusal = null;
    for (Path folder : folders) {
      Path link = folder.resolve(UUID.randomUUID() + SUFFIX);
      try {
        disk.link(link, file);
      } catch (IOException e) {
        if (disk.stat(file) == null) {
          return null;
        }
        refusal = refusal == null || onOneDisk(disk, file, folder) ? e : refusal;
        continue;
      }
      disk.delete(link);
      return folder;
    }
    String reason =
        refusal instanceof FileSystemException known && known.getReason() != null
            ? known.getReason()
            : String.valueOf(refusal);
    throw new SetupException(
        "Cannot hard-link %s into the slot %s: %s"
            .formatted(Text.quote(file), Text.quote(folders), reason),
        "Put slot.dir on the same mount as the WAL (two bind mounts of one disk count as two), and"
            + " run as the user that owns IoTDB's files: docs/separate-user.md has the way for another"
            + " user. Or set slot.mode=off, which turns every outage into a gap",
        refusal);
  }

  /** Judges by size, which is enough to choose the refusal that says most. */
  private static boolean onOneDisk(Disk disk, Path file, Path folder) {
    try {
      return disk.space(file).total() == disk.space(folder).total();
    } catch (IOException e) {
      return false;
    }
  }

  /** WAL files first. A new node has only its lock file. */
  private static List<Path> candidates(Disk disk, Path folder, boolean top) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String name : SlotMetadata.list(disk, folder)) {
      Path path = folder.resolve(name);
      FileStamp stamp = disk.stat(path);
      if (stamp != null && !stamp.folder() && (top || WalFileName.parse(name) != null)) {
        files.add(path);
      } else if (stamp != null && stamp.folder() && top && Region.parse(name) != null) {
        files.addAll(0, candidates(disk, path, false));
      }
    }
    return files;
  }
}
