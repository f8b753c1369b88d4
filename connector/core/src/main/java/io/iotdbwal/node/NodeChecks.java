package io.iotdbwal.node;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checks that a folder is a DataNode's, and that its WAL can be followed. */
final class NodeChecks {
  private static final String LOCK = ".iotdb-lock";

  /** Below {@code data/sequence} come the database, the region, the time partition and the file. */
  private static final int TSFILE_DEPTH = 4;

  private NodeChecks() {}

  static void requireFolder(Disk disk, Path dir) throws IOException {
    FileStamp stamp = disk.stat(dir);
    String named = "The DataNode folder " + Text.quote(dir);
    if (stamp == null) {
      throw SetupException.ofNewNode(named + " does not exist on this machine", null);
    }
    if (!stamp.folder()) {
      throw new SetupException(named + " is not a folder");
    }
  }

  /** Suggests a DataNode's folder nearby, if there is one. */
  static SetupException notADataNode(Disk disk, NodeFolders folders) throws IOException {
    Path dir = folders.dir();
    if (!folders.systemDir().equals(dir.resolve("system"))) {
      return SetupException.ofNewNode(
          "The system folder " + Text.quote(folders.systemDir()) + " has no system.properties",
          "Set iotdb.system.dir to the DataNode's dn_system_dir");
    }
    String problem =
        Text.quote(dir) + " is not a DataNode's folder: it has no system/system.properties";
    for (String near : List.of("datanode", "data/datanode", "..", "../..")) {
      NodeFolders candidate = NodeFolders.of(dir.resolve(near), null, List.of());
      if (disk.stat(candidate.systemFile()) != null) {
        return new SetupException(problem, "Did you mean " + Text.quote(candidate.dir()) + "?");
      }
    }
    if (folders.lacksOnlyIdentity(disk)) {
      return SetupException.ofNewNode(
          problem,
          "If the node was removed from its cluster, only a connector with its slot can still read"
              + " it. If it has a dn_system_dir of its own, set iotdb.system.dir to it");
    }
    return SetupException.ofNewNode(
        problem,
        "Name the folder that holds wal/ and system/, usually data/datanode. If the DataNode has a"
            + " dn_system_dir of its own, set iotdb.system.dir to it");
  }

  /** A region whose name Java could not decode cannot be opened, and must not be left out. */
  static SetupException undecodable(Region region) {
    return new SetupException(
        "The name of region %s cannot be decoded as %s"
            .formatted(region, System.getProperty("sun.jnu.encoding")),
        "Run the worker and IoTDB in a UTF-8 locale, such as LC_ALL=C.UTF-8");
  }

  /** A node that has data but no WAL would look idle for ever. */
  static void requireWal(Disk disk, DataNode node) throws IOException {
    for (Path walDir : node.walDirs()) {
      if (!NodeFolders.isFolder(disk, walDir)) {
        throw new SetupException(
            "The WAL folder " + Text.quote(walDir) + " does not exist",
            "Set iotdb.wal.dirs to the DataNode's dn_wal_dirs, and check that its wal_mode is not"
                + " DISABLE");
      }
      // A running DataNode has a lock file in each of its folders.
      if (disk.stat(node.folders().systemDir().resolve(LOCK)) != null
          && disk.list(walDir).isEmpty()) {
        throw new SetupException(
            "The WAL folder " + Text.quote(walDir) + " is empty, so the DataNode does not use it",
            "Check that it is mounted, that iotdb.wal.dirs matches dn_wal_dirs, and that wal_mode"
                + " is not DISABLE");
      }
    }
    // A region's WAL folder appears before its first TsFile, so list again after finding one.
    Path data = node.dir().resolve("data/sequence");
    Path tsFile = node.regions(disk).isEmpty() ? findTsFile(disk, data, TSFILE_DEPTH) : null;
    if (tsFile != null && node.regions(disk).isEmpty() && disk.stat(tsFile) != null) {
      throw new SetupException(
          "The DataNode has data, such as %s, but no region has a folder in %s"
              .formatted(Text.quote(tsFile), Text.quote(node.walDirs())),
          "Check iotdb.wal.dirs against dn_wal_dirs, and that wal_mode is not DISABLE");
    }
  }

  private static @Nullable Path findTsFile(Disk disk, Path folder, int depth) throws IOException {
    for (String name : NodeFiles.namesIn(disk, folder)) {
      Path path = folder.resolve(name);
      Path found =
          name.endsWith(".tsfile") ? path : depth > 1 ? findTsFile(disk, path, depth - 1) : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }
}
