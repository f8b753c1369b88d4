package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.EpochStore;
import io.iotdbwal.replay.EvictionNote;
import io.iotdbwal.replay.Listing;
import io.iotdbwal.replay.Listing.EvictedFile;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.Unnoticed;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.slot.FolderComparison.Match;
import io.iotdbwal.slot.FolderComparison.Result;
import io.iotdbwal.slot.Generation.Content;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A region's files as a reader sees them: the slot's links, and in IoTDB's folder those that the
 * keeper has not linked yet. So a reader never has to wait for a link, or to make one.
 */
final class SlotStore implements WalStore {
  private final Disk disk;
  private final DataNode node;
  private final Region region;
  private final RegionSlot links;

  /** Where IoTDB's folder was last seen, for the paths in gap events. */
  private volatile Path origin;

  SlotStore(Disk disk, DataNode node, Region region, RegionSlot links) {
    this.disk = disk;
    this.node = node;
    this.region = region;
    this.links = links;
    this.origin = node.walDirs().get(0).resolve(region.folder());
  }

  @Override
  public Listing list(long wanted) throws IOException {
    NavigableMap<Long, Generation> generations = links.generations();
    if (generations.isEmpty()) {
      DataNode.Folder folder = listFolder();
      // A file that has just left the folder may have been linked just before.
      return links.generations().isEmpty()
          ? Listing.of(disk, folder, links.history().nextGeneration(), /* fromSlot= */ true)
          : list(wanted);
    }
    long number = choose(generations, wanted);
    Generation generation = Objects.requireNonNull(generations.get(number));
    long next = Objects.requireNonNullElse(generations.higherKey(number), Checkpoint.UNKNOWN);

    Content before = generation.content();
    Removal removal = generation.removal(before, next);
    DataNode.Folder folder = listFolder();
    if (removal == null && folder == null) {
      removal = links.unmarkedRemoval(number);
    }
    FolderComparison comparison =
        next != Checkpoint.UNKNOWN || folder == null || folder.files().isEmpty()
            ? null
            : new FolderComparison(disk, folder, generation, before);
    // The first listing can lack links that were made just before IoTDB deleted their files. It can
    // also have links that were reclaimed with their removal mark, and would look like new files.
    Content content = generation.content();

    NavigableMap<Long, WalFile> files = new TreeMap<>();
    content
        .links()
        .forEach(
            (version, name) ->
                files.put(version, new WalFile(name, generation.link(name), origin(name))));
    if (folder != null
        && comparison != null
        && comparison.result() == Result.SAME_GENERATION
        && (removal == null || comparison.sharesFile())) {
      removal = null; // A shared file proves that a removal mark is wrong.
      comparison
          .matches()
          .forEach((name, match) -> merge(files, WalFile.inPlace(folder, name), match));
    }
    NavigableMap<Long, EvictedFile> evicted = new TreeMap<>();
    for (WalFileName name : content.notes().values()) {
      if (!files.containsKey(name.version())) {
        evicted.put(name.version(), new EvictedFile(name, origin(name)));
      }
    }
    return new Listing(
        number,
        generation.origin(content),
        files,
        evicted,
        removal,
        /* fromSlot= */ true,
        unnoticed(comparison, removal));
  }

  @Override
  public long generationOf(long wanted) throws IOException {
    NavigableMap<Long, Generation> generations = links.generations();
    return generations.isEmpty() ? links.history().nextGeneration() : choose(generations, wanted);
  }

  @Override
  public List<Path> folders(long generation) {
    return Stream.concat(WalStore.folders(node, region).stream(), links.folders(generation))
        .toList();
  }

  @Override
  public EvictionNote note(long number, WalFileName name) throws IOException {
    Generation generation = links.generations().get(number);
    return generation == null ? EvictionNote.BLANK : generation.readNote(name);
  }

  @Override
  public EpochStore epochs() {
    return links.history();
  }

  @Override
  public void keepEvidence(long generation, WalFile file) throws IOException {
    links.keepEvidence(generation, file);
  }

  private static long choose(NavigableMap<Long, Generation> generations, long wanted) {
    return Objects.requireNonNullElse(generations.ceilingKey(wanted), generations.lastKey());
  }

  /** {@code comparison} is null for an older generation, and if IoTDB has no file. */
  private static Unnoticed unnoticed(
      @Nullable FolderComparison comparison, @Nullable Removal removal) {
    if (comparison == null) {
      return removal == null ? Unnoticed.REMOVAL : Unnoticed.NOTHING;
    }
    return switch (comparison.result()) {
      case SAME_GENERATION -> Unnoticed.NOTHING;
      case UNDECIDED -> Unnoticed.REMOVAL;
      case RECREATED -> Unnoticed.RECREATION;
    };
  }

  /** Prefers the link, whose name cannot change or vanish, unless IoTDB has replaced its file. */
  private static void merge(Map<Long, WalFile> files, WalFile inPlace, Match match) {
    files.merge(
        inPlace.name().version(),
        inPlace,
        (linked, theirs) ->
            match.isReplaced()
                ? theirs
                : new WalFile(linked.name(), linked.path(), theirs.origin()));
  }

  private DataNode.@Nullable Folder listFolder() throws IOException {
    DataNode.Folder folder = node.list(disk, region);
    if (folder != null) {
      origin = folder.path();
    }
    return folder;
  }

  private Path origin(WalFileName name) {
    return origin.resolve(name.toString());
  }
}
