package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbCluster;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.IotdbUser;
import io.iotdbwal.testing.servers.JavaProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Tag names in deletes, safe clears and {@code DROP DATABASE}, under the shipped settings. */
@ExtendWith(EndToEnd.class)
class CatalogFactsIT {
  private static final String PUMP =
      "CREATE TABLE pump (%s STRING TAG, %s STRING TAG, v INT32 FIELD)";

  private Pipeline pipeline;
  private NamedCopy copy;

  @Test
  void tagsTablesAndDatabasesComeAndGo(Scenario s) {
    start(s, s.node, s.node.cluster().reader());
    IotdbClient tree = s.closeAfter(s.node.tree());
    IotdbClient table = createPumps(s, s.node);
    tree.execute("INSERT INTO " + s.database + ".d(time, v) VALUES (1, 0)");
    table.execute("INSERT INTO pump (time, unit, line, v) VALUES (1, 'a', 'b', 1)");
    table.execute("INSERT INTO pump (time, unit, line, v) VALUES (1, 'b', 'a', 2)");
    table.execute("DELETE FROM pump WHERE line = 'a'");
    table.execute("INSERT INTO pump (time, unit, v) VALUES (1, 'c', 3), (1, 'd', 4)");
    table.execute("DELETE FROM pump WHERE unit = 'c'");
    copy.awaitRows("d {v=0.0}", "{line=b, unit=a} {v=1}", "{unit=d} {v=4}");

    // The open memtable's file keeps the first order, so a resync needs the catalog's.
    table.execute("DROP TABLE pump");
    table.execute(PUMP.formatted("unit", "line"));
    table.execute("INSERT INTO pump VALUES (2, 'a', 'b', 5), (2, 'b', 'a', 6)");
    table.execute("DELETE FROM pump WHERE line = 'a'");
    tree.execute("FLUSH");
    request(s);
    assertThat(clears(copy.awaitNotified("COMPLETED", "request", 2))).containsOnly("whole_range");
    copy.awaitRows("d {v=0.0}", "{line=b, unit=a} {v=5}");

    tree.execute("DROP DATABASE " + s.database);
    tree.execute("INSERT INTO " + s.database + ".d(time, v) VALUES (3, 8)");
    table.execute("DROP DATABASE " + s.name);
    createPumps(s, s.node).execute("INSERT INTO pump VALUES (3, 'x', 'y', 7)");
    copy.awaitNotified("COMPLETED", "drop", 2);
    copy.awaitRemoved(2);
    copy.awaitRows("d {v=8.0}", "{line=x, unit=y} {v=7}");
    assertThat(pipeline.received.gaps()).isEmpty();
  }

  /** 2.0.1-beta logs the first of these deletes, and not the second. */
  @Test
  @Tag("faults")
  void deletesOfFlushedRowsHaveNamesAfterARestart(Scenario s) {
    IotdbClient table = createPumps(s, s.node);
    table.execute("CREATE TABLE other (v INT32 FIELD)");
    table.execute("INSERT INTO pump VALUES (1, 'a', 'b', 1), (1, 'b', 'a', 2), (1, 'c', 'c', 3)");
    s.node.flushAwayWal(s.name);
    start(s, s.node, s.node.cluster().reader());
    copy.awaitNotified("COMPLETED", "initial", 1);

    table.execute("INSERT INTO other VALUES (1, 0)");
    table.execute("DELETE FROM pump WHERE unit = 'a'");
    copy.awaitRows("{} {v=0}", "{line=a, unit=b} {v=1}", "{line=c, unit=c} {v=3}");
    s.node.flushAwayWal(s.name);
    table.execute("DELETE FROM pump WHERE line = 'c'");

    copy.awaitRows("{} {v=0}", "{line=a, unit=b} {v=1}");
  }

  @Test
  @Tag("faults")
  void aSafeClearSparesWhatALiftedTtlHasExpired(Scenario s) {
    IotdbNode node = s.ownNode("timestamp_precision", "us", "ttl_check_interval", "500");
    start(s, node, node.cluster().reader(), "catalog.poll.interval.ms", "200");
    IotdbClient tree = s.closeAfter(node.tree());
    IotdbClient table = createPumps(s, node);
    long day = Duration.ofDays(1).toMillis();
    long now = 1000 * System.currentTimeMillis();
    long old = now - 1000 * 30 * day;
    String insert = "INSERT INTO " + s.database + ".%s(time, v) VALUES (%d, 1), (%d, 2)";
    tree.execute(insert.formatted("short", old, now));
    tree.execute(insert.formatted("kept", 1, now));
    table.execute(
        "INSERT INTO pump VALUES (%d, 'a', 'a', 1), (%d, 'a', 'a', 2)".formatted(old, now));
    tree.execute("FLUSH");
    String[] archive = {
      "short {v=1.0}",
      "short {v=2.0}",
      "kept {v=1.0}",
      "kept {v=2.0}",
      "{line=a, unit=a} {v=1}",
      "{line=a, unit=a} {v=2}"
    };
    copy.awaitRows(archive);

    tree.execute("SET TTL TO " + s.database + ".short " + day);
    table.execute("ALTER TABLE pump SET PROPERTIES ttl=" + day);
    Path bounds = node.dataDir().resolveSibling("wal-slots/" + s.name + "/resync/expiry.json");
    await("the TTLs to be noted")
        .until(() -> Files.exists(bounds) && Files.readString(bounds).contains(".pump"));
    long partition = old / (1000 * 7 * day);
    for (String database : List.of(s.database, s.name)) {
      await("the old rows' file to go")
          .until(
              () ->
                  IotdbNode.tsFiles(node.dataDir().resolve("data"), database, partition).isEmpty());
    }
    pipeline.rest().stop(s.name);
    tree.execute("UNSET TTL FROM " + s.database + ".short");
    table.execute("ALTER TABLE pump SET PROPERTIES ttl='INF'");
    assertThat(tree.query("SELECT v FROM " + s.database + ".short")).hasSize(1);
    assertThat(table.query("SELECT * FROM pump")).hasSize(1);
    pipeline.rest().resume(s.name);
    request(s);

    assertThat(clears(copy.awaitNotified("COMPLETED", "request", 2)))
        .containsOnly("proven_deletes");
    await("the clears").until(() -> copy.deletes().size() >= 3);
    copy.awaitRows(archive);
    assertThat(copy.deletes())
        .anyMatch(
            each -> each.at("/paths/0").asText().endsWith(".kept.*") && each.get("from").isNull())
        .filteredOn(each -> !each.at("/paths/0").asText().endsWith(".kept.*"))
        .hasSizeGreaterThanOrEqualTo(2)
        .allMatch(each -> each.get("from").asLong() > now - 1000 * day)
        .allMatch(each -> each.get("from").asLong() <= now);
  }

