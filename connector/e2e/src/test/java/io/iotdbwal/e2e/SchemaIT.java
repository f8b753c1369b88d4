package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.TopicReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.record.Tablet.ColumnCategory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The schema and device topics and {@code record.columns=table}, with a user who cannot write. */
@ExtendWith(EndToEnd.class)
class SchemaIT {
  private static final String CONNECTED = "iotdb_wal_connected";
  private static final String TIME = "time:TIMESTAMP:time ";
  private static final String ODD = "p.\"u`m'p";
  private static final String ODD_IN_SQL = "\"p.\"\"u`m'p\"";

  @Test
  void changesOfTablesAndAttributesReachKafka(Scenario s) throws Exception {
    Pipeline pipeline = pipeline(s, s.worker, s.node, "tasks.max", "2").start();
    CatalogCopy copy = s.closeAfter(new CatalogCopy(s.broker, pipeline));
    String table = s.name + "." + ODD_IN_SQL;
    String name = s.name + " " + ODD;
    String columns = TIME + "z\".`:STRING:tag m.k:STRING:attribute rpm:INT32:field ";
    try (IotdbClient sql = s.node.table(null)) {
      sql.execute("CREATE DATABASE " + s.name);
      sql.execute(
          "CREATE TABLE %s (\"z\"\".`\" STRING TAG, \"m.k\" STRING ATTRIBUTE, rpm INT32 FIELD)"
              .formatted(table));
      sql.execute("INSERT INTO " + table + " VALUES (1, 'a''\"`.', 'acme', 1)");
      copy.awaitEntry(name, columns + "ttl=null");
      copy.awaitEntry(ODD + " {z\".`=a'\"`.}", "{m.k=acme}");

      sql.execute("ALTER TABLE " + table + " ADD COLUMN b STRING TAG");
      copy.awaitEntry(name, columns + "b:STRING:tag ttl=null");
      sql.execute("UPDATE " + table + " SET \"m.k\" = '温''度'");
      copy.awaitEntry(ODD + " {z\".`=a'\"`.}", "{m.k=温'度}");
      sql.execute("ALTER TABLE " + table + " SET PROPERTIES TTL = 3600000");
      copy.awaitEntry(name, columns + "b:STRING:tag ttl=3600000");
      assertThat(copy.records()).as("one record for each change").isEqualTo(6);

      sql.execute("DROP TABLE " + table);
      copy.awaitState(now -> assertThat(now).containsOnlyKeys(s.name));
      sql.execute("CREATE TABLE " + table + " (b STRING TAG, a STRING TAG, rpm DOUBLE FIELD)");
      copy.awaitEntry(name, TIME + "b:STRING:tag a:STRING:tag rpm:DOUBLE:field ttl=null");

      sql.execute("DROP DATABASE " + s.name);
      copy.awaitState(now -> assertThat(now).isEmpty());
      sql.execute("CREATE DATABASE " + s.name + " WITH (TTL = 86400000)");
      copy.awaitEntry(s.name, "table ttl=86400000");
    }
    assertThat(copy.drops).hasSize(4);
    assertThat(pipeline.gauge(CONNECTED)).as("connected tasks").isEqualTo(2);
    assertThat(cleanupPolicy(s, "-schema")).isEqualTo("compact");
    assertThat(cleanupPolicy(s, "-devices")).isEqualTo("compact");
  }

  @Test
  void treeTtlsReachKafkaAndSoDoesADropWhileTheConnectorIsStopped(Scenario s) {
    Pipeline pipeline = pipeline(s, s.worker, s.node).start();
    CatalogCopy copy = s.closeAfter(new CatalogCopy(s.broker, pipeline));
    String kept = s.database + "kept";
    String path = s.database + ".`a.``\"b`.**";
    try (IotdbClient sql = s.node.tree()) {
      sql.execute("CREATE DATABASE " + kept);
      sql.execute("CREATE DATABASE " + s.database);
      sql.execute("SET TTL TO " + path + " 3600000");
      copy.awaitEntry(path, "ttl=3600000");
      assertThat(copy.state).containsOnlyKeys(kept, s.database, "root.**", path);

      pipeline.rest().stop(pipeline.connector);
      sql.execute("UNSET TTL FROM " + path);
      sql.execute("DROP DATABASE " + s.database);
      pipeline.rest().resume(pipeline.connector);
      copy.awaitState(now -> assertThat(now).containsOnlyKeys(kept, "root.**"));
      sql.execute("CREATE DATABASE " + s.database);
      copy.awaitEntry(s.database, "tree ttl=null");
    }
    assertThat(copy.drops).containsExactly(path, s.database);
    assertThat(copy.records()).as("records, of which the restart repeated none").isEqualTo(9);
  }

