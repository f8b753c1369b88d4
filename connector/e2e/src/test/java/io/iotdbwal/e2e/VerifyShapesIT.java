package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbCluster;
import io.iotdbwal.testing.servers.IotdbNode;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The {@code verify} command on schemas and clusters that are hard to query. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class VerifyShapesIT {
  @Test
  void keywordsConstantsAndStarsInTreeNames(Scenario s) {
    List<String> names =
        List.of(
            "root",
            "select",
            "null",
            "true",
            "now",
            "nan",
            "1d",
            "1e3",
            "0x1F",
            "Device",
            "c0",
            "a*",
            "*",
            "a:b#c@{d}",
            "$1",
            "%s",
            "温度");
    Pipeline pipeline = VerifyRun.connect(s, s.pipeline()).start();
    try (IotdbClient tree = s.node.tree()) {
      for (String name : names) {
        tree.execute(
            "INSERT INTO %s.`%s`(time, `%2$s`, ab) VALUES (1, 1, 2)".formatted(s.database, name));
      }
    }

    assertEqual(s, pipeline, 2 * names.size());
  }

  @Test
  void aliasesTemplatesAndASeriesThatWasCreatedAgain(Scenario s) {
    Pipeline pipeline = VerifyRun.connect(s, s.pipeline()).start();
    try (IotdbClient tree = s.node.tree()) {
      run(
          s,
          tree,
          "CREATE TIMESERIES $.a.v(speed) INT32",
          "INSERT INTO $.a(time, v) VALUES (1, 1)",
          "INSERT INTO $.a(time, speed) VALUES (2, 2)",
          "CREATE DEVICE TEMPLATE shapes ALIGNED (x INT32, y TEXT)",
          "SET DEVICE TEMPLATE shapes TO $.t",
          "INSERT INTO $.t.d1(time, x, y) ALIGNED VALUES (1, 1, 'a'), (2, 2, 'b')",
          "INSERT INTO $.t.d2(time, x) ALIGNED VALUES (1, 1)",
          "INSERT INTO $.t.d3(time, x) ALIGNED VALUES (1, 1)",
          "DEACTIVATE DEVICE TEMPLATE shapes FROM $.t.d3",
          "INSERT INTO $.c(time, v) VALUES (1, 1)",
          "DELETE TIMESERIES $.c.v",
          "INSERT INTO $.c(time, v) VALUES (2, 'text')");
    }

    assertEqual(s, pipeline, 8);
  }

  @Test
  void tablesWithoutFieldsAndColumnsThatWereCreatedAgain(Scenario s) {
    Pipeline pipeline = VerifyRun.connect(s, s.pipeline()).start();
    try (IotdbClient table = s.node.table(null)) {
      run(
          s,
          table,
          "CREATE DATABASE " + s.name,
          "USE " + s.name,
          "CREATE TABLE nofields (a STRING TAG, b STRING ATTRIBUTE)",
          "INSERT INTO nofields(time, a, b) VALUES (1, 'a', 'b')",
          "CREATE TABLE nothing ()",
          "CREATE TABLE stars (a STRING TAG, v INT32 FIELD)",
          "INSERT INTO stars(time, a, v) VALUES (1, '*', 1), (1, '**', 2), (1, 'a*', 3), (1, 'ab', 4)",
          "CREATE TABLE again (a STRING TAG, b STRING TAG, v INT32 FIELD)",
          "INSERT INTO again(time, a, b, v) VALUES (1, 'a', 'b', 1), (2, 'a', 'c', 1)",
          "DELETE FROM again WHERE b = 'c'",
          "DROP TABLE again",
          "CREATE TABLE again (b STRING TAG, v TEXT FIELD)",
          "INSERT INTO again(time, b, v) VALUES (1, 'b', 'x')");
    }

    assertEqual(s, pipeline, 5);
  }

  @Test
  void moreSeriesThanIotdbHasMemoryToReadAtOnce(Scenario s) {
    IotdbNode node = s.ownNode("wal_file_size_threshold_in_byte", "31457280");
    Pipeline pipeline = VerifyRun.on(s, s.name, node).start();
    String narrow =
        "(time, " + join(10, i -> "m" + i) + ") ALIGNED VALUES (1, " + join(10, i -> "" + i) + ")";
    String names = join(1000, i -> "m" + i);
    String values = " VALUES (1, " + join(1000, i -> "" + i) + ")";
    try (IotdbClient tree = node.tree();
        IotdbClient table = node.table(null)) {
      IntStream.range(0, 200).forEach(i -> run(s, tree, "INSERT INTO $.many.d" + i + narrow));
      run(s, tree, "INSERT INTO $.wide.d(time, " + names + ") ALIGNED" + values);
      run(
          s,
          table,
          "CREATE DATABASE " + s.name,
          "USE " + s.name,
          "CREATE TABLE t (" + join(1000, i -> "m" + i + " INT32 FIELD") + ")",
          "INSERT INTO t(time, " + names + ")" + values);
    }

    assertEqual(s, pipeline, 4000);
    assertThat(node.process().log()).doesNotContain("not enough memory");
    try (IotdbClient tree = node.tree()) {
      assertThatThrownBy(() -> tree.query("SELECT * FROM " + s.database + ".** ALIGN BY DEVICE"))
          .hasStackTraceContaining("not enough memory");
    }
    assertThat(node.process().log()).contains("not enough memory");
  }

  @Test
  void twoReplicasInNanosecondsUntilANodeIsDown(Scenario s) {
    IotdbCluster cluster = s.servers.iotdb(2).property("timestamp_precision", "ns");
    cluster.property("data_replication_factor", "2");
    List<IotdbNode> nodes = List.of(cluster.node(0), cluster.node(1));
    s.closeAfter(cluster.configNode()::kill);
    nodes.forEach(node -> s.closeAfter(node.process()::kill));
    cluster.start().awaitReady();
    Pipeline one = VerifyRun.on(s, s.name + "n1", nodes.get(0)).start();
    Pipeline two = VerifyRun.on(s, s.name + "n2", nodes.get(1)).start();
    try (IotdbClient tree = nodes.get(0).tree()) {
      run(
          s,
          tree,
          "INSERT INTO $.d(time, v) VALUES (1, 1), (2, 1), (now(), 1)",
          "DELETE FROM $.d.v WHERE time = 2");
      assertThat(VerifyRun.json(s, one, "--from=2020-01-01T00:00:00Z").exits(0).outcomes())
          .isEqualTo(Map.of("equal", 1L));
      try (HotCells hot = new HotCells(nodes.get(0), s.database)) {
        await("some writes").until(() -> hot.statements() > 100);
        VerifyRun.json(s, one).exits(0);
        VerifyRun.json(s, two).exits(0);
      }

      nodes.get(1).process().kill();
      await("IoTDB to notice")
          .until(() -> tree.query("SHOW DATANODES").toString().contains("Unknown"));
    }

    assertThat(VerifyRun.text(s, one, "--timeout=5").exits(4).output())
        .contains("A DataNode that is not running");
  }

  /** With and without an end, which takes further queries. */
  private static void assertEqual(Scenario s, Pipeline pipeline, long cells) {
    assertThat(VerifyRun.json(s, pipeline).exits(0).outcomes()).isEqualTo(Map.of("equal", cells));
    assertThat(VerifyRun.json(s, pipeline, "--to=100").exits(0).outcomes())
        .isEqualTo(Map.of("equal", cells));
  }

  /** A dollar sign stands for the tree database. */
  private static void run(Scenario s, IotdbClient client, String... statements) {
    for (String sql : statements) {
      client.execute(sql.replace("$", s.database));
    }
  }

  private static String join(int count, IntFunction<String> each) {
    return IntStream.range(0, count).mapToObj(each).collect(Collectors.joining(", "));
  }
}
