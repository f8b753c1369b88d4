package io.iotdbwal.slot;

import io.iotdbwal.format.FileSummary;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Listing.EvictedFile;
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

  /** What the folder held when it was listed. Names all have status 1. */
  record Content(
      NavigableMap<Long, WalFileName> links,
      NavigableMap<Long, WalFileName> notes,
      boolean removed) {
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

  Generation next() {
    return new Generation(disk, root, region, number + 1);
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
        WalFileName.byVersion(names), WalFileName.byVersion(noted), names.contains(REMOVED));
  }

  /** Unlinks a file that may be unread, and leaves a note that survives a crash. */
  void evict(WalFileName name) throws IOException {
    Long entries;
    try {
      entries = FileSummary.entries(disk, link(name));
    } catch (NoSuchFileException e) {
      return; // Someone else has reclaimed or evicted it.
    } catch (IOException e) {
      entries = null; // The gap will say that the count is unknown.
    }
    Map<String, Long> details =
        entries == null ? Map.of() : Map.of(SlotLayout.NOTE_ENTRIES, entries);
    try {
      SlotMetadata.write(disk, note(name), details);
    } catch (IOException e) {
      // A full disk takes a note only once the file is gone. Without one, the file is missing.
      unlink(name);
      SlotMetadata.write(disk, note(name), details);
    }
    unlink(name);
  }

  EvictedFile evicted(WalFileName name, Path origin) throws IOException {
    Properties note = SlotMetadata.read(disk, note(name));
    return new EvictedFile(
        name, origin, note == null ? null : SlotMetadata.number(note, SlotLayout.NOTE_ENTRIES));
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
    return new Removal(
        Boolean.parseBoolean(mark.getProperty("watched"))
            ? RemovalEvidence.WATCHED
            : RemovalEvidence.NONE,
        Objects.requireNonNullElse(SlotMetadata.number(mark, "last_version"), content.highest()),
        Objects.requireNonNullElse(SlotMetadata.number(mark, "stamp"), Removal.NO_STAMP),
        nextGeneration);
  }

  /** The removal mark goes last: files without it would look like a region that has come back. */
  void delete() throws IOException {
    for (String name : SlotMetadata.list(disk, dir())) {
      if (!name.equals(REMOVED)) {
        disk.delete(dir().resolve(name));
      }
    }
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
