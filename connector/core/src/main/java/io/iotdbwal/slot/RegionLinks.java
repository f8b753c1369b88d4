package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.FolderId;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import io.iotdbwal.slot.Generation.Content;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One keeper's work on one region: it links the folder's files, and marks the folder's removal. */
final class RegionLinks {
  private final Slot slot;
  private final Disk disk;
  private final Region region;
  private final RegionSlot kept;
  private final SeenGenerations seen;
  private final boolean wanted;

  /** The generation that holds the folder's files. Null until the folder was listed. */
  private @Nullable Generation generation;

  private @Nullable Newest newest;
  private long lastSeen = -1;
  private long failures;

  /** The newest file that was linked, so that its successor needs no listing. */
  private record Newest(Generation generation, Path folder, FolderId folderId, long version) {}

  RegionLinks(Slot slot, Disk disk, Region region, SeenGenerations seen) {
    this.slot = slot;
    this.disk = disk;
    this.region = region;
    this.seen = seen;
    this.kept = slot.region(region);
    this.wanted = slot.settings().databases().test(region.database());
  }

  /**
   * Links all files of IoTDB's folder, and returns whether the folder is there.
   *
   * @throws IOException after the other files were linked, if one cannot be
   */
  boolean sync() throws IOException {
    newest = null;
    Generation target = kept.newest();
    Content content = target == null ? null : target.content();
    DataNode.Folder folder = slot.node().list(disk, region);
    if (folder == null || folder.files().isEmpty()) {
      failures = 0;
      return folder != null;
    }
    long last = folder.files().lastKey();
    lastSeen = Math.max(lastSeen, last);
    if (target == null || content == null) {
      failures = wanted ? folder.files().size() : 0;
      target = kept.generation(slot.rootFor(folder), kept.history().nextGeneration());
      disk.createFolders(target.dir());
      content = target.content();
    }
    if (content.removed()) {
      // Unless the mark is wrong, this is a later folder, even if it cannot be linked.
      generation = null;
      seen.raise(region, target.number() + 1);
    }
    Linker linker = new Linker(disk, folder, wanted);
    long next = target.number() + 1;
    Generation linked =
        linker.link(target, content, () -> kept.generation(slot.rootFor(folder), next));
    failures = linker.failures();
    if (linked != null) {
      if (generation != null && generation.number() != linked.number()) {
        lastSeen = last;
      }
      generation = linked;
      FolderId folderId = linker.folderId();
      if (folderId != null && (!linked.equals(target) || last >= content.highest())) {
        newest = new Newest(linked, folder.path(), folderId, last);
      }
    }
    IOException failure = linker.failure();
    if (failure != null) {
      throw failure;
    }
    return true;
  }

  /** Handles an event for one name. Files can live for milliseconds, so this tries not to list. */
  void changed(WalFileName name) throws IOException {
    lastSeen = Math.max(lastSeen, name.version());
    Newest known = newest;
    if (known == null) {
      sync();
      return;
    }
    FolderId now = disk.identify(known.folder());
    if (now == null) {
      return;
    }
    Path link = known.generation().link(name);
    if (now.differsFrom(known.folderId())) {
      sync();
    } else if (wanted && name.version() == known.version() + 1) {
      newest = new Newest(known.generation(), known.folder(), now, name.version());
      Linker.linkFile(disk, known.folder(), name, link);
    } else if (wanted) {
      FileStamp theirs = disk.stat(known.folder().resolve(name.toString()));
      FileStamp ours = disk.stat(link);
      boolean lacking = ours == null && (theirs != null || name.version() >= known.version());
      if (lacking
          || (ours != null && theirs != null && !theirs.identity().equals(ours.identity()))) {
        sync();
      }
    }
  }

  /** How many files the last {@link #sync} left without a link. */
  long failures() {
    return failures;
  }

  /** Whether the folder of the last links is gone, as when an operator has deleted the slot. */
  boolean hasLostLinks() throws IOException {
    return newest != null && disk.stat(newest.generation().dir()) == null;
  }

  /**
   * Notes that IoTDB's folder is gone. Another keeper may have done so already. Afterwards, this
   * serves the next folder of the same name.
   */
  void markRemoved(RemovalEvidence evidence, long stamp) throws IOException {
    Generation latest = kept.newest();
    long unused = latest == null ? kept.history().nextGeneration() : latest.number();
    long number;
    if (generation != null) {
      number = generation.number();
    } else if (latest == null && seen.hasMissed(region, unused)) {
      number = unused - 1;
    } else {
      number = Math.max(seen.next(region), unused);
    }
    // A lower number was reclaimed or succeeded, so its removal is known.
    if (number >= unused) {
      Generation ended =
          kept.generation(latest == null ? slot.roots().get(0) : latest.root(), number);
      mark(ended, generation == null ? RemovalEvidence.NONE : evidence, stamp);
    }
    seen.raise(region, number + 1);
    generation = null;
    newest = null;
    lastSeen = -1;
    failures = 0;
  }

  /** Whether the slot still has a generation of the region. */
  boolean isInSlot() throws IOException {
    return kept.newest() != null;
  }

  void deleteDrafts() throws IOException {
    for (Map.Entry<Long, Generation> each : kept.generations().entrySet()) {
      each.getValue().deleteDrafts();
    }
  }

  private void mark(Generation ended, RemovalEvidence evidence, long stamp) throws IOException {
    long last = Math.max(lastSeen, ended.content().highest());
    try {
      ended.markRemoved(evidence, last, stamp);
    } catch (IOException e) {
      Removal removal = new Removal(evidence, last, Removal.UNMARKED, Checkpoint.UNKNOWN);
      slot.trouble().markFailed(region, ended.number(), removal);
      throw e;
    }
  }
}
