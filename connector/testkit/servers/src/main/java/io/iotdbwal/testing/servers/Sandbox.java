package io.iotdbwal.testing.servers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A folder and the processes that work in it. None outlives {@link #close} or this JVM.
 *
 * <p>Each server's {@code start} returns at once and {@code awaitReady} blocks, so that several
 * start side by side:
 *
 * <pre>{@code
 * try (Sandbox sandbox = new Sandbox(dir, Tuning.QUICK_START)) {
 *   IotdbCluster iotdb = sandbox.iotdb(1).property("wal_mode", "SYNC").start();
 *   KafkaBroker broker = sandbox.broker(KafkaRelease.V4).start();
 *   ConnectWorker worker = sandbox.worker(broker, "group").withJmxAgent().start();
 *   iotdb.awaitReady();
 *   worker.awaitReady().rest().put("plant", iotdb.node(0).connectorConfig());
 * }
 * }</pre>
 */
public final class Sandbox implements AutoCloseable {
  private final Path dir;
  private final Tuning tuning;
  private final List<Runnable> endings = new ArrayList<>();
  private final Map<String, Integer> namesInUse = new HashMap<>();
  private boolean closed;

  /** Takes a folder that is empty or does not exist. Closing keeps it, with the logs. */
  public Sandbox(Path dir, Tuning tuning) {
    this.dir = dir.toAbsolutePath().normalize();
    this.tuning = tuning;
    if (!SandboxFiles.list(this.dir).isEmpty()) {
      throw new SandboxException(this.dir + " is not empty");
    }
    String classFile = Tether.class.getName().replace('.', '/') + ".class";
    SandboxFiles.copyResource("/" + classFile, tetherDir().resolve(classFile));
  }

  public Path dir() {
    return dir;
  }

  /** One ConfigNode and so many DataNodes, each of which holds a replica of every region. */
  public IotdbCluster iotdb(int dataNodes) {
    return new IotdbCluster(this, dataNodes);
  }

  public KafkaBroker broker(KafkaRelease release) {
    return new KafkaBroker(process("broker"), release);
  }

  /** A distributed worker. Workers of one {@code group} form a cluster. */
  public ConnectWorker worker(KafkaBroker broker, String group) {
    return new ConnectWorker(this, process("worker"), broker, group);
  }

  /** A PostgreSQL server. The programs must be installed. */
  public synchronized PostgresServer postgres() {
    String name = nextName("postgres");
    PostgresServer server = new PostgresServer(name, dir.resolve(name));
    endings.add(server::retire);
    return server;
  }

  /** Starts a command of {@code iotdb-wal}, with a connector's settings as its {@code --config}. */
  public JavaProcess command(
      List<String> jvmOptions, String command, Map<String, String> config, String... flags) {
    JavaProcess process = process(command);
    Path file = SandboxFiles.writeProperties(process.dir().resolve("connector.properties"), config);
    List<String> arguments = new ArrayList<>(List.of(command, "--config", file.toString()));
    arguments.addAll(List.of(flags));
    process.start(
        jvmOptions,
        Checkout.commandsClassPath(),
        "io.iotdbwal.cli.Main",
        arguments.toArray(String[]::new));
    return process;
  }

  /** Any other JVM, in a folder of its own. */
  public synchronized JavaProcess process(String kind) {
    String name = nextName(kind);
    JavaProcess process = new JavaProcess(name, dir.resolve(name), tetherDir(), tuning);
    endings.add(process::retire);
    return process;
  }

  /** Kills every process. It may be called again, and from a shutdown hook. */
  @Override
  public synchronized void close() {
    closed = true;
    endings.forEach(Runnable::run);
  }

  /** The folder for {@code plugin.path}, into which the packaged plugin is unpacked once. */
  Path pluginPath() {
    return unpacked(Checkout.pluginZip(), "plugins");
  }

  /** The same for the SQL sink. */
  Path sinkPluginPath() {
    return unpacked(Checkout.sinkZip(), "sink-plugins");
  }

  private synchronized Path unpacked(Path zip, String folder) {
    Path plugins = dir.resolve(folder);
    if (!Files.exists(plugins)) {
      SandboxFiles.unzip(zip, plugins);
    }
    return plugins;
  }

  private String nextName(String kind) {
    if (closed) {
      throw new SandboxException("The sandbox is closed");
    }
    return kind + "-" + namesInUse.merge(kind, 1, Integer::sum);
  }

  private Path tetherDir() {
    return dir.resolve("tether");
  }
}
