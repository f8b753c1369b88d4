package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.ResyncReason;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds in the inventories what the log does not show: history, loads, table deletes and crashes.
 * Each becomes a job, or a report if the settings allow none.
 */
final class UnloggedChanges {
  private final RegionContext region;
  private final RegionState state;
  private final Baseline baseline;
  private final Restarts restarts;
  private final LogLag lag = new LogLag();
  private final HistoryCheck history;
  private final LoadCheck loads;
  private final DeleteCheck deletes;

  UnloggedChanges(RegionContext region, RegionState state, Baseline baseline, LogAtBoot logAtBoot) {
    this.region = region;
    this.state = state;
    this.baseline = baseline;
    this.restarts = new Restarts(region, state, logAtBoot);
    this.history = new HistoryCheck(region, state);
    this.loads = new LoadCheck(region, state, lag);
    this.deletes = new DeleteCheck(region, state, lag);
  }

  /** Whether the log has shown every write and delete that a scan saw. */
  boolean isLogged(Scan scan, LogEnd log) {
    return baseline.hasShownIndexes(scan.inventory(), log)
        && !deletes.isPendingThrough(scan.number());
  }

  /** Whether the log or a job has all that a scan saw. */
  boolean isAccountedFor(Scan scan, LogEnd log) {
    return isLogged(scan, log) && !loads.isPendingThrough(scan.number());
  }

  /** Whether something will be decided by time alone. */
  boolean hasDeadline() {
    return loads.isPendingThrough(Long.MAX_VALUE) || deletes.hasDeadline();
  }

  /** Called when changes of the log were lost. */
  void afterLoss() {
    baseline.dropCandidate();
    deletes.forget();
  }

  /** Notes that the folders still are as a scan found them. */
  void unchanged(Scan scan) {
    lag.looked(region.now(), scan.hasMemtables());
  }

  /** {@code previous} is null if there is nothing to compare the scan with. */
  void examine(Scan scan, @Nullable Inventory previous, LogEnd log) throws IOException {
    Inventory now = scan.inventory();
    InventoryDiff diff = new InventoryDiff(previous == null ? Inventory.EMPTY : previous, now);
    lag.looked(region.now(), scan.hasMemtables() || !scan.deletions().isEmpty());
    List<Delete> lost = diff.hasRestarted() ? deletes.unseen() : List.of();
    boolean crashed =
        previous != null
            && region.settings().repairs()
            && (!lost.isEmpty()
                || restarts.mayHaveLostWrites(
                    previous,
                    Objects.requireNonNullElse(baseline.inventory(), previous),
                    scan,
                    diff,
                    log.checkpoint()));
    boolean isHistory = history.examine(scan, diff, log);
    noteFiles(diff);
    // The log never shows the indexes of history, and uses those that a crash lost again.
    if (previous == null || isHistory || diff.hasRestarted()) {
      baseline.trust(now);
    }
    if (previous == null || isHistory) {
      if (state.jobs.all().stream().anyMatch(job -> job.reason() == ResyncReason.INITIAL)
          && region.settings().repairs()) {
        loads.examineFirst(scan);
      }
      return;
    }
    if (crashed) {
      state.jobs.add(
          Job.repair(Cause.CRASH, List.of())
              .plus(Job.of(ResyncReason.REPAIR, Cause.CRASH, Scope.ofDeletes(lost))));
      afterLoss();
    }
    loads.examine(scan, diff);
    if (!state.jobs.hasUnplannedRepair()) {
      deletes.examine(scan, diff);
    }
  }

  /** Decides on what the log has caught up with. */
  void resolve(LogEnd log) {
    deletes.resolve(log);
    loads.resolve(log, scan -> isLogged(scan, log));
  }

  private void noteFiles(InventoryDiff diff) {
    diff.added.forEach(
        (name, file) -> {
          state.noteTables(file.tables());
          if (file.span() != null && diff.isNewData(name) && !diff.loaded.containsKey(name)) {
            state.unrepaired.noteWrites(file.span());
          }
        });
  }
}