  @Test
  void fortySparseInsertsRightAfterCreateTableGiveOneSchema(Scenario s) {
    Pipeline pipeline =
        pipeline(
            s,
            s.worker,
            s.node,
            "record.columns",
            "table",
            "value.converter",
            "org.apache.kafka.connect.json.JsonConverter",
            "value.converter.schemas.enable",
            "true");
    pipeline.config.put("catalog.poll.interval.ms", "3600000"); // Only a request shows the table.
    pipeline.start();
    await("the first poll").until(() -> pipeline.gauge(CONNECTED) == 1);
    List<String> columns = List.of("line", "maker", "f0", "f1", "f2", "f3", "f4");
    try (IotdbClient sql = s.node.table(null)) {
      sql.execute("CREATE DATABASE " + s.name);
      sql.execute(
          ("CREATE TABLE %s.pump (line STRING TAG, maker STRING ATTRIBUTE, f0 TEXT FIELD,"
                  + " f1 TEXT FIELD, f2 TEXT FIELD, f3 STRING FIELD, f4 STRING FIELD)")
              .formatted(s.name));
      for (int time = 0; time < 40; time++) {
        List<String> named = subset(columns, time);
        sql.execute(
            "INSERT INTO %s.pump (time, %s) VALUES (%d, '%s')"
                .formatted(s.name, String.join(", ", named), time, String.join("', '", named)));
      }
    }
    List<JsonNode> records = awaitRows(s, 40);

    assertThat(records.stream().map(record -> record.required("schema")).distinct()).hasSize(1);
    for (JsonNode record : records) {
      JsonNode row = record.required("payload");
      List<String> named = subset(columns, row.required("time").asInt());
      assertThat(columns)
          .filteredOn(column -> column.equals(row.findPath(column).textValue()))
          .isEqualTo(named);
      assertThat(row.required("attributes").has("maker")).isEqualTo(named.contains("maker"));
    }
  }

  /** A tablet's names pass through no SQL parser, and its first insert creates the table. */
  @Test
  void tabletWithCapitalsHasTheColumnsOfTheCatalog(Scenario s) {
    pipeline(s, s.worker, s.node, "record.columns", "table").start();
    Tablet tablet =
        new Tablet(
            "Pump",
            List.of("Line", "RPM"),
            List.of(TSDataType.STRING, TSDataType.INT32),
            List.of(ColumnCategory.TAG, ColumnCategory.FIELD),
            1);
    tablet.addTimestamp(0, 1);
    tablet.addValue("Line", 0, "A");
    tablet.addValue("RPM", 0, 900);
    try (IotdbClient sql = s.node.table(null)) {
      sql.execute("CREATE DATABASE " + s.name);
      sql.execute("USE " + s.name);
      sql.insert(tablet);
    }
    List<JsonNode> rows = awaitRows(s, 1);

    assertThat(rows.get(0).required("table").asText()).isEqualTo("pump");
    assertThat(rows.get(0).required("tags")).hasToString("{\"line\":\"A\"}");
    assertThat(rows.get(0).required("values")).hasToString("{\"rpm\":900}");
  }

