package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.InitialPosition;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.slot.Generation.Content;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One region's part of the slot. {@link RegionLinks} fills it, and {@link SlotStore} reads it. */
final class RegionSlot {
  private final Slot slot;
  private final Disk disk;
  private final Region region;

  RegionSlot(Slot slot, Disk disk, Region region) {
    this.slot = slot;
    this.disk = disk;
    this.region = region;
  }

  RegionHistory history() {
    return new RegionHistory(
        disk, slot.roots().get(0).resolve(SlotLayout.HISTORY).resolve(region.folder()));
  }

  Generation generation(Path root, long number) {
    return new Generation(disk, root, region, number);
  }

  /** The removal of a generation whose mark this JVM's keeper cannot write. */
  @Nullable Removal unmarkedRemoval(long generation) {
    return slot.trouble().unmarkedRemoval(region, generation);
  }

  /** The folders in which a name changes when a link, a note or a generation comes or goes. */
  Stream<Path> folders(long generation) {
    return slot.roots().stream()
        .flatMap(
            root ->
                Stream.of(Generation.regionDir(root, region), generation(root, generation).dir()));
  }

  /** Deletes the generations before this one. */
  void deleteBefore(long generation) throws IOException {
    for (Generation older : generations().headMap(generation).values()) {
      older.delete(history());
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
    deleteBefore(generation.number());
    if (stored.position().epoch() > 0) {
      history().forgetEpochsBelow(stored.position().epoch());
    }
    Content content = generation.content();
    if (stored.isRemoved()) {
      Removal removal = generation.removal(content, Checkpoint.UNKNOWN);
      // A slow keeper can mark the removal again, with another stamp, after all was reclaimed.
      if (removal != null && (removal.stamp() == stored.removed() || content.highest() < 0)) {
        generation.delete(history());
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

  /**
   * Unlinks all that IoTDB has deleted, if another node owns the region. The files are listed
   * first, so a takeover meanwhile begins after those that are unlinked.
   */
  void reclaimUnlessOwned() throws IOException {
    Generation newest = newest();
    if (newest == null) {
      return;
    }
    Content content = newest.content();
    Removal removal = newest.removal(content, Checkpoint.UNKNOWN);
    Ownership ownership = slot.owners().read(region);
    if (ownership != null && ownership.isOwnedByOther(slot.node().id())) {
      Checkpoint end = new InitialPosition(content.highest(), 0, 0).checkpoint();
      long removed = removal == null ? Checkpoint.PRESENT : removal.stamp();
      reclaim(new Checkpoint(end.position(), newest.number(), end.file(), end.index(), removed));
    }
  }

  /** The versions that IoTDB has, of these files at least, even if its folder cannot be listed. */
  Set<Long> versionsInWal(Collection<WalFileName> files) throws IOException {
    Set<Long> versions = new HashSet<>();
    try {
      versions.addAll(versionsInWal());
      if (!files.stream().map(WalFileName::version).allMatch(versions::contains)) {
        versions.addAll(versionsInWal()); // One listing can miss a file that is being renamed.
      }
    } catch (IOException e) {
      for (WalFileName name : files) {
        if (isInWal(name)) {
          versions.add(name.version());
        }
      }
    }
    return versions;
  }

  /** A roll renames a file from status 1 to 0, so they are tried in that order. */
  private boolean isInWal(WalFileName name) throws IOException {
    for (Path folder : WalStore.folders(slot.node(), region)) {
      for (boolean status : List.of(true, false)) {
        if (disk.stat(folder.resolve(name.withStatus(status).toString())) != null) {
          return true;
        }
      }
    }
    return false;
  }

  private Set<Long> versionsInWal() throws IOException {
    DataNode.Folder folder = slot.node().list(disk, region);
    return folder == null ? Set.of() : folder.files().keySet();
  }

  NavigableMap<Long, Generation> generations() throws IOException {
    NavigableMap<Long, Generation> generations = new TreeMap<>();
    for (Path root : slot.roots()) {
      for (long number : SlotMetadata.numbered(disk, Generation.regionDir(root, region))) {
        generations.put(number, generation(root, number));
      }
    }
    return generations;
  }

  @Nullable Generation newest() throws IOException {
    Map.Entry<Long, Generation> newest = generations().lastEntry();
    return newest == null ? null : newest.getValue();
  }
}
