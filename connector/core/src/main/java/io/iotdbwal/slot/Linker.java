package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FolderId;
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
import org.jspecify.annotations.Nullable;

/** Brings a generation's links up to date with IoTDB's folder, once. */
final class Linker {
  private final Disk disk;
  private final DataNode.Folder folder;
  private final boolean wanted;

  private long failures;
  private @Nullable IOException failure;
  private @Nullable FolderId folderId;

  /** A recreated folder can be on another mount, and so need another of the slot's folders. */
  interface Successor {
    Generation get() throws IOException;
  }

  /** Unless the files are {@code wanted}, it follows the generations but makes no link. */
  Linker(Disk disk, DataNode.Folder folder, boolean wanted) {
    this.disk = disk;
    this.folder = folder;
    this.wanted = wanted;
  }

  /**
   * Links every file that can be linked. See {@link #failure} for the others.
   *
   * @param content listed before IoTDB's folder was, so that it cannot be ahead of it
   * @param successor gives the generation for a recreated folder
   * @return the generation that now has them: the next one if the folder was recreated. Null if
   *     that cannot be told yet
   */
  @Nullable Generation link(Generation generation, Content content, Successor successor)
      throws IOException {
    FolderComparison comparison = new FolderComparison(disk, folder, generation, content);
    folderId = comparison.folderId();
    if (comparison.result() == Result.RECREATED) {
      Generation next = successor.get();
      disk.createFolders(next.dir());
      folder.files().values().forEach(name -> link(next, content, name, Match.NEW));
      noteOrigin(next, next.content());
      return next;
    }
    if (comparison.result() == Result.UNDECIDED
        || (content.removed() && !comparison.sharesFile())) {
      return null;
    }
    if (content.removed()) {
      generation.unmarkRemoved();
    }
    comparison.matches().forEach((name, match) -> link(generation, content, name, match));
    if (!comparison.isNotedFolder()) {
      noteOrigin(generation, content);
    }
    return generation;
  }

  /** How many files could not be linked. */
  long failures() {
    return failures;
  }

  /** Why the last of them could not. */
  @Nullable IOException failure() {
    return failure;
  }

  /** The identity of the folder that was linked. */
  @Nullable FolderId folderId() {
    return folderId;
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

  private void link(Generation generation, Content content, WalFileName name, Match match) {
    try {
      if (wanted && match == Match.NEW) {
        linkFile(disk, folder.path(), name, generation.link(name));
      } else if (wanted && match.isReplaced()) {
        relink(generation, content, name);
      }
    } catch (IOException e) {
      failures++;
      failure = e;
    }
  }

  private void noteOrigin(Generation generation, Content content) {
    try {
      if (folderId != null) {
        generation.noteOrigin(content, folderId);
      }
    } catch (IOException e) {
      failure = e;
    }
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
