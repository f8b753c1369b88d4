package io.iotdbwal.node;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The DataNode whose WAL is read. Safe for several threads. */
public final class DataNode {
  private static final Pattern IDENTITY = Pattern.compile("(.+)/(\\d{1,9})", Pattern.DOTALL);

  private final NodeFolders folders;
  private final String cluster;
  private final int id;
  private final Properties system;
  private final Properties configNode;
  private final WalDirectories wal;

  /** A region's folder and the WAL files in it, by version id. */
  public record Folder(Path path, NavigableMap<Long, WalFileName> files) {}

  private DataNode(Disk disk, NodeFolders folders, Matcher identity, Properties system)
      throws IOException {
    this.folders = folders;
    this.cluster = identity.group(1);
    this.id = idOf(identity);
    this.system = system;
    Properties beside =
        NodeFiles.load(
            disk, folders.dir().resolveSibling("confignode/system/confignode-system.properties"));
    this.configNode = beside == null ? new Properties() : beside;
    this.wal = new WalDirectories(disk, folders);
  }

  /**
   * Opens a node whose system folder is the default one.
   *
   * @param walDirs none for the default
   */
  public static DataNode open(Disk disk, Path folder, List<Path> walDirs) throws IOException {
    return open(disk, NodeFolders.of(folder, null, walDirs));
  }

  /**
   * Reads the node's identity and checks that its WAL can be followed.
   *
   * @throws SetupException naming what is wrong with the folder
   */
  public static DataNode open(Disk disk, NodeFolders folders) throws IOException {
    NodeChecks.requireFolder(disk, folders.dir());
    Properties system = NodeFiles.load(disk, folders.systemFile());
    if (system == null) {
      throw NodeChecks.notADataNode(disk, folders);
    }
    Matcher identity = IDENTITY.matcher(identityIn(system));
    if (!identity.matches()) {
      throw SetupException.ofNewNode(
          Text.quote(folders.systemFile()) + " has no cluster_id or data_node_id",
          "Start the DataNode once, so that it joins its cluster");
    }
    DataNode node = new DataNode(disk, folders, identity, system);
    Consensus.refuseOthers(disk, node);
    NodeChecks.requireWal(disk, node);
    node.wal.survey(disk);
    return node;
  }

  /**
   * Opens a node that was removed from its cluster, and so no longer says who it is.
   *
   * @param identity what {@link #identity} gave before the removal
   */
  public static DataNode openRemoved(Disk disk, NodeFolders folders, String identity)
      throws IOException {
    Matcher parts = IDENTITY.matcher(identity);
    if (!parts.matches()) {
      throw NodeChecks.notADataNode(disk, folders);
    }
    DataNode node = new DataNode(disk, folders, parts, new Properties());
    node.wal.survey(disk);
    return node;
  }

  public NodeFolders folders() {
    return folders;
  }

  public Path dir() {
    return folders.dir();
  }

  public List<Path> walDirs() {
    return folders.walDirs();
  }

  public String cluster() {
    return cluster;
  }

  public int id() {
    return id;
  }

  /** {@code <cluster_id>/<data_node_id>}. */
  public String identity() {
    return cluster + "/" + id;
  }

  /** Whether the node had been removed from its cluster when it was opened. */
  public boolean isRemoved() {
    return system.isEmpty();
  }

  /** The release that first started the node, if it says so. An upgrade need not change this. */
  public @Nullable String firstRelease() {
    return system.getProperty("iotdb_version");
  }

  /** The cluster's {@code timestamp_precision}, if a ConfigNode's file says it. */
  public @Nullable String precision() {
    return configNode.getProperty("timestamp_precision");
  }

  /** Whether a ConfigNode's folder lies beside this one, and states the cluster's settings. */
  public boolean hasConfigNode() {
    return precision() != null;
  }

  /** Whether the ConfigNode states another timestamp precision than this one. */
  public boolean contradictsPrecision(String unit) {
    return hasConfigNode() && !unit.equals(precision());
  }

  /**
   * The regions that have a folder now, in name order.
   *
   * @throws SetupException for a folder whose changes would be missed, or taken for this node's
   *     though they are another's
   */
  public Map<Region, Path> regions(Disk disk) throws IOException {
    Map<Region, Path> regions = wal.regions(disk);
    // A removed node that is started again joins the cluster under a new id.
    Properties now = NodeFiles.load(disk, folders.systemFile());
    Matcher found = IDENTITY.matcher(now == null ? "" : identityIn(now));
    if (found.matches() && !(found.group(1).equals(cluster) && idOf(found) == id)) {
      throw new SetupException(
          "%s now belongs to DataNode %s, not to %s"
              .formatted(Text.quote(dir()), Text.quote(found.group()), Text.quote(identity())),
          "The new node needs a connector of its own. To drain the old node's slot, see \"Removing"
              + " a node\" in docs/cluster-operations.md");
    }
    return regions;
  }

  /** Lists a region's folder. Null if IoTDB has removed it. */
  public @Nullable Folder list(Disk disk, Region region) throws IOException {
    return wal.list(disk, region);
  }

  /** Whether no WAL directory has a plain file or, leftovers aside, a folder of a region's name. */
  public boolean hasNothingNamed(Disk disk, Region region) throws IOException {
    return wal.hasNothingNamed(disk, region);
  }

  /** The regions' folders that IoTDB has left without a WAL file, as far as they were noticed. */
  public List<Path> leftovers() {
    return wal.leftovers();
  }

  /** The cluster's settings, which are empty if no ConfigNode's folder lies beside this one. */
  Properties configNode() {
    return configNode;
  }

  private static int idOf(Matcher identity) {
    return Integer.parseInt(identity.group(2));
  }

  private static String identityIn(Properties system) {
    return system.getProperty("cluster_id", "") + "/" + system.getProperty("data_node_id", "");
  }
}
