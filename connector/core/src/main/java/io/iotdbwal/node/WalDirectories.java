package io.iotdbwal.node;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode.Folder;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds each region's folder among a node's WAL directories.
 *
 * <p>When IoTDB fails to open a log in one directory it tries the next, and leaves the first folder
 * behind. Such a leftover outlives its region, so it counts as absent until it has a WAL file.
 */
final class WalDirectories {
  private static final Logger LOG = LoggerFactory.getLogger(WalDirectories.class);

  /** What Java puts in a file name for bytes that the locale cannot decode. */
  private static final char UNDECODABLE = 0xFFFD;

  private static final Pattern NUMBERED = Pattern.compile("\\d+");

  private final NodeFolders node;

  /** Each directory as it was when the node was opened. */
  private final Map<Path, FileStamp> opened = new HashMap<>();

  private final Set<Path> leftovers = ConcurrentHashMap.newKeySet();

  WalDirectories(Disk disk, NodeFolders node) throws IOException {
    this.node = node;
    for (Path root : node.walDirs()) {
      FileStamp stamp = disk.stat(root);
      if (stamp != null) {
        opened.put(root, stamp);
      }
    }
  }

  /**
   * Finds the leftovers whose regions are already gone. A new folder gets its first file at once,
   * so an empty one that is older than the last change to the directories will get none.
   *
   * @throws SetupException if the directories are those of several nodes
   */
  void survey(Disk disk) throws IOException {
    if (node.walDirs().size() == 1) {
      return;
    }
    long changed = opened.values().stream().mapToLong(FileStamp::modifiedNanos).max().orElse(0);
    for (Region region : paths(disk).keySet()) {
      List<Folder> folders = folders(disk, region);
      List<Folder> logs = withFiles(folders);
      if (logs.size() > 1 && inUse(disk, logs) == null) {
        throw conflict(disk, region, logs);
      }
      for (Folder folder : folders) {
        if (logs.isEmpty() && modified(disk, folder) < changed) {
          leftovers.add(folder.path());
        }
      }
    }
  }

  Map<Region, Path> regions(Disk disk) throws IOException {
    Map<Region, Path> regions = new TreeMap<>(Comparator.comparing(Region::folder));
    for (Map.Entry<Region, List<Path>> each : paths(disk).entrySet()) {
      Path first = each.getValue().get(0);
      if (each.getValue().size() == 1 && !leftovers.contains(first)) {
        regions.put(each.getKey(), first);
        continue;
      }
      Folder chosen = choose(disk, folders(disk, each.getKey()));
      if (chosen != null) {
        regions.put(each.getKey(), chosen.path());
      }
    }
    return regions;
  }

  @Nullable Folder list(Disk disk, Region region) throws IOException {
    List<Folder> folders = folders(disk, region);
    List<Folder> logs = withFiles(folders);
    if (logs.size() > 1) {
      // Callers retry an I/O failure, so only this region waits for the remedy.
      SetupException conflict = conflict(disk, region, logs);
      throw new IOException(conflict.getMessage(), conflict);
    }
    if (logs.isEmpty() && folders.size() < node.walDirs().size()) {
      requireMounted(disk);
    }
    return choose(disk, folders);
  }

  boolean hasNothingNamed(Disk disk, Region region) throws IOException {
    for (Path root : node.walDirs()) {
      Path path = root.resolve(region.folder());
      if (!leftovers.contains(path) && disk.stat(path) != null) {
        return false;
      }
    }
    return true;
  }

  List<Path> leftovers() {
    return leftovers.stream().sorted().toList();
  }

  /** A lost mount must not be mistaken for a dropped database. */
  private void requireMounted(Disk disk) throws IOException {
    for (Path root : node.walDirs()) {
      FileStamp now = disk.stat(root);
      FileStamp before = opened.get(root);
      boolean same = now != null && before != null && now.identity().equals(before.identity());
      // A mount that is lost leaves another folder under its name, or none.
      boolean mounted =
          same
              ? disk.stat(node.systemDir()) != null
              : now != null && disk.stat(node.systemFile()) != null && !disk.list(root).isEmpty();
      if (!mounted) {
        throw new IOException("The DataNode's folder " + Text.quote(root) + " is gone");
      }
    }
  }

