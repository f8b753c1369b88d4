package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.slot.Generation.Content;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Changes one region's part of the slot. {@link SlotStore} reads it. */
final class RegionSlot {
  private final Slot slot;
  private final Disk disk;
  private final Region region;

  private @Nullable Linked linked;
  private Path origin;

  /** The newest file that this has linked, so that its successor needs no listing. */
  private record Linked(Generation generation, long version) {}

  RegionSlot(Slot slot, Disk disk, Region region) {
    this.slot = slot;
    this.disk = disk;
    this.region = region;
    this.origin = slot.node().walDirs().get(0).resolve(region.folder());
  }

  /** Links all files of IoTDB's folder, and returns it. Null if it is gone. */
  DataNode.@Nullable Folder sync() throws IOException {
    Generation newest = newest();
    Content content = newest == null ? null : newest.content();
    DataNode.Folder folder = slot.node().list(disk, region);
    if (folder == null || folder.files().isEmpty()) {
      linked = null;
      return folder;
    }
    origin = folder.path();
    if (newest == null || content == null) {
      newest = new Generation(disk, slot.rootFor(folder), region, 0);
      disk.createFolders(newest.dir());
      content = new Content(new TreeMap<>(), new TreeMap<>(), false);
    }
    Generation generation = new Linker(disk, folder).link(newest, content);
    if (generation == null) {
      linked = null;
      return folder;
    }
    long last = folder.files().lastKey();
    boolean settled = !content.removed() && last >= content.highest();
    linked = settled || !generation.equals(newest) ? new Linked(generation, last) : null;
    return folder;
  }

  /** Whether the folder of the last links is gone, as when an operator has deleted the slot. */
  boolean hasLostLinks() throws IOException {
    return linked != null && disk.stat(linked.generation().dir()) == null;
  }

  /** Handles an event for one name. Files can live for milliseconds, so this tries not to list. */
  void changed(WalFileName name) throws IOException {
    Linked known = linked;
    if (known != null && name.version() == known.version() + 1) {
      Linker.linkFile(disk, origin, name, known.generation().link(name));
      linked = new Linked(known.generation(), name.version());
      return;
    }
    FileStamp theirs = disk.stat(origin.resolve(name.toString()));
    FileStamp ours = known == null ? null : disk.stat(known.generation().link(name));
    if (ours == null || (theirs != null && !theirs.identity().equals(ours.identity()))) {
      sync();
    }
  }

  /**
   * Notes that IoTDB's folder is gone.
   *
   * @param lastSeen the highest version id that an event has named
   */
  void markRemoved(RemovalEvidence evidence, long lastSeen, long stamp) throws IOException {
    Generation newest = newest();
    if (newest == null) {
      newest = new Generation(disk, slot.roots().get(0), region, 0);
    }
    if (slot.node().list(disk, region) == null) {
      newest.markRemoved(evidence, Math.max(lastSeen, newest.content().highest()), stamp);
    }
  }

  void keepEvidence(long number, WalFile file) throws IOException {
    Generation generation = generations().get(number);
    if (generation != null) {
      Path evidence = generation.evidence(file.name());
      disk.createFolders(Objects.requireNonNull(evidence.getParent()));
      Path folder = Objects.requireNonNull(file.path().getParent());
      Linker.linkFile(disk, folder, file.name().withStatus(true), evidence);
    }
  }

  /** See {@link Slot#reclaim}. */
  boolean reclaim(Checkpoint stored) throws IOException {
    NavigableMap<Long, Generation> generations = generations();
    Generation generation = generations.get(stored.generation());
    if (generation == null) {
      return true;
    }
    for (Generation older : generations.headMap(generation.number()).values()) {
      older.delete();
    }
    Content content = generation.content();
    if (stored.isRemoved()) {
      Removal removal = generation.removal(content, Checkpoint.UNKNOWN);
      // A slow keeper can mark the removal again, with another stamp, after all was reclaimed.
      if (removal != null && (removal.stamp() == stored.removed() || content.highest() < 0)) {
        generation.delete();
        SlotMetadata.deleteIfEmpty(disk, Generation.regionDir(generation.root(), region));
      }
      return true;
    }
    Set<Long> inWal = generation.number() == generations.lastKey() ? versionsInWal() : Set.of();
    boolean all = true;
    for (NavigableMap<Long, WalFileName> names : List.of(content.links(), content.notes())) {
      for (WalFileName name : names.headMap(stored.position().file()).values()) {
        // While IoTDB has the file, its link costs nothing and would only be made again.
        if (inWal.contains(name.version())) {
          all = false;
        } else {
          generation.reclaim(name);
        }
      }
    }
    return all;
  }

  Set<Long> versionsInWal() throws IOException {
    DataNode.Folder folder = slot.node().list(disk, region);
    return folder == null ? Set.of() : folder.files().keySet();
  }

  NavigableMap<Long, Generation> generations() throws IOException {
    NavigableMap<Long, Generation> generations = new TreeMap<>();
    for (Path root : slot.roots()) {
      for (long number : SlotMetadata.numbered(disk, Generation.regionDir(root, region))) {
        generations.put(number, new Generation(disk, root, region, number));
      }
    }
    return generations;
  }

  private @Nullable Generation newest() throws IOException {
    Map.Entry<Long, Generation> newest = generations().lastEntry();
    return newest == null ? null : newest.getValue();
  }
}
