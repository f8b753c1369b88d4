package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The procedure: read Kafka, scan IoTDB, read Kafka on, and compare. A database that is equal is
 * then settled. In any other, a change may be on its way, so it is scanned again.
 *
 * <p>A cell is a difference only if two scans agree on it and Kafka has all that IoTDB had at the
 * first of them. Heartbeats prove that Kafka has what the log had. But IoTDB holds changes back
 * from its log until writes pause. So Kafka must also have every write made between the scans.
 *
 * <p>Where regions have owners, even an equal database needs each owner's heartbeat, since a new
 * owner that has not begun yet will clear its region.
 */
final class Rounds {
  static final int MAX_SCANS = 4;
  static final int MAX_CONFIRMATIONS = 10_000;

  /** Twice the pause in writes after which IoTDB writes its log, by default. */
  private static final long LOG_DELAY_MILLIS = 2000;

  /** After this, a write that Kafka lacks may be lost and not late. Another scan will tell. */
  private static final long LAG_PATIENCE_MILLIS = 30_000;

  private static final long PAUSE_MILLIS = 250;

  /** The two servers, which add what they are asked for to the evidence. */
  interface Sides {
    /** Reads the heartbeats to their end, and after that the data topics to theirs. */
    void readKafka();

    void scan(Scan scan, Predicate<String> databases, List<Findings.Row> alone);

    void pause(long millis) throws InterruptedException;
  }

  private enum Step {
    SETTLE,
    SCAN,
    WAIT
  }

  private final Evidence evidence;
  private final Sides sides;
  private final Time time;
  private final Progress progress;
  private final Map<String, Findings> settled = new TreeMap<>();
  private final List<String> problems = new ArrayList<>();
  private final List<Long> scanEnds = new ArrayList<>();

  /** When Kafka was first seen to have a database's writes between the last two scans. */
  private final Map<String, Long> writesArrivedAt = new HashMap<>();

  private Map<String, Findings> open = new HashMap<>();
  private int confirmationsLeft = MAX_CONFIRMATIONS;
  private long start;
  private long comparedRecords;
  private long compareAt;

  Rounds(Evidence evidence, Sides sides, Time time, Progress progress) {
    this.evidence = evidence;
    this.sides = sides;
    this.time = time;
    this.progress = progress;
  }

  List<Findings> run() throws IOException, InterruptedException {
    start = time.wallMillis();
    sides.readKafka();
    // For what came during that reading, which can be long.
    sides.readKafka();
    evidence.firstTrustedScan =
        evidence.heartbeats.areComplete(evidence.check::includes, start) ? 1 : 2;
    do {
      scan();
      awaitNextStep();
    } while (!open.isEmpty());
    return List.copyOf(settled.values());
  }

  /** Why databases had to be settled without proof. */
  List<String> problems() {
    return problems;
  }

  private void scan() {
    List<Findings.Row> alone = open.values().stream().flatMap(f -> f.toConfirm.stream()).toList();
    confirmationsLeft -= alone.size();
    Scan scan = evidence.beginScan();
    sides.scan(scan, this::isOpen, alone);
    if (scan.catalog != null) {
      evidence.owners.update(scan.catalog);
    }
    scanEnds.add(time.wallMillis());
    writesArrivedAt.clear();
  }

  /** Returns when each database is settled or ready for another scan. */
  private void awaitNextStep() throws IOException, InterruptedException {
    sides.readKafka();
    compare();
    long deadline = time.monotonicMillis() + evidence.check.timeoutMillis();
    boolean late = false;
    while (true) {
      if (comparedRecords == evidence.records) {
        settle(late);
        if (late || open.values().stream().allMatch(each -> next(each) == Step.SCAN)) {
          return;
        }
      }
      progress.show("Waiting for the connector to catch up in " + Text.quote(open.keySet()));
      sides.pause(PAUSE_MILLIS);
      sides.readKafka();
      late = time.monotonicMillis() >= deadline;
      if (comparedRecords != evidence.records
          && (late || time.monotonicMillis() >= compareAt || mayGoOn())) {
        compare();
      }
    }
  }

