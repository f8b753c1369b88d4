package io.iotdbwal.demo;

import io.iotdbwal.client.GapEvent;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.Metrics;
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

/** The steps of the tour that write while the connector is paused. */
final class Outages {
  private static final String GAP_GAUGES = "subscription_consensus_wal_";
  private static final String SLOT_BYTES = "iotdb_wal_slot_bytes";
  private static final int ROWS_PER_REQUEST = 1000;

  private final Stage stage;
  private final Feed feed;
  private final IotdbClient tree;
  private final Random random = new Random(1);
  private final Map<Long, Double> written = new HashMap<>();
  private final Series copy = new Series();
  private long lastTime = 1_767_225_601_000L;

  Outages(Stage stage, Feed feed, IotdbClient tree) {
    this.stage = stage;
    this.feed = feed;
    this.tree = tree;
  }

  void withinSlot() {
    int rows = writeWhilePaused(30);
    resumeAndRead();
    Checks.require(
        copy.values().equals(written) && feed.gaps().isEmpty(),
        "rows were lost or changed within the slot's limit");
    Wait.until("the slot to drain", () -> gaugeIs(SLOT_BYTES, 0));
    System.out.printf("  Resumed. All %,d rows arrived. No gap:%n", rows);
    showGapGauges();
  }

  void beyondSlot() {
    int rows = writeWhilePaused(100);
    resumeAndRead();
    int lost = written.size() - copy.fromLog().size();
    Checks.require(lost > 0, "the slot kept more than its limit");
    feed.readUntil(
        "gap events that account for " + lost + " lost rows",
        () -> lostRequests() * ROWS_PER_REQUEST == lost,
        copy::apply);
    System.out.printf(
        "  Resumed. The log gave %,d of %,d rows. The gap accounts for the rest: %d requests of %,d.%n",
        rows - lost, rows, lostRequests(), ROWS_PER_REQUEST);
    showGapGauges();
  }

  void repair() {
    feed.readUntil(
        "the repair of every gap, and a copy that equals the writes",
        () -> feed.gaps().stream().allMatch(this::isRepaired) && copy.values().equals(written),
        copy::apply);
    System.out.println(
        "  No TTL can have expired a row, so a delete goes first, in case the gap held one:");
    copy.repairSample().forEach(Feed::print);
    System.out.printf(
        "  That is the first of %,d lost rows that came back. The consumer now has all %,d.%n",
        copy.repairedRows(), copy.values().size());
    feed.printNotifications();
    Wait.until("no resync to be open", () -> gaugeIs("iotdb_wal_open_resyncs", 0));
    System.out.println("  The gap stays counted, since a repair restores state and not history:");
    showGapGauges();
    printGauges("iotdb_wal_(resync_rows|open_resyncs|partly_repaired_gaps)");
    requireGauge("iotdb_wal_partly_repaired_gaps", 0);
  }

  private int writeWhilePaused(int requests) {
    stage.worker().rest().pause(Stage.CONNECTOR);
    for (int request = 0; request < requests; request++) {
      tree.insert(nextTablet());
    }
    stage.node().awaitLinked(Tour.TREE_DATABASE, 1);
    int deleted = stage.node().flushAwayWal(Tour.TREE_DATABASE);
    Checks.require(deleted > 0, "IoTDB deleted no WAL file");
    System.out.printf(
        "  Paused the connector, wrote %,d rows and ran FLUSH. IoTDB deleted %d WAL files.%n",
        requests * ROWS_PER_REQUEST, deleted);
    Wait.until("the slot to hold files within its limit", this::slotIsWithinLimit);
    printGauges(SLOT_BYTES);
    return requests * ROWS_PER_REQUEST;
  }

  private Tablet nextTablet() {
    Tablet tablet =
        new Tablet(
            Series.PATH,
            List.of(new MeasurementSchema(Series.MEASUREMENT, TSDataType.DOUBLE)),
            ROWS_PER_REQUEST);
    for (int row = 0; row < ROWS_PER_REQUEST; row++) {
      double value = random.nextGaussian();
      lastTime += 1 + random.nextInt(1000);
      tablet.addTimestamp(row, lastTime);
      tablet.addValue(row, 0, value);
      written.put(lastTime, value);
    }
    return tablet;
  }

  private boolean slotIsWithinLimit() {
    long bytes = stage.gauges().sum(SLOT_BYTES).orElse(0);
    return bytes > Stage.SLOT_BYTES / 8 && bytes <= Stage.SLOT_BYTES;
  }

  private void resumeAndRead() {
    stage.worker().rest().resume(Stage.CONNECTOR);
    feed.readUntil("the last row", () -> copy.fromLog().contains(lastTime), copy::apply);
  }

  private boolean isRepaired(GapEvent gap) {
    return feed.completed("repair").stream()
        .anyMatch(notification -> notification.repairedGaps().contains(gap.id()));
  }

  private long lostRequests() {
    return total(gap -> Objects.requireNonNullElse(gap.searchIndexGap(), 0L));
  }

  private long total(ToLongFunction<GapEvent> count) {
    return feed.gaps().stream().mapToLong(count).sum();
  }

  private void showGapGauges() {
    printGauges(GAP_GAUGES + ".*");
    requireGauge(GAP_GAUGES + "file_gap", total(GapEvent::skippedFiles));
    requireGauge(GAP_GAUGES + "file_gap_entries", total(GapEvent::knownEntries));
    requireGauge(GAP_GAUGES + "gap", lostRequests());
  }

  private void requireGauge(String name, long expected) {
    Checks.require(gaugeIs(name, expected), name + " is not " + expected);
  }

  private boolean gaugeIs(String name, long expected) {
    return stage.gauges().sum(name).equals(OptionalLong.of(expected));
  }

  /** Leaves out the table database's region, which no outage touches. */
  private void printGauges(String nameRegex) {
    for (Metrics.Sample sample : stage.gauges().samples()) {
      String region = sample.labels().getOrDefault("region", "");
      if (sample.name().matches(nameRegex) && !region.startsWith(Tour.TABLE_DATABASE)) {
        System.out.println("  " + sample.line());
      }
    }
  }
}
