package io.iotdbwal.resync;

import io.iotdbwal.format.CompactionLog;
import io.iotdbwal.format.Deletion;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The names in some of a region's partitions.
 *
 * @param sealed the folder of each. There can be many, and they share these paths
 * @param unsealed the path of each TsFile that has no resource file
 * @param withDeletions the TsFiles that have a deletion file
 */
record DataListing(
    Map<DataFileName, Path> sealed,
    Map<DataFileName, Path> unsealed,
    Set<DataFileName> withDeletions,
    Set<Path> compactionLogs) {

  static DataListing empty() {
    return new DataListing(new HashMap<>(), new HashMap<>(), new HashSet<>(), new HashSet<>());
  }

  Path pathOf(DataFileName sealedFile) {
    return Objects.requireNonNull(sealed.get(sealedFile)).resolve(sealedFile.fileName());
  }

  List<Deletion> deletionsOf(DataFileName sealedFile, Disk disk) throws IOException {
    return withDeletions.contains(sealedFile)
        ? DeletionFiles.read(disk, pathOf(sealedFile))
        : List.of();
  }

  void add(DataListing other) {
    sealed.putAll(other.sealed);
    unsealed.putAll(other.unsealed);
    withDeletions.addAll(other.withDeletions);
    compactionLogs.addAll(other.compactionLogs);
  }

  /**
   * Checks that what was read between this listing and a later one shows a single state.
   *
   * @throws NotReadyException if it may not
   */
  void requireUnchanged(DataListing later, Disk disk) throws IOException {
    if (!sealed.equals(later.sealed)
        || !unsealed.equals(later.unsealed)
        || !withDeletions.equals(later.withDeletions)
        || !later.compactionLogs.containsAll(compactionLogs)) {
      throw changed();
    }
    // A compaction renames its targets before it gives them their deletion files.
    for (Path log : later.compactionLogs) {
      for (String target : Opened.read(disk, log, CompactionLog::targets)) {
        DataFileName name = DataFileName.parse(target);
        if (sealed.containsKey(name) || unsealed.containsKey(name)) {
          throw new NotReadyException(
              "the compaction of " + Text.quote(log) + " is replacing files", /* brief= */ true);
        }
      }
    }
  }

  static NotReadyException changed() {
    return new NotReadyException("the data files keep changing", /* brief= */ true);
  }
}
