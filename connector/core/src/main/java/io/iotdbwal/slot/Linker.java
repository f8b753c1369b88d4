package io.iotdbwal.slot;

import io.iotdbwal.format.FileSummary;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.slot.Generation.Content;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** Brings a generation's links up to date with IoTDB's folder. */
final class Linker {
  private final Disk disk;
  private final DataNode.Folder folder;

  /** How a file in IoTDB's folder relates to what the slot has under its version id. */
  private enum Match {
    NEW,
    SAME,
    /** Another inode with the same first change, as a repair that copies leaves. */
    COPY,
    /** Another inode, where the slot's file has no change that could be lost. */
    SUPERSEDES,
    /** Another inode, too short as yet to tell. */
    UNDECIDED,
    OTHER,
    GONE
  }

  Linker(Disk disk, DataNode.Folder folder) {
    this.disk = disk;
    this.folder = folder;
  }

  /**
   * Links every file.
   *
   * @param content listed before IoTDB's folder was, so that it cannot be ahead of it
   * @return the generation that now has them: the next one if the folder has started again. Null if
   *     that cannot be told yet
   */
  @Nullable Generation link(Generation generation, Content content) throws IOException {
    Map<WalFileName, Match> matches = new LinkedHashMap<>();
    for (WalFileName name : folder.files().values()) {
      matches.put(name, match(generation, content, name));
    }
    boolean sameLife = matches.containsValue(Match.SAME) || matches.containsValue(Match.COPY);
    if (!sameLife && startedAgain(content, matches)) {
      Generation next = generation.next();
      disk.createFolders(next.dir());
      for (WalFileName name : matches.keySet()) {
        link(disk, folder.path(), name, next.link(name));
      }
      return next;
    }
    if (!sameLife && matches.containsValue(Match.UNDECIDED)) {
      return null;
    }
    if (content.removed() && sameLife) {
      generation.unmarkRemoved();
    }
    for (Map.Entry<WalFileName, Match> each : matches.entrySet()) {
      switch (each.getValue()) {
        case NEW -> link(disk, folder.path(), each.getKey(), generation.link(each.getKey()));
        case COPY, SUPERSEDES, UNDECIDED, OTHER -> relink(generation, content, each.getKey());
        case SAME, GONE -> {}
      }
    }
    return generation;
  }

  /** Links one file, under whichever status it has by now. False if it is gone. */
  static boolean link(Disk disk, Path folder, WalFileName name, Path link) throws IOException {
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

  private boolean startedAgain(Content content, Map<WalFileName, Match> matches)
      throws IOException {
    if (matches.containsValue(Match.OTHER)) {
      return true;
    }
    if (matches.containsValue(Match.UNDECIDED)
        || !(content.removed() || folder.files().lastKey() < content.highest())) {
      return false;
    }
    // One listing can miss the newest file while a roll renames it.
    NavigableMap<Long, WalFileName> again =
        WalFileName.byVersion(SlotMetadata.list(disk, folder.path()));
    return !again.isEmpty()
        && again.firstKey().equals(folder.files().firstKey())
        && (content.removed() || again.lastKey() < content.highest());
  }

  private Match match(Generation generation, Content content, WalFileName name) throws IOException {
    WalFileName kept = content.links().get(name.version());
    if (kept == null) {
      return Match.NEW;
    }
    Path source = folder.path().resolve(name.toString());
    FileStamp theirs = disk.stat(source);
    FileStamp ours = disk.stat(generation.link(kept));
    if (theirs == null || ours == null) {
      return theirs == null ? Match.GONE : Match.NEW;
    }
    if (kept.startIndex() != name.startIndex()) {
      return Match.OTHER;
    }
    if (theirs.identity().equals(ours.identity())) {
      return Match.SAME;
    }
    try {
      FileSummary before =
          FileSummary.of(disk, generation.link(kept), generation.region().database());
      FileSummary after = FileSummary.of(disk, source, generation.region().database());
      if (before.fingerprint() == 0) {
        return Match.SUPERSEDES;
      }
      if (before.fingerprint() == after.fingerprint()) {
        return Match.COPY;
      }
      boolean growing = after.entries() == null && name.version() == folder.files().lastKey();
      return after.fingerprint() == 0 && growing ? Match.UNDECIDED : Match.OTHER;
    } catch (NoSuchFileException e) {
      return Match.GONE;
    }
  }

  private void relink(Generation generation, Content content, WalFileName name) throws IOException {
    Path link = generation.link(name);
    Path draft = SlotMetadata.draftBeside(link);
    try {
      if (link(disk, folder.path(), name, draft)) {
        disk.rename(draft, link);
        WalFileName old = content.links().getOrDefault(name.version(), name);
        if (old.startIndex() != name.startIndex()) {
          generation.forget(old);
        }
      }
    } finally {
      // Renaming one name of an inode onto another leaves both.
      disk.delete(draft);
    }
  }
}
