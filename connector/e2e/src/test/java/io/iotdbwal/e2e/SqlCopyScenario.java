package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.JavaProcess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The SQL sink's copy equals SELECT. A subclass gives the database. */
@ExtendWith(EndToEnd.class)
abstract class SqlCopyScenario {
  private static final Map<String, String> SHORT_WAIT = Map.of("schema.wait.ms", "3000");
  private static final Map<String, String> JSON_WITH_SCHEMAS =
      Map.of(
          "value.converter", "org.apache.kafka.connect.json.JsonConverter",
          "value.converter.schemas.enable", "true");

  /** The sink's settings for an empty database. */
  abstract Map<String, String> newDatabase(Scenario s, String name);

  @Test
  void everyTypeAndKindOfChangeInEveryFormat(Scenario s) {
    RecipeData data = new RecipeData(s);
    s.node.flushAwayWal(s.database);
    s.node.flushAwayWal(s.name);
    List<SqlCopy> copies = new ArrayList<>();
    copies.add(copy(s, "row", Map.of(), Map.of()));
    copies.add(
        copy(
            s,
            "point",
            Map.of(),
            Map.of("value.converter", "org.apache.kafka.connect.converters.ByteArrayConverter")));
    Map<String, String> untyped = new HashMap<>(JSON_WITH_SCHEMAS);
    untyped.put("record.types", "false");
    untyped.put("record.encoding", "struct");
    copies.add(copy(s, "tablet", untyped, JSON_WITH_SCHEMAS));
    awaitEqual(s, copies, "after the snapshot", data::select);

    data.write();
    data.writeSpecialFloats();
    data.delete();
    awaitEqual(s, copies, "after the deletes", data::select);

    try (IotdbClient tree = s.node.tree();
        IotdbClient table = s.node.table(s.name)) {
      table.execute("UPDATE pump SET maker = 'updated' WHERE line = 'b'");
      copies.forEach(copy -> runRecipeQueries(s, copy, tree, table));
      alterTable(s, table, copies);
      recreateDatabases(s, tree, table, copies);
    }
  }

  @Test
  void aSnapshotAndARepairedGapUnderASeededLoad(Scenario s) {
    underLoad(s, s.worker, SHORT_WAIT, rig -> {});
  }

  /** {@code fault} is called after each of the ten kills, while the load goes on. */
  void killTenTimes(Scenario s, ConnectWorker worker, IntConsumer fault) {
    worker.withSink().start().awaitReady();
    underLoad(
        s,
        worker,
        Map.of(),
        rig -> {
          // Without pin each kill is a gap, whose repair would hide a loss of the sink's.
          JavaProcess pin = s.pin(rig.pipeline);
          for (int kill = 1; kill <= 10; kill++) {
            awaitProgress(s, worker);
            rig.writer.awaitRounds(kill);
            worker.process().kill();
            worker.start();
            fault.accept(kill);
            worker.awaitReady();
          }
          rig.catchUp();
          assertThat(rig.gapIds()).isEmpty();
          pin.stop();
        });
  }

  /** Waits until the sink has applied more, as its consumer group is told. */
  static void awaitProgress(Scenario s, ConnectWorker worker) {
    Supplier<Long> applied =
        () ->
            worker
                .rest()
                .call("GET", "/connectors/" + s.name + "-copy/offsets", "")
                .findValues("kafka_offset")
                .stream()
                .mapToLong(offset -> offset.asLong())
                .sum();
    long before = applied.get();
    Scenario.await("the sink to go on").until(() -> applied.get() > before);
  }

  private void underLoad(
      Scenario s, ConnectWorker worker, Map<String, String> ofSink, Consumer<ResyncRig> faults) {
    ResyncRig rig = new ResyncRig(s, s.node, worker, "snapshot.max.bytes.per.second", "200000");
    rig.pipeline.config.putAll(s.node.cluster().reader().connectorConfig());
    rig.pipeline.config.put("catalog.poll.interval.ms", "1000");
    rig.writeHistory(100);
    rig.writer.start();
    rig.pipeline.start();
    SqlCopy copy = new SqlCopy(worker, s.name, List.of(newDatabase(s, s.name), ofSink));
    rig.awaitCompleted("initial", Plant.REGIONS);
    faults.accept(rig);
    rig.catchUp();
    awaitEqual(s, List.of(copy), "after the snapshot", rig.plant::select);

    rig.loseRounds(30);
    Difference lost = rig.difference();
    assertThat(lost.missing()).as("lost inserts").isNotEmpty();
    assertThat(lost.extra()).as("lost deletes").isNotEmpty();
    rig.resume();
    rig.awaitGapsIn("repaired_gaps", "repair");
    rig.assertEqualsSelect();
    awaitEqual(s, List.of(copy), "after the repair", rig.plant::select);
    copy.eventually(
        "to list the gaps as repaired",
        now ->
            assertThat(now.query("SELECT id, state FROM iotdb_gaps"))
                .containsExactlyInAnyOrderElementsOf(
                    rig.gapIds().stream()
                        .map(id -> Map.of("id", id, "state", "repaired"))
                        .toList()));
    rig.report("repair", "before the repair", lost);
  }