  /** The folder that has the log or, while none has a file, the one that was made last. */
  private @Nullable Folder choose(Disk disk, List<Folder> folders) throws IOException {
    List<Folder> logs = withFiles(folders);
    if (!logs.isEmpty()) {
      for (Folder folder : folders) {
        if (!folder.files().isEmpty()) {
          leftovers.remove(folder.path());
        } else if (leftovers.add(folder.path())) {
          LOG.warn(
              "{} has no WAL file, and is passed over. Delete it before IoTDB restarts, or IoTDB"
                  + " may go on there and leave the region with two logs",
              Text.quote(folder.path()));
        }
      }
      Folder inUse = logs.size() == 1 ? null : inUse(disk, logs);
      return inUse == null ? logs.get(0) : inUse;
    }
    Folder newest = null;
    for (Folder folder : folders) {
      if (!leftovers.contains(folder.path())
          && (newest == null || modified(disk, folder) >= modified(disk, newest))) {
        newest = folder;
      }
    }
    return newest;
  }

  /**
   * At a restart IoTDB deletes the checkpoint files of all folders, and goes on in whichever folder
   * it has recovered first. Null unless exactly one has a checkpoint.
   */
  private static @Nullable Folder inUse(Disk disk, List<Folder> logs) throws IOException {
    List<Folder> used = new ArrayList<>();
    for (Folder log : logs) {
      if (NodeFiles.namesIn(disk, log.path()).stream().anyMatch(n -> n.endsWith(".checkpoint"))) {
        used.add(log);
      }
    }
    return used.size() == 1 ? used.get(0) : null;
  }

  private static SetupException conflict(Disk disk, Region region, List<Folder> logs)
      throws IOException {
    List<Path> paths = logs.stream().map(Folder::path).toList();
    Folder inUse = inUse(disk, logs);
    return new SetupException(
        "Region %s has WAL files in several folders: %s".formatted(region, Text.quote(paths)),
        inUse == null
            ? "iotdb.wal.dirs must name one DataNode's folders"
            : ("Since its restart IoTDB logs to %s, so move %s out of the WAL directory. What the"
                    + " slot lacks of it will not be published")
                .formatted(
                    Text.quote(inUse.path()),
                    Text.quote(paths.stream().filter(it -> !it.equals(inUse.path())).toList())));
  }

  private List<Folder> folders(Disk disk, Region region) throws IOException {
    List<Folder> folders = new ArrayList<>();
    for (Path root : node.walDirs()) {
      Path path = root.resolve(region.folder());
      try {
        folders.add(new Folder(path, WalFileName.byVersion(disk.list(path))));
      } catch (NoSuchFileException e) {
        leftovers.remove(path);
      }
    }
    return folders;
  }

  private Map<Region, List<Path>> paths(Disk disk) throws IOException {
    Map<Region, List<Path>> paths = new HashMap<>();
    for (Path root : node.walDirs()) {
      for (String name : disk.list(root)) {
        Region region = Region.parse(name);
        if (name.indexOf(UNDECODABLE) >= 0) {
          if (region != null) {
            throw NodeChecks.undecodable(region);
          }
          continue;
        }
        Path path = root.resolve(name);
        boolean isLog = region != null || NUMBERED.matcher(name).matches();
        if (!isLog || !NodeFolders.isFolder(disk, path)) {
          continue;
        }
        if (region == null) {
          throw Consensus.unsupported(
              "The WAL folder " + Text.quote(path) + " is numbered, as under SimpleConsensus");
        }
        paths.computeIfAbsent(region, each -> new ArrayList<>()).add(path);
      }
    }
    return paths;
  }

  private static List<Folder> withFiles(List<Folder> folders) {
    return folders.stream().filter(folder -> !folder.files().isEmpty()).toList();
  }

  private static long modified(Disk disk, Folder folder) throws IOException {
    FileStamp stamp = disk.stat(folder.path());
    return stamp == null ? Long.MIN_VALUE : stamp.modifiedNanos();
  }
}
