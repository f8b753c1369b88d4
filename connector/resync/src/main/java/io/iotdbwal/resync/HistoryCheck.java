package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.io.FolderId;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.resync.StoredState.History;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.ResyncReason;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Finds data from before the log that is read, and turns it into a job or a report. */
final class HistoryCheck {
  /** A file system's clock is coarser than the one that names TsFiles. */
  private static final long CLOCK_MARGIN_MILLIS = 1000;

  private final RegionContext region;
  private final RegionState state;

  HistoryCheck(RegionContext region, RegionState state) {
    this.region = region;
    this.state = state;
  }

  /**
   * Returns whether the scan's new files are history, so that nothing else need account for them.
   */
  boolean examine(Scan scan, InventoryDiff diff, LogEnd log) throws IOException {
    switch (state.history()) {
      case LEFT_OUT -> {
        state.setHistory(History.SETTLED);
        if (!diff.added.isEmpty()
            || (region.settings().skipsExistingLog() && scan.hasMemtables())) {
          report(diff);
        }
        return true;
      }
      case NONE_YET -> {
        return !diff.added.isEmpty() && examineNewFiles(scan, diff, log);
      }
      case ARRIVING -> {
        return examineMoreFiles(diff, log);
      }
      default -> {
        return false;
      }
    }
  }

  private boolean examineNewFiles(Scan scan, InventoryDiff diff, LogEnd log) throws IOException {
    // Another node's files come before any of this node's own.
    boolean first = diff.gone.isEmpty() && diff.added.size() == scan.inventory().files().size();
    long before = first ? logCreatedAt() - CLOCK_MARGIN_MILLIS : 0;
    if (diff.added.entrySet().stream()
        .noneMatch(each -> isFromAnotherLog(each.getValue(), each.getKey().time() < before, log))) {
      return false;
    }
    if (region.settings().repairs()) {
      state.jobs.add(Job.of(ResyncReason.INITIAL, Cause.HISTORY, Scope.EVERYTHING));
    } else {
      report(diff);
    }
    state.setHistory(isInService(diff, log) ? History.SETTLED : History.ARRIVING);
    return true;
  }

  /** A migration brings its files one by one. A report covers them all already. */
  private boolean examineMoreFiles(InventoryDiff diff, LogEnd log) {
    List<DataFile> files =
        diff.added.entrySet().stream()
            .filter(each -> diff.gone.isEmpty() || diff.isNewData(each.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    if (!files.isEmpty() && region.settings().repairs()) {
      state.jobs.add(Job.of(ResyncReason.INITIAL, Cause.HISTORY, Scope.ofFiles(files)));
    }
    boolean inService = isInService(diff, log);
    if (inService) {
      state.setHistory(History.SETTLED);
    }
    return !inService;
  }

  private void report(InventoryDiff diff) {
    if (region.settings().filters().inserts()) {
      Scope scope = Scope.ofFiles(diff.added.values()).over(TimeRange.ALL);
      state.jobs.report(
          Job.of(ResyncReason.INITIAL, Cause.HISTORY, scope),
          1,
          "IoTDB holds data from before the log that is read, and it is not sent");
    }
  }

  /** IoTDB logs and compacts only once a migration has brought all files. */
  private static boolean isInService(InventoryDiff diff, LogEnd log) {
    return log.changes() > 0 || !diff.gone.isEmpty();
  }

  /** Compaction can make up a name's time, so an old name alone proves nothing. */
  private static boolean isFromAnotherLog(DataFile file, boolean oldName, LogEnd log) {
    if (file.replicated()) {
      return oldName || !log.checkpoint().index().unindexed();
    }
    return oldName
        && (file.searchIndex() < 0 ? file.marks().isEmpty() : file.searchIndex() > log.lastIndex());
  }

  /** In milliseconds since 1970, or 0 if the file system does not say. */
  private long logCreatedAt() throws IOException {
    DataNode.Folder folder = region.task().node.list(region.disk(), region.region());
    FolderId id = folder == null ? null : region.disk().identify(folder.path());
    return id == null || id.createdNanos() == FolderId.UNKNOWN
        ? 0
        : TimeUnit.NANOSECONDS.toMillis(id.createdNanos());
  }
}
