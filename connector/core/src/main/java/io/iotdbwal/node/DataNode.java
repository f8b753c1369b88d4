package io.iotdbwal.node;

import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The DataNode whose log is read.
 *
 * @param precision the cluster's {@code timestamp_precision}, if a ConfigNode's file says it
 */
public record DataNode(
    Path dir, List<Path> walDirs, String cluster, int id, @Nullable String precision) {
  private static final String PROTOCOL_KEY = "data_region_consensus_protocol_class";
  private static final String PROTOCOL = "org.apache.iotdb.consensus.iot.IoTConsensus";
  private static final char UNDECODABLE = 0xFFFD;
  private static final Pattern NUMBERED = Pattern.compile("\\d+");
  private static final Pattern RATIS_GROUP = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}+){4}");

  /** A region's folder and the WAL files in it, by version id. */
  public record Folder(Path path, NavigableMap<Long, WalFileName> files) {}

  /**
   * Reads the node's identity and checks that it has a log that can be followed.
   *
   * @param walDirs none for the default
   * @throws UnsupportedWalException naming what is wrong with the folder
   */
  public static DataNode open(Disk disk, Path folder, List<Path> walDirs) throws IOException {
    Path dir = folder.toAbsolutePath().normalize();
    Properties system = identity(disk, dir);
    String cluster = system.getProperty("cluster_id", "");
    String id = system.getProperty("data_node_id", "");
    if (cluster.isEmpty() || !id.matches("\\d{1,9}")) {
      throw new UnsupportedWalException(
          Text.quote(systemFile(dir))
              + " has no cluster_id or data_node_id. Start the DataNode once, so that it joins its"
              + " cluster");
    }
    Properties config =
        load(disk, dir.resolveSibling("confignode/system/confignode-system.properties"));
    for (Properties source : config == null ? List.of(system) : List.of(system, config)) {
      String protocol = source.getProperty(PROTOCOL_KEY, PROTOCOL);
      if (!protocol.equals(PROTOCOL)) {
        throw unsupportedProtocol("The cluster's data regions use " + Text.quote(protocol));
      }
    }
    List<Path> roots =
        walDirs.isEmpty()
            ? List.of(dir.resolve("wal"))
            : walDirs.stream().map(path -> path.toAbsolutePath().normalize()).distinct().toList();
    for (Path root : roots) {
      FileStamp stamp = disk.stat(root);
      if (stamp == null || !stamp.folder()) {
        throw new UnsupportedWalException(
            "The WAL folder "
                + Text.quote(root)
                + " does not exist. Set iotdb.wal.dirs to the DataNode's dn_wal_dirs, and check"
                + " that its wal_mode is not DISABLE");
      }
    }
    String precision = config == null ? null : config.getProperty("timestamp_precision");
    DataNode node = new DataNode(dir, roots, cluster, Integer.parseInt(id), precision);
    node.requireLogForData(disk);
    return node;
  }

  /** {@code <cluster_id>/<data_node_id>}. */
  public String identity() {
    return cluster + "/" + id;
  }

  /** The regions that have a folder now, in name order. */
  public Map<Region, Path> regions(Disk disk) throws IOException {
    Map<Region, Path> regions = new TreeMap<>(Comparator.comparing(Region::folder));
    for (Path root : walDirs) {
      for (String name : disk.list(root)) {
        Region region = Region.parse(name);
        if (name.indexOf(UNDECODABLE) >= 0) {
          requireNoRegion(region);
          continue;
        }
        Path path = root.resolve(name);
        FileStamp stamp =
            region != null || NUMBERED.matcher(name).matches() ? disk.stat(path) : null;
        if (stamp == null || !stamp.folder()) {
          continue;
        }
        if (region == null) {
          throw unsupportedProtocol(
              "The WAL folder " + Text.quote(path) + " is numbered, as under SimpleConsensus");
        }
        Path other = regions.put(region, path);
        if (other != null) {
          throw new UnsupportedWalException(
              "Region %s has two folders, %s and %s. iotdb.wal.dirs must name one DataNode's folders"
                  .formatted(region, Text.quote(other), Text.quote(path)));
        }
      }
    }
    return regions;
  }

  /** Lists a region's folder. Null if IoTDB has removed it. */
  public @Nullable Folder list(Disk disk, Region region) throws IOException {
    for (Path root : walDirs) {
      Path path = root.resolve(region.folder());
      try {
        return new Folder(path, WalFileName.byVersion(disk.list(path)));
      } catch (NoSuchFileException e) {
        // A lost mount must not pass for a dropped database.
        if (disk.stat(root) == null || disk.stat(systemFile(dir)) == null) {
          throw new IOException("The DataNode's folder " + Text.quote(root) + " is gone", e);
        }
      }
    }
    return null;
  }

  /** Whether no WAL directory has a folder or a plain file of the region's name. */
  public boolean hasNothingNamed(Disk disk, Region region) throws IOException {
    for (Path root : walDirs) {
      if (disk.stat(root.resolve(region.folder())) != null) {
        return false;
      }
    }
    return true;
  }

  /** A name that Java could not decode leads to no file, so its region would be passed over. */
  private static void requireNoRegion(@Nullable Region undecodable) {
    if (undecodable != null) {
      throw new UnsupportedWalException(
          "The name of region %s cannot be decoded as %s. Run the worker and IoTDB in a UTF-8 locale, such as LC_ALL=C.UTF-8"
              .formatted(undecodable, System.getProperty("sun.jnu.encoding")));
    }
  }

  /** A node that has data but no log would look idle for ever. */
  private void requireLogForData(Disk disk) throws IOException {
    for (String group : namesIn(disk, dir.resolve("consensus/data_region"))) {
      if (RATIS_GROUP.matcher(group).matches()) {
        throw unsupportedProtocol("The DataNode's data regions use Ratis");
      }
    }
    // The order matters: a region's WAL folder appears with its first write, before any TsFile.
    Path data = dir.resolve("data/sequence");
    Path tsFile = regions(disk).isEmpty() ? findTsFile(disk, data, 4) : null;
    if (tsFile != null && regions(disk).isEmpty() && disk.stat(tsFile) != null) {
      throw new UnsupportedWalException(
          "The DataNode has data, such as "
              + Text.quote(tsFile)
              + ", but no region has a folder in "
              + Text.quote(walDirs)
              + ". Check iotdb.wal.dirs against dn_wal_dirs, and that wal_mode is not DISABLE");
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

  /** For folders that are only a hint, and that the connector need have no access to. */
  private static List<String> namesIn(Disk disk, Path folder) throws IOException {
    try {
      return disk.list(folder);
    } catch (FileSystemException e) {
      return List.of();
    }
  }

  private static Properties identity(Disk disk, Path dir) throws IOException {
    FileStamp stamp = disk.stat(dir);
    if (stamp == null || !stamp.folder()) {
      throw new UnsupportedWalException(
          "The DataNode folder "
              + Text.quote(dir)
              + (stamp == null ? " does not exist on this machine" : " is not a folder"));
    }
    Properties system = load(disk, systemFile(dir));
    if (system != null) {
      return system;
    }
    String hint = "Name the folder that holds wal/ and system/, usually data/datanode";
    for (String near : List.of("datanode", "data/datanode", "..", "../..")) {
      Path candidate = dir.resolve(near).normalize();
      if (disk.stat(systemFile(candidate)) != null) {
        hint = "Did you mean " + Text.quote(candidate) + "?";
        break;
      }
    }
    throw new UnsupportedWalException(
        Text.quote(dir)
            + " is not a DataNode's folder: it has no system/system.properties. "
            + hint);
  }

  private static Path systemFile(Path dir) {
    return dir.resolve("system/system.properties");
  }

  private static @Nullable Properties load(Disk disk, Path file) throws IOException {
    Properties properties = new Properties();
    try {
      properties.load(new ByteArrayInputStream(disk.readAll(file)));
      return properties;
    } catch (NoSuchFileException e) {
      return null;
    } catch (IllegalArgumentException e) {
      throw new UnsupportedWalException(Text.quote(file) + " is not a properties file", e);
    }
  }

  private static UnsupportedWalException unsupportedProtocol(String finding) {
    return new UnsupportedWalException(
        finding + ". Only IoTConsensus keeps a log that can be followed: see " + PROTOCOL_KEY);
  }
}
