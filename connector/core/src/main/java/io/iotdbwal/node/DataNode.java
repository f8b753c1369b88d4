package io.iotdbwal.node;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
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
 * The DataNode whose WAL is read.
 *
 * @param precision the cluster's {@code timestamp_precision}, if a ConfigNode's file says it
 */
public record DataNode(
    Path dir, List<Path> walDirs, String cluster, int id, @Nullable String precision) {
  /** IoTDB's setting for the consensus protocol of data regions. */
  public static final String PROTOCOL_KEY = "data_region_consensus_protocol_class";

  /** The only protocol whose WAL can be followed. */
  public static final String IOT_CONSENSUS = "org.apache.iotdb.consensus.iot.IoTConsensus";

  /** What Java puts in a file name for bytes that the locale cannot decode. */
  private static final char UNDECODABLE = 0xFFFD;

  private static final Pattern NUMBERED = Pattern.compile("\\d+");

  /** A region's folder and the WAL files in it, by version id. */
  public record Folder(Path path, NavigableMap<Long, WalFileName> files) {}

  /**
   * Reads the node's identity and checks that its WAL can be followed.
   *
   * @param walDirs none for the default
   * @throws SetupException naming what is wrong with the folder
   */
  public static DataNode open(Disk disk, Path folder, List<Path> walDirs) throws IOException {
    Path dir = folder.toAbsolutePath().normalize();
    NodeChecks.requireFolder(disk, dir);
    Properties system = load(disk, systemFile(dir));
    if (system == null) {
      throw NodeChecks.notADataNode(disk, dir);
    }
    String cluster = system.getProperty("cluster_id", "");
    String id = system.getProperty("data_node_id", "");
    NodeChecks.requireIdentity(dir, cluster, id);
    Properties configNode =
        load(disk, dir.resolveSibling("confignode/system/confignode-system.properties"));
    NodeChecks.requireProtocol(system);
    String precision = null;
    if (configNode != null) {
      NodeChecks.requireProtocol(configNode);
      precision = configNode.getProperty("timestamp_precision");
    }
    List<Path> roots =
        walDirs.isEmpty()
            ? List.of(dir.resolve("wal"))
            : walDirs.stream().map(path -> path.toAbsolutePath().normalize()).distinct().toList();
    DataNode node = new DataNode(dir, roots, cluster, Integer.parseInt(id), precision);
    NodeChecks.requireWal(disk, node);
    return node;
  }

  /** {@code <cluster_id>/<data_node_id>}. */
  public String identity() {
    return cluster + "/" + id;
  }

  /** Whether a ConfigNode's folder lies beside this one, and states the cluster's settings. */
  public boolean hasConfigNode() {
    return precision != null;
  }

  /** Whether the ConfigNode states another timestamp precision than this one. */
  public boolean contradictsPrecision(String unit) {
    return hasConfigNode() && !unit.equals(precision);
  }

  /**
   * The regions that have a folder now, in name order.
   *
   * @throws SetupException for a folder whose changes would be missed
   */
  public Map<Region, Path> regions(Disk disk) throws IOException {
    Map<Region, Path> regions = new TreeMap<>(Comparator.comparing(Region::folder));
    for (Path root : walDirs) {
      for (String name : disk.list(root)) {
        Region region = Region.parse(name);
        if (name.indexOf(UNDECODABLE) >= 0) {
          if (region != null) {
            throw NodeChecks.undecodable(region);
          }
          continue;
        }
        Path path = root.resolve(name);
        FileStamp stamp =
            region != null || NUMBERED.matcher(name).matches() ? disk.stat(path) : null;
        if (stamp == null || !stamp.folder()) {
          continue;
        }
        if (region == null) {
          throw NodeChecks.unsupportedProtocol(
              "The WAL folder " + Text.quote(path) + " is numbered, as under SimpleConsensus");
        }
        Path other = regions.put(region, path);
        if (other != null) {
          throw new SetupException(
              "Region %s has two folders, %s and %s"
                  .formatted(region, Text.quote(other), Text.quote(path)),
              "iotdb.wal.dirs must name one DataNode's folders");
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
        // A lost mount must not be mistaken for a dropped database.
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

  /** The file that marks a folder as a DataNode's, and holds its identity. */
  public static Path systemFile(Path dir) {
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
      throw new SetupException(Text.quote(file) + " is not a properties file", null, e);
    }
  }
}
