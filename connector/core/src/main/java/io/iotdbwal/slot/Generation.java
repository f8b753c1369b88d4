package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FolderId;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.EvictionNote;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The slot's folder for one generation: links, notes on evicted files, and a removal mark. */
record Generation(Disk disk, Path root, Region region, long number) {
  private static final String REMOVED = "removed";
  private static final String FOLDER = "folder";

  /**
   * What the folder held when it was listed. Names all have status 1.
   *
   * @param others the names of everything but the links and the notes
   */
  record Content(
      NavigableMap<Long, WalFileName> links,
      NavigableMap<Long, WalFileName> notes,
      List<String> others) {
    boolean removed() {
      return others.contains(REMOVED);
    }

    /** A note is written before its link goes. */
    List<WalFileName> evicted() {
      return notes.values().stream().filter(name -> !links.containsKey(name.version())).toList();
    }

    long highest() {
      return Math.max(
          links.isEmpty() ? -1 : links.lastKey(), notes.isEmpty() ? -1 : notes.lastKey());
    }
  }

  static Path regionDir(Path root, Region region) {
    return root.resolve(SlotLayout.REGIONS).resolve(region.folder());
  }

  static Path evidenceDir(Path root) {
    return root.resolve(SlotLayout.EVIDENCE);
  }

  Path dir() {
    return regionDir(root, region).resolve(Long.toString(number));
  }

  /**
   * Which of IoTDB's folders the files are from. Null if that was never noted, or if the slot was
   * copied, and so probably IoTDB's folder too.
   */
  @Nullable FolderId origin(Content content) throws IOException {
    List<long[]> markers = SlotMetadata.markers(content.others(), FOLDER, 4);
    FolderId own = markers.size() == 1 ? disk.identify(dir()) : null;
    if (own == null) {
      return null;
    }
    long[] noted = markers.get(0);
    return own.differsFrom(new FolderId(noted[2], noted[3]))
        ? null
        : new FolderId(noted[0], noted[1]);
  }

  void noteOrigin(Content content, FolderId origin) throws IOException {
    FolderId own = disk.identify(dir());
    if (own != null) {
      for (long[] outdated : SlotMetadata.markers(content.others(), FOLDER, 4)) {
        disk.delete(dir().resolve(SlotMetadata.marker(FOLDER, outdated)));
      }
      String name =
          SlotMetadata.marker(
              FOLDER, origin.inode(), origin.createdNanos(), own.inode(), own.createdNanos());
      SlotMetadata.createMarker(disk, dir().resolve(name));
    }
  }

  /** Deletes what a killed keeper left, since a draft of a link would keep its file for ever. */
  void deleteDrafts() throws IOException {
    for (String name : content().others()) {
      if (name.endsWith(SlotMetadata.DRAFT_SUFFIX)) {
        disk.delete(dir().resolve(name));
      }
    }
  }

  /** A roll can change a file's status, so every link has status 1. */
  Path link(WalFileName name) {
    return dir().resolve(name.withStatus(true).toString());
  }

  Path evidence(WalFileName name) {
    return evidenceDir(root)
        .resolve(region.folder())
        .resolve(Long.toString(number))
        .resolve(name.withStatus(true).toString());
  }

  Content content() throws IOException {
    List<String> names = SlotMetadata.list(disk, dir());
    List<String> noted =
        names.stream()
            .filter(name -> name.endsWith(SlotLayout.NOTE_SUFFIX))
            .map(SlotLayout::withoutNoteSuffix)
            .toList();
    return new Content(
        WalFileName.byVersion(names),
        WalFileName.byVersion(noted),
        names.stream().filter(name -> !name.startsWith("_")).toList());
  }

  /**
   * Unlinks a file that may be unread, and leaves a note that survives a crash.
   *
   * @param hurried see {@link EvictionNotes#take}
   */
  void evict(WalFileName name, boolean hurried) throws IOException {
    EvictionNote details;
    try {
      details = EvictionNotes.take(disk, link(name), region.database(), hurried);
    } catch (NoSuchFileException e) {
      return; // Someone else has reclaimed or evicted it.
    } catch (IOException e) {
      details = EvictionNote.BLANK; // The gap will say that the count is unknown.
    }
    try {
      EvictionNotes.write(disk, note(name), details);
    } catch (IOException e) {
      // A full disk takes a note only once the file is gone. Without one, the file is missing.
      unlink(name);
      EvictionNotes.write(disk, note(name), details);
    }
    unlink(name);
  }

  EvictionNote readNote(WalFileName name) throws IOException {
    return EvictionNotes.read(disk, note(name));
  }

  void reclaim(WalFileName name) throws IOException {
    disk.delete(link(name));
    disk.delete(note(name));
  }

  void markRemoved(RemovalEvidence evidence, long lastVersion, long stamp) throws IOException {
    disk.createFolders(dir());
    // Not synced: the linking thread would miss short-lived files while it waited.
    SlotMetadata.writeOnce(
        disk,
        disk::create,
        dir().resolve(REMOVED),
        Map.of(
            "watched",
            evidence == RemovalEvidence.WATCHED,
            "recent",
            evidence == RemovalEvidence.RECENT,
            "last_version",
            lastVersion,
            "stamp",
            stamp));
  }

  void unmarkRemoved() throws IOException {
    disk.delete(dir().resolve(REMOVED));
  }

  /** Null while IoTDB can still add files. */
  @Nullable Removal removal(Content content, long nextGeneration) throws IOException {
    Properties mark = content.removed() ? SlotMetadata.read(disk, dir().resolve(REMOVED)) : null;
    if (mark == null) {
      return nextGeneration == Checkpoint.UNKNOWN
          ? null
          : new Removal(RemovalEvidence.NONE, content.highest(), Removal.NO_STAMP, nextGeneration);
    }
    RemovalEvidence evidence = RemovalEvidence.NONE;
    if (Boolean.parseBoolean(mark.getProperty("watched"))) {
      evidence = RemovalEvidence.WATCHED;
    } else if (Boolean.parseBoolean(mark.getProperty("recent"))) {
      evidence = RemovalEvidence.RECENT;
    }
    return new Removal(
        evidence,
        Objects.requireNonNullElse(SlotMetadata.number(mark, "last_version"), content.highest()),
        Objects.requireNonNullElse(SlotMetadata.number(mark, "stamp"), Removal.NO_STAMP),
        nextGeneration);
  }

  /** The removal mark goes last: files without it would look like a region that has come back. */
  void delete(RegionHistory history) throws IOException {
    for (String name : SlotMetadata.list(disk, dir())) {
      if (!name.equals(REMOVED)) {
        disk.delete(dir().resolve(name));
      }
    }
    history.retire(number);
    unmarkRemoved();
    SlotMetadata.deleteIfEmpty(disk, dir());
  }

  private void unlink(WalFileName name) throws IOException {
    disk.delete(evidence(name));
    disk.delete(link(name));
  }

  private Path note(WalFileName name) {
    return dir().resolve(name.withStatus(true) + SlotLayout.NOTE_SUFFIX);
  }
}