  private boolean mayGoOn() {
    List<Step> steps = open.values().stream().map(this::next).toList();
    return steps.contains(Step.SETTLE) || !steps.contains(Step.WAIT);
  }

  private void compare() throws IOException {
    long began = time.monotonicMillis();
    long now = time.wallMillis();
    int confirmations = canScan() ? confirmationsLeft : 0;
    open = new Comparison(evidence, this::isOpen, now, confirmations).run(progress);
    for (Findings findings : open.values()) {
      if (!findings.lagging) {
        writesArrivedAt.putIfAbsent(findings.database, now);
      }
    }
    comparedRecords = evidence.records;
    long ended = time.monotonicMillis();
    compareAt = ended + Math.max(LOG_DELAY_MILLIS, ended - began);
  }

  private void settle(boolean late) {
    for (Findings findings : List.copyOf(open.values())) {
      Step step = next(findings);
      if (step == Step.WAIT && late) {
        findings.withdrawDifferences();
        problems.add(whyUnproven(findings));
      } else if (step != Step.SETTLE) {
        continue;
      }
      settled.put(findings.database, findings);
      open.remove(findings.database);
    }
  }

  private Step next(Findings findings) {
    if (!findings.hasStable && !(findings.hasUnstable && canScan())) {
      boolean silentOwner =
          evidence.check.publishing().regionOwners()
              && !evidence.heartbeats.behind(findings.database::equals, start).isEmpty();
      return silentOwner ? Step.WAIT : Step.SETTLE;
    }
    long lastEnd = scanEnds.get(scanEnds.size() - 1);
    if (findings.lagging || (findings.hasUnstable && canScan())) {
      boolean patient = findings.lagging && time.wallMillis() < lastEnd + LAG_PATIENCE_MILLIS;
      return canScan() && !patient && isComplete(findings, lastEnd + LOG_DELAY_MILLIS)
          ? Step.SCAN
          : Step.WAIT;
    }
    // Otherwise the proof that let the last scan begin is enough.
    return !findings.written
            || isComplete(findings, writesArrivedAt.getOrDefault(findings.database, Long.MAX_VALUE))
        ? Step.SETTLE
        : Step.WAIT;
  }

  private boolean canScan() {
    return scanEnds.size() < MAX_SCANS && evidence.lastScan().lostConnection == null;
  }

  private boolean isOpen(String database) {
    return !settled.containsKey(database);
  }

  private boolean isComplete(Findings findings, long wallMillis) {
    if (time.wallMillis() < wallMillis) {
      return false;
    }
    String database = findings.database;
    return evidence.heartbeats.areComplete(database::equals, wallMillis)
        || (evidence.heartbeats.regions(database).isEmpty() && !exists(database));
  }

  private boolean exists(String database) {
    Scan scan = evidence.lastScan();
    return scan.catalog == null || scan.catalog.database(database) != null;
  }

  private String whyUnproven(Findings findings) {
    String database = findings.database;
    long since = writesArrivedAt.getOrDefault(database, scanEnds.get(scanEnds.size() - 1));
    if (findings.lagging && isComplete(findings, since)) {
      return ("Kafka lacks writes that IoTDB took in %s during the run, although the connector has"
              + " caught up with the log. With wal_async_mode_fsync_delay_in_ms at its default,"
              + " steady writes stay out of the log, so set that to 1. If it is 1 already, they are"
              + " being lost: pause the writes, and run verify again to list them")
          .formatted(Text.quote(database));
    }
    Set<Origin> behind = evidence.heartbeats.behind(database::equals, since + LOG_DELAY_MILLIS);
    List<String> regions = behind.stream().map(Rounds::describe).sorted().toList();
    return ("No heartbeat in %s has shown that the connector has caught up with %s. It may be"
            + " stopped, lagging or in a resync. Run verify again later, or raise --timeout")
        .formatted(
            Text.quote(evidence.check.publishing().heartbeatTopic()),
            regions.isEmpty() ? Text.quote(database) : "region " + String.join(", ", regions));
  }

  private static String describe(Origin origin) {
    return Text.quote(origin.region())
        + (origin.node() == RegionOwners.NONE ? " (no owner)" : " on node " + origin.node());
  }
}