  /** A source with the shipped settings and a connection, and a sink on its topics. */
  private SqlCopy copy(
      Scenario s, String format, Map<String, String> ofSource, Map<String, String> ofSink) {
    String prefix = s.name + format;
    Pipeline source = s.pipeline(prefix, s.worker, s.node, "record.format", format);
    source.config.putAll(s.node.cluster().reader().connectorConfig());
    source.config.put("catalog.poll.interval.ms", "500");
    source.config.putAll(ofSource);
    ExampleConnector.fillIn(source.config);
    source.start();
    return new SqlCopy(s.worker, prefix, List.of(newDatabase(s, prefix), SHORT_WAIT, ofSink));
  }

  private static void runRecipeQueries(
      Scenario s, SqlCopy copy, IotdbClient tree, IotdbClient table) {
    RecipePage page =
        RecipePage.read("postgresql.md")
            .with("plant_pump", s.name + "_pump")
            .with("root_plant", "root_" + s.name);
    var pumps = table.query("SELECT line, unit, time, rpm, maker FROM pump WHERE rpm IS NOT NULL");
    assertThat(pumps).map(row -> row.get("maker")).contains("acme", "updated", null);
    List<Map<String, String>> flows = new ArrayList<>();
    Select.tree(tree, s.database)
        .forEach(
            (cell, value) -> {
              if (cell.column().equals("flow")) {
                flows.add(
                    Map.of(
                        "device", cell.device().get(0), "time", "" + cell.time(), "flow", value));
              }
            });
    copy.eventually(
        "to answer the recipe's queries",
        now -> {
          assertThat(now.query(page.sql(0))).containsExactlyInAnyOrderElementsOf(pumps);
          assertThat(now.query(page.sql(1)))
              .isNotEmpty()
              .containsExactlyInAnyOrderElementsOf(flows);
          assertThat(now.query(page.sql(2))).isEmpty();
        });
  }

  private static void alterTable(Scenario s, IotdbClient table, List<SqlCopy> copies) {
    for (String statement :
        List.of(
            "CREATE TABLE valve(\"order\" STRING TAG, \"select\" INT32 FIELD)",
            "INSERT INTO valve(time, \"order\", \"select\") VALUES (1, 'a', 1), (1, 'b', 2), (1, null, 3)",
            "ALTER TABLE valve ADD COLUMN bay STRING TAG",
            "ALTER TABLE valve ADD COLUMN \"o\"\"d d\" TEXT FIELD",
            "INSERT INTO valve(time, \"order\", bay, \"o\"\"d d\") VALUES (1, 'a', 'x', 'new'), (1, 'a', 'y', 'new'), (1, 'b', null, 'merged')",
            "DELETE FROM valve WHERE bay = 'y'",
            "DELETE DEVICES FROM valve WHERE \"order\" IS NULL")) {
      table.execute(statement);
    }
    awaitValves(s, table, copies, 3);
    table.execute("DROP TABLE valve");
    table.execute(
        "CREATE TABLE valve(bay STRING TAG, \"order\" STRING TAG, \"select\" TEXT FIELD)");
    table.execute(
        "INSERT INTO valve(time, bay, \"order\", \"select\") VALUES (1, 'a', 'b', 'p'), (1, 'b', 'a', 'q')");
    table.execute("DELETE FROM valve WHERE bay = 'a'");
    awaitValves(s, table, copies, 1);
  }

  private static void awaitValves(Scenario s, IotdbClient table, List<SqlCopy> copies, int count) {
    List<Map<String, String>> valves = table.query("SELECT * FROM valve");
    assertThat(valves).hasSize(count);
    for (SqlCopy copy : copies) {
      copy.eventually(
          "to have the valves",
          now ->
              assertThat(now.rows(s.name + "_valve")).containsExactlyInAnyOrderElementsOf(valves));
    }
  }

  /** The new rows have the devices and times of old ones, and other types. */
  private static void recreateDatabases(
      Scenario s, IotdbClient tree, IotdbClient table, List<SqlCopy> copies) {
    tree.execute("DROP DATABASE " + s.database);
    tree.execute("INSERT INTO " + s.database + ".p1(time, flow) VALUES (6, 'text')");
    table.execute("DROP DATABASE " + s.name);
    table.execute("CREATE DATABASE " + s.name);
    table.execute("USE " + s.name);
    table.execute("CREATE TABLE pump(unit STRING TAG, line STRING TAG, rpm DOUBLE FIELD)");
    table.execute("INSERT INTO pump(time, unit, line, rpm) VALUES (6, '1', 'a', 0.5)");
    Map<Cell, String> cells = Select.tree(tree, s.database);
    cells.putAll(Select.pumps(table));
    assertThat(cells).hasSize(2);
    awaitEqual(s, copies, "after the drop", () -> cells);
    for (SqlCopy copy : copies) {
      copy.eventually(
          "to lose all else",
          now -> {
            assertThat(now.rows(s.name + "_pump")).hasSize(1);
            assertThat(now.rows(s.name + "_valve")).isEmpty();
            assertThat(now.rows(s.name + "_pump_attributes")).isEmpty();
          });
    }
  }

  private static void awaitEqual(
      Scenario s, List<SqlCopy> copies, String when, Supplier<Map<Cell, String>> select) {
    Map<Cell, String> expected = select.get();
    assertThat(expected).isNotEmpty();
    for (SqlCopy copy : copies) {
      copy.eventually(
          "to equal SELECT " + when,
          now -> new Difference(now.cells(s.name), expected).assertEmpty());
    }
  }
}
