package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Listing;
import io.iotdbwal.replay.Listing.EvictedFile;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.replay.WalStore;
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

/** One region's part of the slot. */
final class RegionSlot implements WalStore {
  private final Slot slot;
  private final Disk disk;
  private final Region region;

  private volatile @Nullable Linked linked;
  private volatile Path origin;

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

  /** Handles an event for one name. Files can live for milliseconds, so this tries not to list. */
  void changed(WalFileName name) throws IOException {
    Linked known = linked;
    if (known != null && name.version() == known.version() + 1) {
      Linker.link(disk, origin, name, known.generation().link(name));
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
  void markRemoved(RemovalEvidence witness, long lastSeen, long stamp) throws IOException {
    Generation newest = newest();
    if (newest == null) {
      newest = new Generation(disk, slot.roots().get(0), region, 0);
    }
    if (slot.node().list(disk, region) == null) {
      newest.markRemoved(witness, Math.max(lastSeen, newest.content().highest()), stamp);
    }
  }

  @Override
  public Listing list(long wanted) throws IOException {
    DataNode.Folder folder = sync();
    NavigableMap<Long, Generation> generations = generations();
    if (generations.isEmpty()) {
      Removal end =
          folder == null ? new Removal(RemovalEvidence.NONE, -1, 1, Checkpoint.UNKNOWN) : null;
      return new Listing(0, new TreeMap<>(), new TreeMap<>(), end);
    }
    long number = Objects.requireNonNullElse(generations.ceilingKey(wanted), generations.lastKey());
    Generation generation = Objects.requireNonNull(generations.get(number));
    Long next = generations.higherKey(number);
    Content content = generation.content();
    Removal end = generation.end(content, next == null ? Checkpoint.UNKNOWN : next);
    if (end != null || content.removed()) {
      // The last links are made before the end is marked, which one listing need not show. And if
      // the mark has just been released, the links listed with it must not pass for a new life.
      content = generation.content();
    }
    NavigableMap<Long, WalFile> files = new TreeMap<>();
    for (WalFileName name : content.links().values()) {
      WalFileName theirs =
          folder == null || end != null ? name : folder.files().getOrDefault(name.version(), name);
      files.put(
          name.version(),
          new WalFile(name, generation.link(name), origin.resolve(theirs.toString())));
    }
    NavigableMap<Long, EvictedFile> released = new TreeMap<>();
    for (WalFileName name : content.notes().values()) {
      if (!files.containsKey(name.version())) {
        released.put(name.version(), generation.released(name, origin.resolve(name.toString())));
      }
    }
    return new Listing(number, files, released, end);
  }

  @Override
  public void keepEvidence(long number, WalFile file) throws IOException {
    Generation generation = generations().get(number);
    if (generation != null) {
      Path evidence = generation.evidence(file.name());
      disk.createFolders(Objects.requireNonNull(evidence.getParent()));
      Linker.link(disk, generation.dir(), file.name().withStatus(true), evidence);
    }
  }

  /** See {@link Slot#release}. */
  boolean release(Checkpoint stored) throws IOException {
    NavigableMap<Long, Generation> generations = generations();
    Generation generation = generations.get(stored.generation());
    if (generation == null) {
      return true;
    }
    for (Generation older : generations.headMap(generation.number()).values()) {
      older.delete();
    }
    Content content = generation.content();
    if (stored.removed() != 0) {
      Removal end = generation.end(content, Checkpoint.UNKNOWN);
      // A slow keeper can mark the end again, with another stamp, once all was released.
      if (end != null && (end.stamp() == stored.removed() || content.highest() < 0)) {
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
          generation.forget(name);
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