  @Test
  @Tag("faults")
  void aDropWhileTheWorkerIsDownWaitsForIotdb(Scenario s) {
    IotdbNode node = s.ownNode();
    start(s, node, node.cluster().root());
    IotdbClient tree = s.closeAfter(node.tree());
    IotdbClient table = createPumps(s, node);
    tree.execute("INSERT INTO " + s.database + ".d(time, v) VALUES (1, 1)");
    table.execute("INSERT INTO pump VALUES (1, 'a', 'b', 1)");
    copy.awaitRows("d {v=1.0}", "{line=a, unit=b} {v=1}");
    List<Path> dropped =
        List.of(node.walFolders(s.database).get(0), node.walFolders(s.name).get(0));

    s.worker.process().kill();
    tree.execute("DROP DATABASE " + s.database);
    table.execute("DROP DATABASE " + s.name);
    tree.execute("INSERT INTO " + s.database + ".d(time, v) VALUES (2, 2)");
    await("the folders to go").until(() -> dropped.stream().noneMatch(Files::exists));
    node.process().kill();
    s.worker.start().awaitReady();
    copy.awaitNotified("IN_PROGRESS", "drop", 2);
    copy.awaitRows("d {v=1.0}", "d {v=2.0}", "{line=a, unit=b} {v=1}");
    s.worker.process().kill();
    node.start().awaitReady();
    s.worker.start().awaitReady();

    copy.awaitNotified("COMPLETED", "drop", 2);
    copy.awaitRemoved(2);
    copy.awaitRows("d {v=2.0}");
  }

  @Test
  @Tag("faults")
  void aRegionThatMigratesAwayGetsNoDelete(Scenario s) {
    IotdbCluster cluster = s.servers.iotdb(2).property("data_replication_factor", "1").start();
    List<IotdbNode> nodes = List.of(cluster.node(0), cluster.node(1));
    s.closeAfter(cluster.configNode()::kill);
    nodes.forEach(node -> s.closeAfter(node.process()::kill));
    IotdbClient tree = s.closeAfter(cluster.awaitReady().node(0).tree());
    tree.execute("INSERT INTO " + s.database + ".d(time, v) VALUES (1, 1)");
    Map<String, String> region = tree.query("SHOW DATA REGIONS").get(0);
    int from = Integer.parseInt(region.get("DataNodeId"));
    start(s, nodes.get(nodes.get(0).walFolders(s.database).isEmpty() ? 1 : 0), cluster.root());
    copy.awaitRows("d {v=1.0}");

    tree.execute(
        "MIGRATE REGION %s FROM %d TO %d".formatted(region.get("RegionId"), from, 3 - from));

    assertThat(copy.awaitNotified("SKIPPED", "drop", 1).get(0).required("message").asText())
        .contains("as after a migration");
    copy.awaitRemoved(1);
    copy.awaitRows("d {v=1.0}");
  }

  private void start(Scenario s, IotdbNode node, IotdbUser user, String... settings) {
    pipeline = s.pipeline(s.name, s.worker, node, settings);
    pipeline.config.putAll(user.connectorConfig());
    pipeline.config.put("database.include.list", "(root\\.)?" + s.name);
    pipeline.config.put("poll.interval.ms", "500");
    Map<String, String> shipped = ExampleConnector.fromJson();
    shipped.remove("name");
    shipped.forEach((key, value) -> pipeline.config.putIfAbsent(key, value));
    copy = s.closeAfter(new NamedCopy(s.broker, pipeline.start()));
  }

  private static IotdbClient createPumps(Scenario s, IotdbNode node) {
    IotdbClient table = s.closeAfter(node.table(null));
    table.execute("CREATE DATABASE " + s.name);
    table.execute("USE " + s.name);
    table.execute(PUMP.formatted("line", "unit"));
    return table;
  }

  /** As {@code verify --repair} asks, without {@code --clear}. */
  private void request(Scenario s) {
    JavaProcess command = s.command(pipeline, "resync");
    assertThat(command.awaitExit()).as(command.log()).isZero();
  }

  private static List<String> clears(List<JsonNode> notifications) {
    return notifications.stream().map(each -> each.required("clear").asText()).toList();
  }
}
