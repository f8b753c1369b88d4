package io.iotdbwal.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.SandboxException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.exception.write.WriteProcessException;
import org.apache.tsfile.write.TsFileWriter;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.IMeasurementSchema;
import org.apache.tsfile.write.schema.MeasurementSchema;

/** What the demo shows, step by step. Each step checks its outcome. */
final class Tour {
  static final String TREE_DATABASE = "root.factory";
  static final String TABLE_DATABASE = "plant";

  private final Stage stage;
  private final Feed feed;

  Tour(Stage stage, Feed feed) {
    this.stage = stage;
    this.feed = feed;
  }

  void run() {
    try (IotdbClient tree = stage.node().tree();
        IotdbClient table = stage.node().table(null)) {
      heading("1. A snapshot: IoTDB holds data before the connector starts");
      snapshot(tree);
      heading("2. Live changes: each statement, then its record as a Kafka consumer gets it");
      treeModel(tree);
      heading("3. The same in the table model");
      tableModel(table);
      heading("4. A load: the rows of a loaded TsFile are in no WAL file");
      load(tree);
      Outages outages = new Outages(stage, feed, tree);
      heading("5. An outage: IoTDB deletes WAL that was not read yet, and the slot keeps it");
      outages.withinSlot();
      heading("6. A gap: a longer outage overruns the slot, which this demo limits to 1 MiB");
      outages.beyondSlot();
      heading("7. The gap repairs itself: its time range is cleared and sent again from TsFiles");
      outages.repair();
    }
    heading("8. The proof: verify applies the topics and compares the result with SELECT");
    verify();
    heading("9. A copy in SQL: the sink applies the same topics to a DuckDB file");
    new SqlCopy(stage).show();
  }

  private void verify() {
    System.out.println(
        "$ iotdb-wal verify --config connector.properties --bootstrap-server "
            + stage.broker().address());
    JavaProcess verify = stage.startVerify();
    int status = verify.awaitExit();
    verify.log().lines().forEach(line -> System.out.println("  " + line));
    Checks.require(status == 0, "verify ended with status " + status);
  }

  private void snapshot(IotdbClient tree) {
    execute(
        tree,
        "INSERT INTO root.factory.oven(time, temp)"
            + " VALUES (1767225000000, 20.5), (1767225300000, 140.5)");
    int deleted = stage.node().flushAwayWal(TREE_DATABASE);
    Checks.require(deleted > 0, "IoTDB deleted no WAL file");
    System.out.println("  Ran FLUSH. IoTDB deleted its WAL, so these rows are only in a TsFile.");
    System.out.println("  Starting the connector with a connection to IoTDB, and:");
    new TreeMap<>(Stage.SETTINGS)
        .forEach((key, value) -> System.out.println("    " + key + "=" + value));
    stage.startConnector();
    showResync(
        "initial",
        """
        {"device": "root.factory.oven", "time": 1767225000000, "values": {"temp": 20.5}}""",
        """
        {"device": "root.factory.oven", "time": 1767225300000, "values": {"temp": 140.5}}""");
  }

  private void treeModel(IotdbClient tree) {
    show(
        tree,
        "INSERT INTO root.factory.oven(time, temp, door_open) VALUES (1767225600000, 212.5, false)",
        """
        {"op": "insert", "device": "root.factory.oven", "time": 1767225600000,
         "values": {"temp": 212.5, "door_open": false}}""");
    show(
        tree,
        "DELETE FROM root.factory.oven.temp WHERE time <= 1767225000000",
        """
        {"op": "delete", "delete": [{"paths": ["root.factory.oven.temp"], "to": 1767225000000}]}""");
  }

  private void tableModel(IotdbClient table) {
    execute(table, "CREATE DATABASE " + TABLE_DATABASE);
    execute(table, "USE " + TABLE_DATABASE);
    execute(table, "CREATE TABLE pump(line STRING TAG, rpm INT32 FIELD, state STRING FIELD)");
    show(
        table,
        "INSERT INTO pump(time, line, rpm, state) VALUES (1767225600000, 'a', 900, 'ok')",
        """
        {"op": "insert", "database": "plant", "table": "pump", "time": 1767225600000,
         "tags": {"line": "a"}, "values": {"rpm": 900, "state": "ok"}}""");
    show(
        table,
        "DELETE FROM pump WHERE line = 'a'",
        """
        {"op": "delete", "table": "pump",
         "delete": [{"match": [{"tag": 1, "is": "equal", "value": "a"}]}]}""");
  }

  private void load(IotdbClient tree) {
    Path file = stage.dir().resolve("kiln.tsfile");
    writeTsFile(file, "root.factory.kiln", Map.of(1767139200000L, 850.5, 1767139260000L, 910.5));
    execute(tree, "LOAD '" + file.toString().replace("'", "''") + "'");
    showResync(
        "load",
        """
        {"device": "root.factory.kiln", "time": 1767139200000, "values": {"temp": 850.5}}""",
        """
        {"device": "root.factory.kiln", "time": 1767139260000, "values": {"temp": 910.5}}""");
  }

  private void show(IotdbClient client, String sql, String expected) {
    execute(client, sql);
    JsonNode record = feed.next(1).get(0);
    Checks.requireFields(record, expected);
    Checks.requireFields(record, "{\"source\": {\"snapshot\": null}}");
  }

  private void showResync(String reason, String... expected) {
    List<JsonNode> rows = feed.next(expected.length);
    for (int i = 0; i < expected.length; i++) {
      Checks.requireFields(rows.get(i), expected[i]);
      Checks.requireFields(rows.get(i), "{\"source\": {\"snapshot\": \"" + reason + "\"}}");
    }
    feed.readUntil(
        "the notification that the resync is completed",
        () -> !feed.completed(reason).isEmpty(),
        record -> Checks.require(false, "a further record came: " + record.value()));
    feed.printNotifications();
  }

  private static void writeTsFile(Path file, String device, Map<Long, Double> temperatures) {
    IMeasurementSchema temp = new MeasurementSchema("temp", TSDataType.DOUBLE);
    Tablet tablet = new Tablet(device, List.of(temp), temperatures.size());
    int row = 0;
    for (Map.Entry<Long, Double> each : new TreeMap<>(temperatures).entrySet()) {
      tablet.addTimestamp(row, each.getKey());
      tablet.addValue(row++, 0, each.getValue().doubleValue());
    }
    try (TsFileWriter writer = new TsFileWriter(file.toFile())) {
      writer.registerTimeseries(device, temp);
      writer.writeTree(tablet);
    } catch (IOException | WriteProcessException e) {
      throw new SandboxException("Cannot write " + file, e);
    }
  }

  private static void execute(IotdbClient client, String sql) {
    System.out.println("IoTDB> " + sql);
    client.execute(sql);
  }

  private static void heading(String text) {
    System.out.println("\n" + text);
  }
}
