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

/** The slot's folder for one life of a region: links, notes on files let go, and an end mark. */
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

  /** A roll can change a file's status, so links leave it out of account. */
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

  /** Lets a file go, leaving a note that outlives a crash. */
  void evict(WalFileName name) throws IOException {
    Long entries;
    try {
      entries = FileSummary.entries(disk, link(name));
    } catch (NoSuchFileException e) {
      return; // Released or evicted by someone else.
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

  EvictedFile released(WalFileName name, Path origin) throws IOException {
    Properties note = SlotMetadata.read(disk, note(name));
    return new EvictedFile(
        name, origin, note == null ? null : SlotMetadata.number(note, SlotLayout.NOTE_ENTRIES));
  }

  void forget(WalFileName name) throws IOException {
    disk.delete(link(name));
    disk.delete(note(name));
  }

  void markRemoved(RemovalEvidence witness, long lastVersion, long stamp) throws IOException {
    disk.createFolders(dir());
    // The linking thread writes this, and files can come and go while it waits for a sync.
    SlotMetadata.writeOnce(
        disk,
        disk::create,
        dir().resolve(REMOVED),
        Map.of(
            "watched",
            witness == RemovalEvidence.WATCHED,
            "last_version",
            lastVersion,
            "stamp",
            stamp));
  }

  void unmarkRemoved() throws IOException {
    disk.delete(dir().resolve(REMOVED));
  }

  /** Null while this life goes on. */
  @Nullable Removal end(Content content, long nextGeneration) throws IOException {
    Properties mark = content.removed() ? SlotMetadata.read(disk, dir().resolve(REMOVED)) : null;
    if (mark == null) {
      return nextGeneration == Checkpoint.UNKNOWN
          ? null
          : new Removal(RemovalEvidence.NONE, content.highest(), 1, nextGeneration);
    }
    return new Removal(
        Boolean.parseBoolean(mark.getProperty("watched"))
            ? RemovalEvidence.WATCHED
            : RemovalEvidence.NONE,
        Objects.requireNonNullElse(SlotMetadata.number(mark, "last_version"), content.highest()),
        Objects.requireNonNullElse(SlotMetadata.number(mark, "stamp"), 1L),
        nextGeneration);
  }

  /** The end mark goes last: files without it would pass for a region that has come back. */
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
