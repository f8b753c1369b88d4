package io.iotdbwal.node;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The checks that a folder is a DataNode's, and that its WAL can be followed. */
final class NodeChecks {
  private static final Pattern RATIS_GROUP = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}+){4}");

  /** Below {@code data/sequence} come the database, the region, the time partition and the file. */
  private static final int TSFILE_DEPTH = 4;

  private NodeChecks() {}

  static void requireFolder(Disk disk, Path dir) throws IOException {
    FileStamp stamp = disk.stat(dir);
    if (stamp == null || !stamp.folder()) {
      throw new SetupException(
          "The DataNode folder "
              + Text.quote(dir)
              + (stamp == null ? " does not exist on this machine" : " is not a folder"));
    }
  }

  /** Suggests a DataNode's folder nearby, if there is one. */
  static SetupException notADataNode(Disk disk, Path dir) throws IOException {
    String problem =
        Text.quote(dir) + " is not a DataNode's folder: it has no system/system.properties";
    for (String near : List.of("datanode", "data/datanode", "..", "../..")) {
      Path candidate = dir.resolve(near).normalize();
      if (disk.stat(DataNode.systemFile(candidate)) != null) {
        return new SetupException(problem, "Did you mean " + Text.quote(candidate) + "?");
      }
    }
    return new SetupException(
        problem, "Name the folder that holds wal/ and system/, usually data/datanode");
  }

  static void requireIdentity(Path dir, String cluster, String id) {
    if (cluster.isEmpty() || !id.matches("\\d{1,9}")) {
      throw new SetupException(
          Text.quote(DataNode.systemFile(dir)) + " has no cluster_id or data_node_id",
          "Start the DataNode once, so that it joins its cluster");
    }
  }

  static void requireProtocol(Properties system) {
    String protocol = system.getProperty(DataNode.PROTOCOL_KEY, DataNode.IOT_CONSENSUS);
    if (!protocol.equals(DataNode.IOT_CONSENSUS)) {
      throw unsupportedProtocol("The cluster's data regions use " + Text.quote(protocol));
    }
  }

  static SetupException unsupportedProtocol(String problem) {
    return new SetupException(
        problem,
        "Only IoTConsensus keeps a log that can be followed: see " + DataNode.PROTOCOL_KEY);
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
      FileStamp stamp = disk.stat(walDir);
      if (stamp == null || !stamp.folder()) {
        throw new SetupException(
            "The WAL folder " + Text.quote(walDir) + " does not exist",
            "Set iotdb.wal.dirs to the DataNode's dn_wal_dirs, and check that its wal_mode is not"
                + " DISABLE");
      }
    }
    for (String group : namesIn(disk, node.dir().resolve("consensus/data_region"))) {
      if (RATIS_GROUP.matcher(group).matches()) {
        throw unsupportedProtocol("The DataNode's data regions use Ratis");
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
    for (String name : namesIn(disk, folder)) {
      Path path = folder.resolve(name);
      Path found =
          name.endsWith(".tsfile") ? path : depth > 1 ? findTsFile(disk, path, depth - 1) : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** Empty if the folder cannot be listed: the connector needs no access to these folders. */
  private static List<String> namesIn(Disk disk, Path folder) throws IOException {
    try {
      return disk.list(folder);
    } catch (FileSystemException e) {
      return List.of();
    }
  }
}
