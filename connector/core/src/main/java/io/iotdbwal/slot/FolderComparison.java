package io.iotdbwal.slot;

import io.iotdbwal.format.FileSummary;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.slot.Generation.Content;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;

/** Compares IoTDB's folder with the slot's newest generation. It only reads. */
final class FolderComparison {
  /** Whether the folder is still the one that the generation holds. */
  enum Result {
    SAME_GENERATION,
    RECREATED,
    /** A file has another inode, and is too short so far to show whether it is a copy. */
    UNDECIDED
  }

  /** How a file in IoTDB's folder relates to what the slot has under its version id. */
  enum Match {
    NEW,
    SAME,
    /** Another inode with the same first change, as a repair that copies leaves. */
    COPY,
    /** Another inode, where the slot's file has no change that could be lost. */
    SUPERSEDES,
    /** Another inode, too short so far to tell. */
    UNDECIDED,
    OTHER,
    GONE;

    /** Whether the slot's link names an inode that IoTDB has replaced. */
    boolean isReplaced() {
      return this != NEW && this != SAME && this != GONE;
    }
  }

  private final Disk disk;
  private final DataNode.Folder folder;
  private final Generation generation;
  private final Content content;
  private final Map<WalFileName, Match> matches = new LinkedHashMap<>();
  private final Result result;

  /**
   * Compares every file of a folder that has at least one.
   *
   * @param content listed before IoTDB's folder was, so that it cannot be ahead of it
   */
  FolderComparison(Disk disk, DataNode.Folder folder, Generation generation, Content content)
      throws IOException {
    this.disk = disk;
    this.folder = folder;
    this.generation = generation;
    this.content = content;
    for (WalFileName name : folder.files().values()) {
      matches.put(name, match(name));
    }
    result = compare();
  }

  Result result() {
    return result;
  }

  /** The folder's files, oldest first. */
  Map<WalFileName, Match> matches() {
    return matches;
  }

  /** Whether the folder and the generation have a file in common, which disproves a removal. */
  boolean sharesFile() {
    return matches.containsValue(Match.SAME) || matches.containsValue(Match.COPY);
  }

  private Result compare() throws IOException {
    if (sharesFile()) {
      return Result.SAME_GENERATION;
    }
    if (matches.containsValue(Match.OTHER)) {
      return Result.RECREATED;
    }
    if (matches.containsValue(Match.UNDECIDED)) {
      // Crash repair copies a file within its folder, so after a removal it is a new one.
      return content.removed() ? Result.RECREATED : Result.UNDECIDED;
    }
    if (!content.removed() && folder.files().lastKey() >= content.highest()) {
      return Result.SAME_GENERATION;
    }
    // One listing can miss the newest file while a roll renames it.
    NavigableMap<Long, WalFileName> again =
        WalFileName.byVersion(SlotMetadata.list(disk, folder.path()));
    boolean confirmed =
        !again.isEmpty()
            && again.firstKey().equals(folder.files().firstKey())
            && (content.removed() || again.lastKey() < content.highest());
    return confirmed ? Result.RECREATED : Result.SAME_GENERATION;
  }

  private Match match(WalFileName name) throws IOException {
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
}
