package io.iotdbwal.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.client.GapEvent;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.Metrics;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Wait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.ToLongFunction;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.MeasurementSchema;

/** What the demo shows, step by step. Each step checks its outcome. */
final class Tour {
  static final String TREE_DATABASE = "root.factory";
  static final String TABLE_DATABASE = "plant";

  private static final String GAUGE_PREFIX = "subscription_consensus_wal_";
  private static final long START = 1_767_225_600_000L;
  private static final int ROWS_PER_REQUEST = 1000;

  private final Stage stage;
  private final Feed feed;
  private final Random random = new Random(1);
  private final Map<Long, Double> undelivered = new HashMap<>();
  private long lastTime = START + 1000;

  Tour(Stage stage, Feed feed) {
    this.stage = stage;
    this.feed = feed;
  }

  void run() {
    try (IotdbClient tree = stage.node().tree();
        IotdbClient table = stage.node().table(null)) {
      treeModel(tree);
      tableModel(table);
      outageWithinSlot(tree);
      outageBeyondSlot(tree);
    }
    System.out.println("\nEvery record, the gap and the gauges were checked against the writes.");
  }

  private void treeModel(IotdbClient tree) {
    heading("1. Tree model: each statement, then its record as a Kafka consumer gets it");
    show(
        tree,
        "INSERT INTO root.factory.oven(time, temp, door_open) VALUES (1767225600000, 212.5, false)",
        """
        {"op": "insert", "device": "root.factory.oven", "time": 1767225600000,
         "values": {"temp": 212.5, "door_open": false}}""");
    show(
        tree,
        "DELETE FROM root.factory.oven.temp WHERE time <= 1767225600000",
        """
        {"op": "delete", "delete": [{"paths": ["root.factory.oven.temp"], "to": 1767225600000}]}""");
  }

  private void tableModel(IotdbClient table) {
    heading("2. Table model");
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

  private void outageWithinSlot(IotdbClient tree) {
    heading("3. An outage: IoTDB deletes WAL that was not read yet, and the slot keeps it");
    int rows = writeWhilePaused(tree, 30);
    resumeAndRead();
    check(undelivered.isEmpty() && feed.gaps().isEmpty(), "rows were lost within the slot's limit");
    System.out.printf("  Resumed. All %,d rows arrived. No gap:%n", rows);
    showGauges();
  }

  private void outageBeyondSlot(IotdbClient tree) {
    heading("4. A gap: a longer outage overruns the slot, which this demo limits to 1 MiB");
    int rows = writeWhilePaused(tree, 100);
    resumeAndRead();
    check(!undelivered.isEmpty(), "the slot kept more than its limit");
    feed.readUntil(
        "gap events that account for " + undelivered.size() + " lost rows",
        () -> lostRequests() * ROWS_PER_REQUEST == undelivered.size(),
        record -> check(false, "a record came twice: " + record.value()));
    System.out.printf(
        "  Resumed. %,d of %,d rows arrived. The gap accounts for the rest: %d requests of %,d.%n",
        rows - undelivered.size(), rows, lostRequests(), ROWS_PER_REQUEST);
    showGauges();
  }

  private int writeWhilePaused(IotdbClient tree, int requests) {
    stage.worker().rest().pause(Stage.CONNECTOR);
    for (int request = 0; request < requests; request++) {
      Tablet tablet =
          new Tablet(
              TREE_DATABASE + ".fan",
              List.of(new MeasurementSchema("vibration", TSDataType.DOUBLE)),
              ROWS_PER_REQUEST);
      for (int row = 0; row < ROWS_PER_REQUEST; row++) {
        double value = random.nextGaussian();
        lastTime += 1 + random.nextInt(1000);
        tablet.addTimestamp(row, lastTime);
        tablet.addValue(row, 0, value);
        undelivered.put(lastTime, value);
      }
      tree.insert(tablet);
    }
    int deleted = stage.node().flushAwayWal(TREE_DATABASE);
    check(deleted > 0, "IoTDB deleted no WAL file");
    System.out.printf(
        "  Paused the connector, wrote %,d rows and ran FLUSH. IoTDB deleted %d WAL files.%n",
        requests * ROWS_PER_REQUEST, deleted);
    Wait.until("the slot to hold files within its limit", this::slotIsWithinLimit);
    print(stage.gauges(), "iotdb_wal_slot_bytes");
    return requests * ROWS_PER_REQUEST;
  }

  private boolean slotIsWithinLimit() {
    long bytes = stage.gauges().sum("iotdb_wal_slot_bytes").orElse(0);
    return bytes > Stage.SLOT_BYTES / 8 && bytes <= Stage.SLOT_BYTES;
  }

  private void resumeAndRead() {
    stage.worker().rest().resume(Stage.CONNECTOR);
    feed.readUntil(
        "the last row",
        () -> !undelivered.containsKey(lastTime),
        record -> {
          JsonNode row = JsonText.parse(record.value());
          Double written = undelivered.remove(row.path("time").asLong());
          check(
              Objects.equals(written, row.at("/values/vibration").asDouble()),
              "a record differs from what was written: " + record.value());
        });
    Wait.until(
        "the slot to drain",
        () -> stage.gauges().sum("iotdb_wal_slot_bytes").equals(OptionalLong.of(0)));
  }

  private long lostRequests() {
    return total(gap -> Objects.requireNonNullElse(gap.searchIndexGap(), 0L));
  }

  private long total(ToLongFunction<GapEvent> count) {
    return feed.gaps().stream().mapToLong(count).sum();
  }

  private void showGauges() {
    Metrics gauges = stage.gauges();
    print(gauges, GAUGE_PREFIX);
    Map.of(
            "file_gap", total(GapEvent::skippedFiles),
            "file_gap_entries", total(GapEvent::knownEntries),
            "gap", lostRequests())
        .forEach(
            (name, expected) ->
                check(
                    gauges.sum(GAUGE_PREFIX + name).equals(OptionalLong.of(expected)),
                    GAUGE_PREFIX + name + " is not " + expected));
  }

  private void show(IotdbClient client, String sql, String expected) {
    execute(client, sql);
    check(contains(feed.next(), JsonText.parse(expected)), "the record lacks " + expected);
  }

  private static boolean contains(JsonNode actual, JsonNode part) {
    if (part.isObject()) {
      return part.properties().stream()
          .allMatch(field -> contains(actual.path(field.getKey()), field.getValue()));
    }
    if (part.isArray()) {
      boolean same = actual.size() == part.size();
      for (int i = 0; i < part.size(); i++) {
        same &= contains(actual.path(i), part.get(i));
      }
      return same;
    }
    return part.equals(actual);
  }

  private static void execute(IotdbClient client, String sql) {
    System.out.println("IoTDB> " + sql);
    client.execute(sql);
  }

  private static void print(Metrics gauges, String prefix) {
    gauges.samples().stream()
        .filter(sample -> sample.name().startsWith(prefix))
        .forEach(sample -> System.out.println("  " + sample.line()));
  }

  private static void heading(String text) {
    System.out.println("\n" + text);
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new SandboxException("Check failed: " + otherwise);
    }
  }
}
