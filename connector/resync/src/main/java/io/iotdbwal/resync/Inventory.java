package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.ResourceFile;
import io.iotdbwal.tsfile.DataFileName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A region's sealed files at one time.
 *
 * @param startedAt when IoTDB was last started, in milliseconds since 1970, or 0 if unknown
 */
record Inventory(long startedAt, Map<DataFileName, DataFile> files) {
  /** Of a region that is read from its creation. */
  static final Inventory EMPTY = new Inventory(0, Map.of());

  /** The time span of each partition's rows. */
  NavigableMap<Long, TimeRange> partitions() {
    NavigableMap<Long, TimeRange> spans = new TreeMap<>();
    files.forEach(
        (name, file) -> {
          if (file.span() != null) {
            spans.merge(name.partition(), file.span(), TimeRange::span);
          }
        });
    return spans;
  }

  long highestSearchIndex() {
    return files.values().stream().mapToLong(DataFile::searchIndex).max().orElse(-1);
  }

  Set<String> tables() {
    return files.values().stream()
        .flatMap(file -> file.tables().stream())
        .collect(Collectors.toSet());
  }

  /** The files that an earlier inventory lacks. */
  Map<DataFileName, DataFile> newSince(Inventory earlier) {
    Map<DataFileName, DataFile> added = new HashMap<>(files);
    added.keySet().removeIf(earlier.files::containsKey);
    return added;
  }

  /**
   * The new files that have a load mark of their own. Compaction only passes on marks that the
   * partition had before.
   */
  Map<DataFileName, DataFile> markedSince(Inventory earlier) {
    Map<DataFileName, DataFile> added = newSince(earlier);
    added.values().removeIf(file -> file.marks().isEmpty());
    if (!added.isEmpty()) {
      Map<Long, Set<ResourceFile.LoadMark>> known = new HashMap<>();
      earlier.files.forEach(
          (name, file) ->
              known
                  .computeIfAbsent(name.partition(), none -> new HashSet<>())
                  .addAll(file.marks()));
      added
          .entrySet()
          .removeIf(
              each ->
                  known
                      .getOrDefault(each.getKey().partition(), Set.of())
                      .containsAll(each.getValue().marks()));
    }
    return added;
  }

  /** How far a file's deletions were read. None were, if the file is not listed. */
  DataFile.Deletions deletionsOf(DataFileName name) {
    DataFile file = files.get(name);
    return file == null ? DataFile.Deletions.NONE : file.deletions();
  }

  boolean hasDeletionsSince(Inventory earlier) {
    return files.entrySet().stream()
        .anyMatch(each -> !each.getValue().deletions().equals(earlier.deletionsOf(each.getKey())));
  }

  /** Whether crash recovery finished a marked file, which IoTDB marks like a loaded one. */
  boolean isRecovered(DataFileName name, DataFile file) {
    return !name.isCompacted() && name.time() < startedAt && file.sealedAt() >= startedAt;
  }
}
