package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;

import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbCluster;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Three DataNodes with two replicas of each region. Each has a worker of its own, and all
 * connectors have the same name and settings, but for the folder.
 */
final class OwnedCluster {
  /** A migration in 2.0.1-beta takes half a minute, however small the region is. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** A DataNode, and what runs beside it. */
  record Host(int id, IotdbNode node, ConnectWorker worker, Pipeline pipeline) {
    Path slot() {
      return node.dataDir().resolveSibling("wal-slots").resolve(pipeline.connector);
    }

    boolean isUp() {
      return node.process().isRunning();
    }
  }

  final List<Host> hosts = new ArrayList<>();
  private final Scenario s;
  private final IotdbCluster iotdb;

  /** Starts the servers, but no connector. */
  OwnedCluster(Scenario s) {
    this.s = s;
    iotdb = s.servers.iotdb(3).heap("1g").property("data_replication_factor", "2");
    s.closeAfter(iotdb.configNode()::kill);
    List<IotdbNode> nodes = List.of(iotdb.node(0), iotdb.node(1), iotdb.node(2));
    nodes.forEach(node -> s.closeAfter(node.process()::kill));
    iotdb.start().awaitReady();
    nodes.forEach(this::addHost);
    hosts.forEach(host -> host.worker().awaitReady());
  }

  /** Starts a further DataNode, and its connector. */
  Host addNode() {
    IotdbNode node = iotdb.addNode();
    s.closeAfter(node.process()::kill);
    Host host = addHost(node.start().awaitReady());
    host.worker().awaitReady();
    host.pipeline().start();
    return host;
  }

  Host host(int id) {
    return hosts.stream().filter(host -> host.id() == id).findAny().orElseThrow();
  }

  Host otherThan(Host host) {
    return hosts.stream()
        .filter(each -> each.id() != host.id() && each.isUp())
        .findFirst()
        .orElseThrow();
  }

  /** The host of the replica that does not own the region. */
  Host standby(ReplicaSet region) {
    return hosts.stream()
        .filter(host -> region.statuses().containsKey(host.id()) && host.id() != region.owner())
        .findAny()
        .orElseThrow();
  }

  /** As the connectors read them. */
  List<ReplicaSet> regions() {
    try (Connection connection = Connection.open(iotdb.root().settings(), null)) {
      return connection.catalog().visibleRegions();
    }
  }

  ReplicaSet region(int id) {
    return regions().stream().filter(each -> each.regionId() == id).findAny().orElseThrow();
  }

  List<ReplicaSet> ownedBy(Host host) {
    return regions().stream().filter(region -> region.owner() == host.id()).toList();
  }

  /** Null while the region has none. */
  Host leader(ReplicaSet region) {
    IotdbNode asked = anyRunning().node();
    try (IotdbClient client =
        region.database().startsWith("root.") ? asked.tree() : asked.table(null)) {
      return client.query("SHOW REGIONS").stream()
          .filter(row -> row.get("RegionId").equals(String.valueOf(region.regionId())))
          .filter(row -> row.get("Role").equals("Leader"))
          .map(row -> host(Integer.parseInt(row.get("DataNodeId"))))
          .findAny()
          .orElse(null);
    }
  }

  /** Kills a DataNode, and waits until its regions have other leaders. */
  void kill(Host host) {
    host.node().process().kill();
    awaitRegions(
        "to have other leaders",
        region -> {
          Host leader = leader(region);
          return !region.isInService(host.id()) && leader != null && leader.isUp();
        });
  }

  void restart(Host host) {
    host.node().start().awaitReady();
    awaitRegions("to be whole", OwnedCluster::isWhole);
  }

  /** Moves a replica to the node that has none, and waits until the old one is gone. */
  void migrate(ReplicaSet region, Host from) {
    Host to =
        hosts.stream()
            .filter(host -> !region.statuses().containsKey(host.id()))
            .findAny()
            .orElseThrow();
    try (IotdbClient client = to.node().tree()) {
      client.execute(
          "MIGRATE REGION %d FROM %d TO %d".formatted(region.regionId(), from.id(), to.id()));
    }
    awaitRegions(
        "to have migrated", now -> now.regionId() != region.regionId() || hasLeft(from, now));
  }

  /** Ends all that runs on a host, and deletes its DataNode's folder and its slot. */
  void destroy(Host host) {
    host.worker().process().kill();
    kill(host);
    SandboxFiles.deleteTree(host.node().dataDir());
    SandboxFiles.deleteTree(host.slot());
  }

  /** Removes a DataNode from the cluster, and waits until it has no data region. */
  void remove(Host host) {
    iotdb.remove(host.id(), otherThan(host).node());
    awaitRegions("to have left node " + host.id(), region -> hasLeft(host, region));
  }

  JavaProcess pin(Host host) {
    return s.pin(host.pipeline());
  }

  private Host addHost(IotdbNode node) {
    ConnectWorker worker = s.servers.sandbox.worker(s.broker, s.name + "-" + node.id());
    s.closeAfter(worker.process()::kill);
    Pipeline pipeline = s.pipeline(s.name, worker.withJmxAgent().start(), node);
    pipeline.config.putAll(iotdb.root().connectorConfig());
    pipeline.config.putAll(
        Map.of(
            "replicated.inserts", "owner",
            "tasks.max", "2",
            "timestamp.precision", "ms",
            "catalog.poll.interval.ms", "2000",
            "heartbeat.interval.ms", "1000",
            "poll.interval.ms", "500"));
    ExampleConnector.fillIn(pipeline.config);
    Host host = new Host(node.id(), node, worker, pipeline);
    hosts.add(host);
    return host;
  }

  private Host anyRunning() {
    return hosts.stream().filter(Host::isUp).findFirst().orElseThrow();
  }

  private void awaitRegions(String what, Predicate<ReplicaSet> condition) {
    await("the regions " + what)
        .atMost(PATIENCE)
        .pollInterval(Duration.ofSeconds(1))
        .ignoreExceptions()
        .until(() -> regions().stream().allMatch(condition));
  }

  private static boolean hasLeft(Host host, ReplicaSet region) {
    return !region.statuses().containsKey(host.id()) && isWhole(region);
  }

  private static boolean isWhole(ReplicaSet region) {
    return region.statuses().keySet().stream().filter(region::isInService).count() == 2;
  }
}
