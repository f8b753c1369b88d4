package io.iotdbwal.testing.servers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One DataNode of an {@link IotdbCluster}. It keeps its ports and data across restarts. */
public final class IotdbNode {
  private final IotdbCluster cluster;
  private final JavaProcess process;
  private final int rpcPort = Ports.free();
  private final Map<String, String> addresses = new HashMap<>();

  IotdbNode(IotdbCluster cluster, JavaProcess process) {
    this.cluster = cluster;
    this.process = process;
    addresses.put("dn_rpc_address", Ports.HOST);
    addresses.put("dn_internal_address", Ports.HOST);
    addresses.put("dn_rpc_port", String.valueOf(rpcPort));
    for (String service :
        List.of(
            "internal", "mpp_data_exchange", "schema_region_consensus", "data_region_consensus")) {
      addresses.put("dn_" + service + "_port", String.valueOf(Ports.free()));
    }
  }

  /** Starts the node and returns at once. */
  public IotdbNode start() {
    launch(process, "-s");
    return this;
  }

  /** Runs the DataNode's main class with this node's settings and folders. */
  void launch(JavaProcess in, String... arguments) {
    cluster.launch(
        in,
        addresses,
        List.of(
            "-Xmx" + cluster.dataNodeHeap(),
            "-DIOTDB_HOME=" + home(),
            "-DIOTDB_DATA_HOME=" + home(),
            "-DIOTDB_CONF=" + home().resolve("conf")),
        "org.apache.iotdb.db.service.DataNode",
        arguments);
  }

  /** Waits until the node serves clients and the ConfigNode sees it running. */
  public IotdbNode awaitReady() {
    process.await("to serve clients", () -> Ports.isListening(rpcPort) && isRunningInCluster());
    return this;
  }

  /** For stopping, killing and the log. */
  public JavaProcess process() {
    return process;
  }

  public IotdbCluster cluster() {
    return cluster;
  }

  /** Known once the node has joined its cluster. */
  public int id() {
    Path identity = dataDir().resolve("system/system.properties");
    return Integer.parseInt(
        Objects.requireNonNull(SandboxFiles.readProperties(identity).get("data_node_id")));
  }

  public String host() {
    return Ports.HOST;
  }

  public int rpcPort() {
    return rpcPort;
  }

  /** The folder that holds {@code wal/} and {@code system/}. */
  public Path dataDir() {
    return home().resolve("data/datanode");
  }

  /** The TsFiles of one time partition of a database, below a folder of {@code dn_data_dirs}. */
  public static List<Path> tsFiles(Path dataFolder, String database, long partition) {
    return Stream.of("sequence", "unsequence")
        .flatMap(kind -> SandboxFiles.list(dataFolder.resolve(kind).resolve(database)).stream())
        .flatMap(region -> SandboxFiles.list(region.resolve(String.valueOf(partition))).stream())
        .filter(file -> file.getFileName().toString().endsWith(".tsfile"))
        .toList();
  }

  /** The WAL folders of a database's regions. */
  public List<Path> walFolders(String database) {
    return SandboxFiles.list(dataDir().resolve("wal")).stream()
        .filter(dir -> dir.getFileName().toString().replaceFirst("-\\d+$", "").equals(database))
        .toList();
  }

  /** The WAL files of a database that exist now. */
  public List<Path> walFiles(String database) {
    return walFolders(database).stream()
        .flatMap(dir -> SandboxFiles.list(dir).stream())
        .filter(file -> file.getFileName().toString().endsWith(".wal"))
        .toList();
  }

  /**
   * Waits until so many slots have linked the live WAL file of a database with one region. Without
   * this, a write and a {@code FLUSH} can both fit into one pause of the JVM that links.
   */
  public void awaitLinked(String database, int slots) {
    process.await(
        "to have the WAL of " + database + " in " + slots + " slots",
        () ->
            walFiles(database).stream()
                .max(Comparator.comparingLong(IotdbNode::walVersion))
                .filter(live -> SandboxFiles.links(live) > slots)
                .isPresent());
  }

  private static long walVersion(Path file) {
    String name = file.getFileName().toString();
    return Long.parseLong(name.substring(1, name.indexOf('-')));
  }

  /**
   * Makes IoTDB delete the WAL of a database that nobody is writing to, all but its newest file.
   *
   * @return the number of files deleted
   */
  public int flushAwayWal(String database) {
    List<Path> before = walFiles(database);
    try (IotdbClient client = tree()) {
      // Repeated, since a FLUSH can clean up the WAL before its memtable is marked as flushed.
      process.await(
          "to delete the WAL of " + database,
          () -> {
            client.execute("FLUSH");
            return walFiles(database).size() <= walFolders(database).size();
          });
    }
    return (int) before.stream().filter(Files::notExists).count();
  }

  /** How many compactions of a database's files the node's log shows as finished. */
  public long compactions(String database) {
    return process
        .log()
        .lines()
        .filter(line -> line.contains(" " + database + "-") && line.contains("[Compaction]"))
        .filter(line -> line.contains("finishes successfully"))
        .count();
  }

  /** The minimal connector settings for this node, in a map that the caller may add to. */
  public Map<String, String> connectorConfig() {
    Map<String, String> config = new HashMap<>();
    config.put("connector.class", "io.iotdbwal.connect.IoTDBWalSourceConnector");
    config.put("iotdb.datanode.dir", dataDir().toString());
    return config;
  }

  /** Opens a session in the tree model's dialect. */
  public IotdbClient tree() {
    return open("tree", null);
  }

  /** Opens a session in the table model's dialect, using {@code database} if one is given. */
  public IotdbClient table(@Nullable String database) {
    return open("table", database);
  }

  Path home() {
    return process.dir();
  }

  private IotdbClient open(String dialect, @Nullable String database) {
    return new IotdbClient(rpcPort, cluster.password(), dialect, database);
  }

  private boolean isRunningInCluster() {
    try (IotdbClient client = tree()) {
      return client.query("SHOW DATANODES").stream()
          .anyMatch(
              row ->
                  String.valueOf(rpcPort).equals(row.get("RpcPort"))
                      && "Running".equals(row.get("Status")));
    } catch (SandboxException notYet) {
      return false;
    }
  }
}