  /** A poll that met a half-done statement, or a half-started IoTDB, could look like a drop. */
  @Test
  @Tag("faults")
  void manyDevicesAreSentOnceThroughAlterationsAndKills(Scenario s) {
    int devices = 20_000;
    IotdbNode node = s.ownNode();
    ConnectWorker worker = s.ownWorker().exactlyOnce().start().awaitReady();
    Pipeline pipeline = pipeline(s, worker, node, "skipped.operations", "insert");
    CatalogCopy copy = s.closeAfter(new CatalogCopy(s.broker, pipeline));
    String table = s.name + ".pump";
    try (IotdbClient sql = node.table(null)) {
      sql.execute("CREATE DATABASE " + s.name);
      sql.execute(
          "CREATE TABLE " + table + " (id STRING TAG, maker STRING ATTRIBUTE, v INT32 FIELD)");
      for (int from = 0; from < devices; from += 1000) {
        sql.execute(
            IntStream.range(from, from + 1000)
                .mapToObj("(1, 'd%d', 'acme', 1)"::formatted)
                .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
      }
      pipeline.start();
      copy.awaitState(now -> assertThat(now.size()).isEqualTo(devices + 2));
      for (int i = 0; i < 30; i++) {
        String category = List.of("TAG", "ATTRIBUTE", "FIELD").get(i % 3);
        sql.execute("ALTER TABLE %s ADD COLUMN c%d STRING %s".formatted(table, i, category));
        sql.execute("ALTER TABLE %s SET PROPERTIES TTL = %d".formatted(table, (1L << 60) + i));
      }
      copy.awaitState(
          now -> assertThat(now.get(s.name + " pump")).endsWith("" + ((1L << 60) + 29)));
    }
    int before = copy.records();

    node.process().kill();
    await("the gauge to fall").until(() -> pipeline.gauge(CONNECTED) == 0);
    // A new task polls with no back-off, so these meet IoTDB at each stage of its start.
    node.start();
    await("the gauge to rise")
        .until(
            () -> {
              long polls = firstPolls(worker);
              pipeline.rest().call("POST", "/connectors/" + s.name + "/tasks/0/restart", "");
              await("a poll").until(() -> firstPolls(worker) > polls);
              return pipeline.gauge(CONNECTED) == 1;
            });
    node.awaitReady();
    worker.process().kill();
    try (IotdbClient sql = node.table(null)) {
      sql.execute("UPDATE " + table + " SET maker = 'bolt' WHERE id = 'd7'");
      sql.execute("DELETE DEVICES FROM " + table + " WHERE id = 'd8'");
    }
    worker.start().awaitReady();
    copy.awaitEntry("pump {id=d7}", "{maker=bolt}");

    assertThat(copy.drops).containsExactly("pump {id=d8}");
    assertThat(copy.records() - before).as("records after the kills").isEqualTo(3);
    assertThat(before).isLessThanOrEqualTo(devices + 2 + 60);
  }

  private static List<JsonNode> awaitRows(Scenario s, int count) {
    List<JsonNode> records = new ArrayList<>();
    try (TopicReader data = s.broker.read(s.name + "\\..*")) {
      await(count + " rows")
          .until(
              () -> {
                data.drain(record -> records.add(JsonText.parse(record.value())));
                return records.size() >= count;
              });
    }
    return records;
  }

  /** The shipped topic groups, and a connection that is polled ten times a second. */
  private static Pipeline pipeline(Scenario s, ConnectWorker on, IotdbNode node, String... more) {
    Pipeline pipeline = s.pipeline(s.name, on, node, more);
    ExampleConnector.fromJson()
        .forEach(
            (key, value) -> {
              if (key.startsWith("topic.creation.")) {
                pipeline.config.put(key, value);
              }
            });
    pipeline.config.putAll(node.cluster().reader().connectorConfig());
    pipeline.config.put("catalog.poll.interval.ms", "100");
    pipeline.config.put("database.include.list", "(root\\.)?" + s.name + ".*");
    return pipeline;
  }

  /** A task logs how its first poll went. */
  private static long firstPolls(ConnectWorker worker) {
    return worker.process().log().lines().filter(line -> line.contains("CatalogPoller")).count();
  }

  /** Another subset for each number, always with a field. */
  private static List<String> subset(List<String> columns, int number) {
    return columns.stream()
        .filter(each -> (4 + 3 * number >> columns.indexOf(each) & 1) == 1)
        .toList();
  }

  private static String cleanupPolicy(Scenario s, String suffix)
      throws ExecutionException, InterruptedException {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, s.name + suffix);
    try (Admin admin = s.broker.admin()) {
      return admin
          .describeConfigs(List.of(topic))
          .all()
          .get()
          .get(topic)
          .get("cleanup.policy")
          .value();
    }
  }
}
