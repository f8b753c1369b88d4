package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.source.Position;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Scans a region's data folders on a schedule, and passes each scan to those who need it. */
final class InventoryKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(InventoryKeeper.class);

  /** How often to look at what waits for the log or for the stored offset. */
  private static final long RECHECK_MILLIS = 500;

  /** A compaction erases the trace of an unlogged delete, so tables are scanned this often. */
  private static final long TABLE_SCAN_MILLIS = 1000;

  /** How often data folders that cannot be read are tried, if no resync needs them. */
  private static final long UNREADABLE_MILLIS = 60_000;

  /** The pause after a scan is at least this many times as long as the scan. */
  private static final long PAUSE_FACTOR = 20;

  private final RegionContext region;
  private final RegionState state;
  private final InventoryScanner scanner;
  private final UnloggedChanges unlogged;
  private final Baseline baseline;
  private final Planner planner;
  private final Obstacle obstacle = new Obstacle();
  private @Nullable Inventory previous;
  private @Nullable Scan latest;

  /** The memtables whose rows had been published when the current scan began. */
  private Set<Long> publishedBeforeScan = Set.of();

  private long scannedBeforeLoss;
  private long scanMillis;
  private long scanBegan;
  private long latestBegan;
  private long scanAt = Long.MIN_VALUE;
  private long skipFailedUntil = Long.MIN_VALUE;
  private long recheckAt = Long.MAX_VALUE;
  private boolean unreadable;

  /**
   * @param previous what the first scan is compared with, or null
   * @param complete whether that is a baseline too
   */
  InventoryKeeper(
      RegionContext region,
      RegionState state,
      LogAtBoot logAtBoot,
      @Nullable Inventory previous,
      boolean complete) {
    this.region = region;
    this.state = state;
    this.previous = previous;
    this.scanner = new InventoryScanner(region);
    this.baseline = new Baseline(region, state, complete ? previous : null);
    this.unlogged = new UnloggedChanges(region, state, baseline, logAtBoot);
    this.planner = new Planner(region, state, baseline);
  }

  /** Null until the first scan has ended. */
  @Nullable Inventory latest() {
    return latest == null ? null : latest.inventory();
  }

  /** Null if there is none. */
  @Nullable Inventory baseline() {
    return baseline.inventory();
  }

  Obstacle obstacle() {
    return obstacle;
  }

  boolean awaitsStoredOffset() {
    return baseline.awaitsStoredOffset();
  }

  long dueAt() {
    return Math.min(scanAt, recheckAt);
  }

  /**
   * When the last scan began, but no later than {@code limit}. Null until all that it found has
   * become a job or was seen in the log.
   */
  @Nullable Long examinedAt(long limit) {
    return latest == null || unlogged.hasDeadline() ? null : Math.min(latestBegan, limit);
  }

  /** Makes the jobs that are not planned wait for a scan that begins after now. */
  void scanAnew() {
    scannedBeforeLoss = scanner.started();
    scanAt = Long.MIN_VALUE;
  }

  /** Called when changes of the log were lost. */
  void afterLoss() {
    unlogged.afterLoss();
    scanAnew();
  }

  void noteLogged(Delete delete, long index) {
    if (region.tracksDeletes()
        && (previous != null || !unreadable || region.settings().repairs())) {
      state.loggedDeletes.noteLogged(delete, scanner.started(), index);
    }
  }

  /**
   * Skips a scan that is due, and says so, if it could change nothing. That takes no listing of
   * files.
   */
  boolean skipScan() {
    long began = region.now();
    Scan scan = latest;
    if (scan == null
        || began < scanAt
        || began < skipFailedUntil
        || scanner.isUnderWay()
        || baseline.hasCandidate()
        || state.jobs.hasUnplanned()
        || !scan.inventory().equals(baseline.inventory())) {
      return false;
    }
    if (obstacle.since() != Long.MAX_VALUE || !scanner.skip(scan)) {
      skipFailedUntil = began + pauseMillis(); // The scan itself may have to wait for the log.
      return false;
    }
    unlogged.unchanged(scan);
    latestBegan = began;
    scanMillis = region.now() - began;
    scanAt = region.now() + pauseMillis();
    return true;
  }

  /** {@code stored} is the position of the stored offset, if there is one. */
  void work(LogEnd log, @Nullable Position stored) {
    unlogged.resolve(log);
    try {
      baseline.advance(log, stored, scan -> unlogged.isAccountedFor(scan, log));
    } catch (IOException e) {
      // The older baseline stays, which only makes a repair larger.
      LOG.debug("Cannot store the inventory of region {}", region.region(), e);
    }
    if (latest != null
        && state.jobs.all().stream().anyMatch(Job::isWaiting)
        && unlogged.isLogged(latest, log)) {
      planner.release(latest);
    }
    long began = region.now();
    boolean offered = false;
    if (began >= scanAt) {
      try {
        offered = scan(log, began);
      } catch (IOException e) {
        fail(e, began);
      }
    }
    boolean waiting = unlogged.hasDeadline() || baseline.awaitsStoredOffset();
    recheckAt = offered ? began : waiting ? began + RECHECK_MILLIS : Long.MAX_VALUE;
  }

  /** Takes one step of a scan, and returns whether that gave the baseline a candidate. */
  private boolean scan(LogEnd log, long began) throws IOException {
    if (!scanner.isUnderWay()) {
      publishedBeforeScan = state.published.memtables();
      scanMillis = 0;
      scanBegan = began;
    }
    Scan scan = scanner.step(previous);
    scanMillis += region.now() - began;
    if (scan == null) {
      return false;
    }
    unreadable = false;
    if (previous == null) {
      new EarlyDeletes(region, state).examine(scan);
      storeFirst(scan.inventory());
    }
    unlogged.examine(scan, previous, log);
    previous = scan.inventory();
    latest = scan;
    latestBegan = scanBegan;
    if (state.jobs.hasUnplanned() && scan.number() <= scannedBeforeLoss) {
      return false;
    }
    planner.plan(scan, log);
    boolean offered = baseline.offer(scan, publishedBeforeScan);
    obstacle.clear();
    scanAt = region.task().isFinite() ? Long.MAX_VALUE : region.now() + pauseMillis();
    return offered;
  }

  /** If a restart took its own first inventory, a load in between would go unnoticed. */
  private void storeFirst(Inventory inventory) throws IOException {
    try {
      state.storeInventory(null, inventory);
    } catch (IOException e) {
      if (region.settings().sendsHistory()) {
        throw e;
      }
      LOG.debug("Cannot store the inventory of region {}", region.region(), e);
    }
  }

  private long pauseMillis() {
    long interval = region.settings().scanMillis();
    if (region.isTableModel() && region.settings().repairs()) {
      interval = Math.min(interval, TABLE_SCAN_MILLIS);
    }
    return Math.max(interval, PAUSE_FACTOR * scanMillis);
  }

  private void fail(IOException error, long began) {
    List<Job> blocked =
        state.jobs.all().stream()
            .filter(
                job -> (latest == null || !job.planned()) && region.settings().allows(job.reason()))
            .toList();
    boolean news = obstacle.note(error, began, region.now());
    boolean failure = !(error instanceof NotReadyException);
    if (news) {
      blocked.forEach(job -> obstacle.tell(state.notifier, job, state.jobs.sent(job), error));
    }
    if (failure && !unreadable && blocked.isEmpty()) {
      region.task().warnOfDataFolders(region.region(), String.valueOf(obstacle.told()));
    }
    unreadable |= failure;
    boolean needed = !failure || !blocked.isEmpty() || region.settings().repairs();
    scanAt = needed ? obstacle.retryAt() : region.now() + UNREADABLE_MILLIS;
  }
}
