package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbCluster;
import io.iotdbwal.testing.servers.IotdbNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** IoTDB goes down under a running connector. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class IotdbFaultIT {
  private static final int ROWS = 40;

  @Test
  void restartsAndKills(Scenario s) {
    Pipeline pipeline = s.pipeline().start();
    Random random = new Random(Long.getLong("seed", 7));
    Load writes =
        s.closeAfter(
            new Load(s.node, Duration.ZERO, client -> s.writer.write(client, s.database, ROWS)));
    Load flushes =
        s.closeAfter(new Load(s.node, Duration.ofSeconds(1), client -> client.execute("FLUSH")));

    List<Boolean> graceful = List.of(true, false, false, true, false, false);
    for (boolean gracefully : graceful) {
      writes.awaitMore(50 + random.nextInt(200));
      if (gracefully) {
        s.node.process().stop();
      } else {
        s.node.process().kill();
      }
      s.node.start().awaitReady();
    }
    writes.awaitMore(50);
    writes.close();
    flushes.close();

    pipeline.assertNothingLost(s.database);
    pipeline.awaitSlotDrained();
    assertThat(pipeline.received.repeated()).isZero();
    assertThat(pipeline.gauge("iotdb_wal_unproven_files")).isZero();
    long stops = graceful.stream().filter(Boolean::booleanValue).count();
    s.report(pipeline.received, "graceful restarts", stops, "kills", graceful.size() - stops);
  }

  @Test
  void leaderOfTwoReplicasKilledAndBroughtBack(Scenario s) {
    IotdbCluster cluster = s.servers.iotdb(2).start();
    List<IotdbNode> nodes = List.of(cluster.node(0), cluster.node(1));
    s.closeAfter(cluster.configNode()::kill);
    nodes.forEach(node -> s.closeAfter(node.process()::kill));
    cluster.awaitReady();
    List<Pipeline> pipelines = new ArrayList<>();
    for (IotdbNode node : nodes) {
      pipelines.add(
          s.pipeline(
                  s.name + "n" + pipelines.size(),
                  s.worker,
                  node,
                  "topic.prefix",
                  s.name,
                  "replicated.inserts",
                  "skip")
              .start());
    }
    // Both connectors write to the same topics, so either pipeline sees all records.
    Pipeline both = pipelines.get(0);
    for (IotdbNode node : nodes) {
      try (IotdbClient client = node.tree()) {
        // The schema region has no majority with one node, so each node caches both devices first.
        for (int i = 0; i < 4; i++) {
          s.writer.write(client, s.database, ROWS);
        }
      }
    }
    IotdbNode leader = leader(nodes, nodes.get(0));
    IotdbNode follower = nodes.get(1 - nodes.indexOf(leader));
    Load writes =
        s.closeAfter(
            new Load(
                follower,
                Duration.ofMillis(50),
                client -> s.writer.write(client, s.database, ROWS)));
    writes.awaitMore(80);

    leader.process().kill();
    await("the follower to lead").until(() -> leader(nodes, follower) == follower);
    writes.awaitMore(80);
    leader.start().awaitReady();
    writes.awaitMore(80);
    writes.close();
    assertLogsEveryRow(s, leader);

    pipelines.forEach(pipeline -> pipeline.assertNothingLost(s.database));
    both.received.read();
    s.report(
        both.received,
        "records by node",
        both.received.rowsByNode(),
        "failed requests",
        writes.failed());
    assertThat(both.received.rowsByNode()).as("both nodes led").hasSize(2);
    // IoTDB itself may send the request that the kill cut off once more, to the new leader.
    assertThat(both.received.repeated()).isLessThanOrEqualTo(ROWS);
  }

  /** Shows, through a connector that skips nothing, that this node's WAL has both nodes' writes. */
  private static void assertLogsEveryRow(Scenario s, IotdbNode node) {
    s.pipeline(s.name + "all", s.worker, node).start().awaitAllRows();
  }

  private static IotdbNode leader(List<IotdbNode> nodes, IotdbNode asked) {
    try (IotdbClient client = asked.tree()) {
      List<String> ports =
          await("a leader")
              .until(
                  () ->
                      client.query("SHOW DATA REGIONS").stream()
                          .filter(region -> "Leader".equals(region.get("Role")))
                          .map(region -> region.get("RpcPort"))
                          .toList(),
                  leaders -> leaders.size() == 1);
      return nodes.get(ports.contains(String.valueOf(nodes.get(0).rpcPort())) ? 0 : 1);
    }
  }
}
