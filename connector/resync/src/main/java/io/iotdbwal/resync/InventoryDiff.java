package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.format.Deletion;
import io.iotdbwal.format.ResourceFile;
import io.iotdbwal.tsfile.DataFileName;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What has happened to a region's files between two inventories. */
final class InventoryDiff {
  /** A load moves the deletion file in right after the resource file. */
  private static final long LOAD_MILLIS = 2000;

  final Map<DataFileName, DataFile> added;
  final Map<DataFileName, DataFile> gone;

  /** The added files with a load mark of their own, but for those that recovery marked. */
  final Map<DataFileName, DataFile> loaded = new HashMap<>();

  private final Inventory earlier;
  private final Inventory now;

  /** The files that are gone, by what stays the same when compaction only renames one. */
  private final Map<List<?>, DataFile> goneByContent = new HashMap<>();

  private boolean recovered;

  InventoryDiff(Inventory earlier, Inventory now) {
    this.earlier = earlier;
    this.now = now;
    this.added = now.without(earlier);
    this.gone = earlier.without(now);
    gone.forEach((name, file) -> goneByContent.put(content(name, file), file));
    if (added.values().stream().anyMatch(file -> !file.marks().isEmpty())) {
      findMarked();
    }
  }

  boolean hasRestarted() {
    return !earlier.boot().equals(now.boot());
  }

  /** Whether crash recovery has sealed a file. */
  boolean hasRecovered() {
    return recovered;
  }

  /** Whether an added file came from a flush or a load, as far as its name shows. */
  boolean isNewData(DataFileName name) {
    return !name.isCompacted() && renamedFrom(name) == null;
  }

  /** Whether a file's deletions differ from those that it had, under this name or another. */
  boolean hasOtherDeletions(DataFileName name) {
    DataFile before = earlier.files().getOrDefault(name, renamedFrom(name));
    return !file(name)
        .deletions()
        .equals(before == null ? DataFile.Deletions.NONE : before.deletions());
  }

  /** The deletes that a file has gained, or null if IoTDB has rewritten its deletion file. */
  @Nullable List<Delete> gainedDeletes(DataFileName name, List<Deletion> all) {
    DataFile before = earlier.files().get(name);
    if (before != null) {
      return before.deletions().added(all);
    }
    DataFile source = renamedFrom(name);
    List<Delete> gained = source == null ? null : source.deletions().added(all);
    return gained == null ? DataFile.Deletions.NONE.added(all) : gained;
  }

  /**
   * Whether a file's deletes may have come with its load. Those are no deletes of other files'
   * rows, and cannot be told from later ones.
   */
  boolean mayHaveBroughtDeletes(DataFileName name, long writtenAt) {
    DataFile file = file(name);
    boolean justLoaded =
        !name.sequence()
            && !file.marks().isEmpty()
            && writtenAt <= Math.max(name.time(), file.sealedAt()) + LOAD_MILLIS;
    return !name.isCompacted() && (loaded.containsKey(name) || justLoaded);
  }

  /** Compaction only passes on marks that the partition had before. */
  private void findMarked() {
    Map<Long, Set<ResourceFile.LoadMark>> known = new HashMap<>();
    earlier
        .files()
        .forEach(
            (name, file) ->
                known
                    .computeIfAbsent(name.partition(), none -> new HashSet<>())
                    .addAll(file.marks()));
    added.forEach(
        (name, file) -> {
          if (known.getOrDefault(name.partition(), Set.of()).containsAll(file.marks())) {
            return;
          }
          if (hasRestarted() && now.boot().recovered(name, file)) {
            recovered = true;
          } else {
            loaded.put(name, file);
          }
        });
  }

  private @Nullable DataFile renamedFrom(DataFileName name) {
    return goneByContent.isEmpty() ? null : goneByContent.get(content(name, file(name)));
  }

  private DataFile file(DataFileName name) {
    return Objects.requireNonNull(now.files().get(name));
  }

  private static List<?> content(DataFileName name, DataFile file) {
    return Arrays.asList(
        name.partition(), file.span(), file.searchIndex(), file.marks(), file.tables());
  }
}
