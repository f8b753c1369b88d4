package io.iotdbwal.testing.servers;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A ConfigNode and its DataNodes. Settings take effect at a node's next start. */
public final class IotdbCluster {
  private static final String FACTORY_PASSWORD = "root";
  private static final List<String> OPENED_PACKAGES =
      List.of("lang", "util", "util.concurrent", "nio", "io", "net");

  private final Sandbox sandbox;
  private final JavaProcess configNode;
  private final List<IotdbNode> dataNodes = new ArrayList<>();
  private final int configNodePort = Ports.free();
  private final Map<String, String> properties = new HashMap<>();
  private String classPath = Checkout.iotdbClassPath();
  private String dataNodeHeap = "2g";
  private volatile String password = FACTORY_PASSWORD;
  private @Nullable IotdbUser reader;

  IotdbCluster(Sandbox sandbox, int size) {
    this.sandbox = sandbox;
    configNode = sandbox.process("confignode");
    for (int i = 0; i < size; i++) {
      addNode();
    }
    String seed = Ports.HOST + ":" + configNodePort;
    properties.put("cluster_name", "sandbox");
    properties.put("cn_seed_config_node", seed);
    properties.put("dn_seed_config_node", seed);
    properties.put("cn_internal_address", Ports.HOST);
    properties.put("cn_internal_port", String.valueOf(configNodePort));
    properties.put("cn_consensus_port", String.valueOf(Ports.free()));
    properties.put("schema_replication_factor", String.valueOf(size));
    properties.put("data_replication_factor", String.valueOf(size));
  }

  /** Adds a line to every node's {@code iotdb-system.properties}. */
  public IotdbCluster property(String key, String value) {
    properties.put(key, value);
    return this;
  }

  /** Sets each DataNode's heap, as for {@code -Xmx}. */
  public IotdbCluster heap(String size) {
    dataNodeHeap = size;
    return this;
  }

  /** Runs the jars of an unpacked IoTDB release, and writes nothing into its folder. */
  public IotdbCluster release(Path home) {
    Path lib = home.toAbsolutePath().resolve("lib");
    if (SandboxFiles.list(lib).stream()
        .noneMatch(jar -> jar.getFileName().toString().startsWith("iotdb-server"))) {
      throw new SandboxException(
          home + " is not an unpacked IoTDB release: it has no lib/iotdb-server-*.jar");
    }
    classPath = lib + File.separator + "*";
    return this;
  }

  /** Starts every node and returns at once. */
  public IotdbCluster start() {
    // The first DataNode shares the ConfigNode's home, as in a stand-alone installation.
    Path home = node(0).home();
    launch(
        configNode,
        Map.of(),
        List.of(
            "-Xmx512m",
            "-DCONFIGNODE_HOME=" + home,
            "-DCONFIGNODE_CONF=" + configNode.dir().resolve("conf")),
        "org.apache.iotdb.confignode.service.ConfigNode",
        "-s");
    dataNodes.forEach(IotdbNode::start);
    return this;
  }

  /** Waits until every DataNode serves clients, and replaces the well-known root password. */
  public IotdbCluster awaitReady() {
    configNode.await("to listen", () -> Ports.isListening(configNodePort));
    node(0).awaitReady();
    if (password.equals(FACTORY_PASSWORD)) {
      // 2.0.1-beta listens on every interface, whatever its addresses say.
      String secret = newPassword();
      try (IotdbClient client = node(0).tree()) {
        client.execute("ALTER USER root SET PASSWORD '" + secret + "'");
      }
      password = secret;
    }
    dataNodes.forEach(IotdbNode::awaitReady);
    return this;
  }

  /** A further DataNode, which joins the cluster once it is started. */
  public IotdbNode addNode() {
    IotdbNode node = new IotdbNode(this, sandbox.process("datanode"));
    dataNodes.add(node);
    return node;
  }

  /**
   * Asks for a DataNode's removal as {@code remove-datanode.sh} does, which is the only way in
   * 2.0.1-beta. IoTDB then moves its regions in the background.
   */
  public void remove(int nodeId, IotdbNode askedOn) {
    JavaProcess script = sandbox.process("remove-datanode");
    askedOn.launch(script, "-r", String.valueOf(nodeId));
    if (script.awaitExit() != 0) {
      throw script.failure("failed");
    }
  }

  /** A DataNode, counted from 0. */
  public IotdbNode node(int index) {
    return dataNodes.get(index);
  }

  public JavaProcess configNode() {
    return configNode;
  }

  /** The password of the user {@code root}. */
  public String password() {
    return password;
  }

  /** A user who may read everything and has no other privilege. The first call creates it. */
  public synchronized IotdbUser reader() {
    if (reader == null) {
      reader = createUser("reader");
      try (IotdbClient client = node(0).tree()) {
        client.execute("GRANT READ_DATA, READ_SCHEMA ON root.** TO USER reader");
      }
    }
    return reader;
  }

  /** The administrator. */
  public IotdbUser root() {
    return new IotdbUser("root", password, dataNodes);
  }

  /** Creates a user with no privilege. */
  public IotdbUser createUser(String name) {
    String secret = newPassword();
    try (IotdbClient client = node(0).tree()) {
      client.execute("CREATE USER `" + name + "` '" + secret + "'");
    }
    return new IotdbUser(name, secret, dataNodes);
  }

  private static String newPassword() {
    byte[] random = new byte[10];
    new SecureRandom().nextBytes(random);
    return "Wal_0" + HexFormat.of().formatHex(random);
  }

  String dataNodeHeap() {
    return dataNodeHeap;
  }

  void launch(
      JavaProcess process,
      Map<String, String> own,
      List<String> ownOptions,
      String mainClass,
      String... arguments) {
    Path conf = process.dir().resolve("conf");
    Map<String, String> all = new HashMap<>(own);
    all.putAll(properties);
    SandboxFiles.writeProperties(conf.resolve("iotdb-system.properties"), all);
    Path logging = conf.resolve("logback.xml");
    if (!Files.exists(logging)) {
      SandboxFiles.copyResource("iotdb-logback.xml", logging);
    }
    List<String> options = new ArrayList<>(ownOptions);
    options.add("-DTSFILE_CONF=" + conf);
    options.add("-Dlogback.configurationFile=" + logging);
    OPENED_PACKAGES.forEach(
        name -> options.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
    process.start(options, classPath, mainClass, arguments);
  }
}
