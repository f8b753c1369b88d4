package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.slot.FolderComparison.Match;
import io.iotdbwal.slot.FolderComparison.Result;
import io.iotdbwal.slot.Generation.Content;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Brings a generation's links up to date with IoTDB's folder. */
final class Linker {
  private final Disk disk;
  private final DataNode.Folder folder;

  Linker(Disk disk, DataNode.Folder folder) {
    this.disk = disk;
    this.folder = folder;
  }

  /**
   * Links every file.
   *
   * @param content listed before IoTDB's folder was, so that it cannot be ahead of it
   * @return the generation that now has them: the next one if the folder was recreated. Null if
   *     that cannot be told yet
   */
  @Nullable Generation link(Generation generation, Content content) throws IOException {
    FolderComparison comparison = new FolderComparison(disk, folder, generation, content);
    if (comparison.result() == Result.UNDECIDED) {
      return null;
    }
    if (comparison.result() == Result.RECREATED) {
      Generation next = generation.next();
      disk.createFolders(next.dir());
      for (WalFileName name : folder.files().values()) {
        linkFile(disk, folder.path(), name, next.link(name));
      }
      return next;
    }
    if (content.removed() && comparison.sharesFile()) {
      generation.unmarkRemoved();
    }
    for (Map.Entry<WalFileName, Match> each : comparison.matches().entrySet()) {
      if (each.getValue() == Match.NEW) {
        linkFile(disk, folder.path(), each.getKey(), generation.link(each.getKey()));
      } else if (each.getValue().isReplaced()) {
        relink(generation, content, each.getKey());
      }
    }
    return generation;
  }

  /** Links one file, under whichever status it has by now. False if it is gone. */
  static boolean linkFile(Disk disk, Path folder, WalFileName name, Path link) throws IOException {
    for (WalFileName candidate : List.of(name, name.withStatus(false))) {
      Path source = folder.resolve(candidate.toString());
      try {
        disk.link(link, source);
        return true;
      } catch (FileAlreadyExistsException e) {
        return true;
      } catch (NoSuchFileException e) {
        if (disk.stat(source) != null) {
          throw e; // It is the slot's folder that is missing.
        }
      }
    }
    return false;
  }

  private void relink(Generation generation, Content content, WalFileName name) throws IOException {
    Path link = generation.link(name);
    Path draft = SlotMetadata.draftBeside(link);
    try {
      if (linkFile(disk, folder.path(), name, draft)) {
        disk.rename(draft, link);
        WalFileName old = content.links().getOrDefault(name.version(), name);
        if (old.startIndex() != name.startIndex()) {
          generation.reclaim(old);
        }
      }
    } finally {
      // Renaming one name of an inode onto another leaves both.
      disk.delete(draft);
    }
  }
}
