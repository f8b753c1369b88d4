package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbCluster;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** One test's share of the servers: its own database, connectors and topics, named after it. */
final class Scenario implements AutoCloseable {
  final Servers servers;
  final IotdbNode node;
  final KafkaBroker broker;
  final ConnectWorker worker;
  final String name;
  final String database;
  final RowWriter writer = new RowWriter();

  private final String test;
  private final Deque<AutoCloseable> cleanUps = new ArrayDeque<>();

  Scenario(Servers servers, String name, String test) {
    this.servers = servers;
    this.node = servers.node;
    this.broker = servers.broker;
    this.worker = servers.worker;
    this.name = name;
    this.database = "root." + name;
    this.test = test;
  }

  static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .atMost(Duration.ofSeconds(Long.getLong("patience.seconds", 120)));
  }

  /** A connector on the shared worker and DataNode, with further settings as keys and values. */
  Pipeline pipeline(String... settings) {
    return pipeline(name, worker, node, settings);
  }

  Pipeline pipeline(String connector, ConnectWorker on, IotdbNode source, String... settings) {
    Map<String, String> config = source.connectorConfig();
    config.put("topic.prefix", connector);
    // The machine's free space is not under test.
    config.put("slot.min.free.percent", "0");
    for (int i = 0; i < settings.length; i += 2) {
      config.put(settings[i], settings[i + 1]);
    }
    return closeAfter(
        new Pipeline(
            connector, config, on, new ReceivedRows(broker, config.get("topic.prefix"), writer)));
  }

  /** A worker, not yet started, in a group that belongs to this test. */
  ConnectWorker ownWorker() {
    ConnectWorker own = servers.sandbox.worker(broker, name).withJmxAgent();
    closeAfter(own.process()::kill);
    return own;
  }

  /** A running DataNode that belongs to this test, with further properties as keys and values. */
  IotdbNode ownNode(String... properties) {
    IotdbCluster own = servers.iotdb(1);
    for (int i = 0; i < properties.length; i += 2) {
      own.property(properties[i], properties[i + 1]);
    }
    closeAfter(own.configNode()::kill);
    closeAfter(own.node(0).process()::kill);
    return own.start().awaitReady().node(0);
  }

  /** Runs the {@code pin} command, and waits until it is linking. */
  JavaProcess pin(Pipeline pipeline) {
    JavaProcess pin = command(pipeline, "pin");
    pin.await("to be ready", () -> pin.log().contains("Ready"));
    return pin;
  }

  /** Starts a command of {@code iotdb-wal} with a connector's configuration. */
  JavaProcess command(Pipeline pipeline, String command, String... flags) {
    Map<String, String> config = new HashMap<>(pipeline.config);
    config.put("name", pipeline.connector);
    JavaProcess process = servers.sandbox.command(List.of(), command, config, flags);
    closeAfter(process::kill);
    return process;
  }

  /** Sends requests of so many rows to this test's database. */
  void write(int requests, int rows) {
    try (IotdbClient client = node.tree()) {
      for (int i = 0; i < requests; i++) {
        writer.write(client, database, rows);
      }
    }
  }

  /** {@link #writeAndFlush(int, int)} for one slot. */
  int writeAndFlush(int files) {
    return writeAndFlush(files, 1);
  }

  /**
   * Writes requests that fill a file each, waits for the links of so many slots, and checks that
   * IoTDB then deletes those files.
   */
  int writeAndFlush(int files, int slots) {
    write(files, RowWriter.ROWS_TO_ROLL);
    node.awaitLinked(database, slots);
    int deleted = node.flushAwayWal(database);
    assertThat(deleted).as("WAL files that IoTDB deleted").isGreaterThanOrEqualTo(files - 1);
    return deleted;
  }

  /** The shared worker's warnings about this test's database that name a cause of a gap. */
  List<String> skipWarnings(String cause) {
    return worker
        .process()
        .log()
        .lines()
        .filter(
            line ->
                line.contains(" WARN ") && line.contains(database + "-") && line.contains(cause))
        .toList();
  }

  /** Prints what was seen: the rows, then names and numbers in turn. */
  void report(ReceivedRows received, Object... counts) {
    print(new StringJoiner(", ").add(received.summary()), counts);
  }

  void report(Object... counts) {
    print(new StringJoiner(", "), counts);
  }

  <T extends AutoCloseable> T closeAfter(T resource) {
    cleanUps.push(resource);
    return resource;
  }

  @Override
  public void close() throws Exception {
    while (!cleanUps.isEmpty()) {
      cleanUps.pop().close();
    }
    servers.revive();
    worker.rest().call("GET", "/connectors", "").forEach(c -> worker.rest().delete(c.asText()));
    try (IotdbClient tree = node.tree();
        IotdbClient table = node.table(null)) {
      dropDatabases(tree);
      dropDatabases(table);
    }
    await("the regions' folders to be deleted")
        .until(
            () ->
                SandboxFiles.list(node.dataDir().resolve("wal")).stream()
                    .noneMatch(Files::isDirectory));
  }

  private void print(StringJoiner line, Object[] counts) {
    for (int i = 0; i < counts.length; i += 2) {
      line.add(counts[i] + " " + counts[i + 1]);
    }
    System.out.println("COUNTS " + test + ": " + line);
  }

  private void dropDatabases(IotdbClient client) {
    client.query("SHOW DATABASES").stream()
        .map(row -> row.get("Database"))
        .filter(database -> database.contains(name))
        .forEach(database -> client.execute("DROP DATABASE " + database));
  }
}
