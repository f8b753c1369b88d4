package io.iotdbwal.resync;

import io.iotdbwal.format.CompactionLog;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Lists one region's TsFiles, over all data folders and both kinds. */
final class DataFolders {
  static final String RESOURCE_SUFFIX = ".resource";

  private static final List<Boolean> KINDS = List.of(true, false);
  private static final Pattern PARTITION = Pattern.compile("-?\\d{1,18}");

  private final Disk disk;
  private final List<Path> dirs;
  private final Region region;

  DataFolders(Disk disk, List<Path> dirs, Region region) {
    this.disk = disk;
    this.dirs = dirs;
    this.region = region;
  }

  /**
   * The numbers of the partitions that have a folder.
   *
   * @throws IOException also for a data folder that is missing, which must not pass for an empty
   *     one
   */
  NavigableSet<Long> partitions() throws IOException {
    NavigableSet<Long> partitions = new TreeSet<>();
    for (Path dir : dirs) {
      if (disk.stat(dir.resolve(DataFileName.kind(true))) == null
          && disk.stat(dir.resolve(DataFileName.kind(false))) == null) {
        throw new IOException(
            Text.quote(dir)
                + " has neither sequence/ nor unsequence/. Set iotdb.data.dirs to the DataNode's"
                + " dn_data_dirs");
      }
      for (boolean sequence : KINDS) {
        namesIn(regionFolder(dir, sequence)).stream()
            .filter(PARTITION.asMatchPredicate())
            .forEach(name -> partitions.add(Long.valueOf(name)));
      }
    }
    return partitions;
  }

  /** Whether any data folder has a folder of this region. */
  boolean hasRegion() throws IOException {
    for (Path dir : dirs) {
      for (boolean sequence : KINDS) {
        if (disk.stat(regionFolder(dir, sequence)) != null) {
          return true;
        }
      }
    }
    return false;
  }

  /** The state of each folder that a partition can have. */
  List<Optional<FileStamp>> stamps(long partition) throws IOException {
    List<Optional<FileStamp>> stamps = new ArrayList<>();
    for (Path dir : dirs) {
      for (boolean sequence : KINDS) {
        stamps.add(Optional.ofNullable(disk.stat(folder(dir, sequence, partition))));
      }
    }
    return stamps;
  }

  /** Lists the partitions from one number through another. */
  DataListing list(long first, long last) throws IOException {
    DataListing listing = DataListing.empty();
    for (long partition : partitions().subSet(first, true, last, true)) {
      listing.add(list(partition));
    }
    return listing;
  }

  DataListing list(long partition) throws IOException {
    DataListing listing = DataListing.empty();
    for (Path dir : dirs) {
      for (boolean sequence : KINDS) {
        Path folder = folder(dir, sequence, partition);
        Set<String> names = new HashSet<>(namesIn(folder));
        for (String name : names) {
          if (CompactionLog.isLog(name)) {
            listing.compactionLogs().add(folder.resolve(name));
          } else if (name.endsWith(DataFileName.SUFFIX)) {
            DataFileName file = parse(sequence, partition, folder.resolve(name));
            if (names.contains(name + RESOURCE_SUFFIX)) {
              listing.sealed().put(file, folder);
            } else {
              listing.unsealed().put(file, folder.resolve(name));
            }
            if (DeletionFiles.SUFFIXES.stream().anyMatch(end -> names.contains(name + end))) {
              listing.withDeletions().add(file);
            }
          }
        }
      }
    }
    return listing;
  }

  /** The path of a file that belongs to a TsFile. */
  static Path beside(Path tsFile, String suffix) {
    return tsFile.resolveSibling(tsFile.getFileName() + suffix);
  }

  private static DataFileName parse(boolean sequence, long partition, Path file)
      throws IOException {
    DataFileName name =
        DataFileName.parse(
            DataFileName.kind(sequence) + "/" + partition + "/" + file.getFileName());
    if (name == null || !file.endsWith(name.fileName())) {
      throw new IOException(Text.quote(file) + " does not have a name that IoTDB gives a TsFile");
    }
    return name;
  }

  private Path folder(Path dir, boolean sequence, long partition) {
    return regionFolder(dir, sequence).resolve(Long.toString(partition));
  }

  private Path regionFolder(Path dir, boolean sequence) {
    return dir.resolve(DataFileName.kind(sequence))
        .resolve(region.database())
        .resolve(Integer.toString(region.id()));
  }

  private List<String> namesIn(Path folder) throws IOException {
    try {
      return disk.list(folder);
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
