package io.iotdbwal.slot;

import io.iotdbwal.format.FileOverlap;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.FolderId;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.slot.Generation.Content;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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
    /** Taken for the same by its name, since later files are. */
    SAME_NAME,
    /** Another inode with the same changes, or only the first ones, as a repair by copy leaves. */
    COPY,
    /** Another inode under the same name, which this user may not read. */
    UNREADABLE,
    /** Another inode, where the slot's file has no change that could be lost. */
    SUPERSEDES,
    /** Another inode, too short so far to tell. */
    UNDECIDED,
    OTHER,
    GONE;

    /** Whether the slot's link names an inode that IoTDB has replaced. */
    boolean isReplaced() {
      return this == COPY || this == SUPERSEDES || this == UNDECIDED || this == OTHER;
    }
  }

  /** Crash repair replaces only the newest file, so older ones need not cost two calls each. */
  private static final int COMPARED_FILES = 8;

  private final Disk disk;
  private final DataNode.Folder folder;
  private final Generation generation;
  private final Content content;
  private final @Nullable FolderId noted;
  private final @Nullable FolderId found;
  private final Map<WalFileName, Match> matches =
      new TreeMap<>(Comparator.comparingLong(WalFileName::version));
  private final Result result;

  /**
   * Compares a folder that has at least one file.
   *
   * @param content listed before IoTDB's folder was, so that it cannot be ahead of it
   */
  FolderComparison(Disk disk, DataNode.Folder folder, Generation generation, Content content)
      throws IOException {
    this.disk = disk;
    this.folder = folder;
    this.generation = generation;
    this.content = content;
    noted = generation.origin(content);
    found = disk.identify(folder.path());
    int same = 0;
    for (WalFileName name : folder.files().descendingMap().values()) {
      Match match = match(name, same >= COMPARED_FILES);
      same += match == Match.SAME ? 1 : 0;
      matches.put(name, match);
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

  /** The identity of IoTDB's folder, or null if it has just been removed. */
  @Nullable FolderId folderId() {
    return found;
  }

  /** Whether the generation's note of its folder says all that is known of this one. */
  boolean isNotedFolder() {
    return noted != null
        && found != null
        && (found.equals(noted) || (found.createdNanos() == FolderId.UNKNOWN && !isOtherFolder()));
  }

  /** Whether the folder and the generation have a file in common, which disproves a removal. */
  boolean sharesFile() {
    return matches.containsValue(Match.SAME);
  }

  private Result compare() throws IOException {
    if (sharesFile()) {
      return Result.SAME_GENERATION;
    }
    if (matches.containsValue(Match.OTHER)
        || (isOtherFolder() && !matches.containsValue(Match.COPY))) {
      return Result.RECREATED;
    }
    if (matches.containsValue(Match.UNDECIDED)) {
      return Result.UNDECIDED;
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

  private Match match(WalFileName name, boolean byName) throws IOException {
    WalFileName kept = content.links().get(name.version());
    if (kept == null) {
      return Match.NEW;
    }
    if (byName && kept.startIndex() == name.startIndex()) {
      return Match.SAME_NAME;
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
      return replacement(
          name,
          FileOverlap.of(disk, generation.link(kept), source, generation.region().database()));
    } catch (NoSuchFileException e) {
      return Match.GONE;
    } catch (AccessDeniedException e) {
      return Match.UNREADABLE; // IoTDB 2.0.12 gives a repaired file mode 0600.
    }
  }

  /** Crash repair copies a file within its folder, so in another one the file is a new one. */
  private Match replacement(WalFileName name, FileOverlap overlap) {
    boolean repairPossible = !content.removed() && !isOtherFolder();
    return switch (overlap) {
      case NOTHING_TO_COMPARE -> Match.SUPERSEDES;
      // An operator may have copied the whole folder.
      case WHOLE -> content.removed() ? Match.OTHER : Match.COPY;
      case CUT -> repairPossible ? Match.COPY : Match.OTHER;
      case PREFIX -> {
        if (!repairPossible) {
          yield Match.OTHER;
        }
        yield name.version() == folder.files().lastKey() ? Match.UNDECIDED : Match.COPY;
      }
      case DIFFERENT -> Match.OTHER;
    };
  }

  private boolean isOtherFolder() {
    return noted != null && found != null && found.differsFrom(noted);
  }
}
