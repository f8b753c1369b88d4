package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.source.Notification.Clear;
import io.iotdbwal.source.ResyncReason;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds out what repairs and requests must send, and when a waiting job may begin. */
final class Planner {
  private final RegionContext region;
  private final RegionState state;
  private final Baseline baseline;

  Planner(RegionContext region, RegionState state, Baseline baseline) {
    this.region = region;
    this.state = state;
    this.baseline = baseline;
  }

  /** Plans every job that is not planned. {@code scan} must have begun after their last cause. */
  void plan(Scan scan, LogEnd log) throws IOException {
    try {
      for (Job job : unplanned(ResyncReason.REPAIR)) {
        planRepair(job, scan, log);
        baseline.trust(scan.inventory());
      }
    } finally {
      // A repair that must wait holds up no request.
      for (Job job : unplanned(ResyncReason.REQUEST)) {
        planRequest(job, scan);
      }
    }
  }

  /** Lets the jobs begin whose files are sealed. The log must have shown all that the scan saw. */
  void release(Scan scan) {
    for (Job job : state.jobs.all()) {
      Set<String> awaited = job.awaits();
      if (awaited != null
          && scan.listing().unsealed().keySet().stream()
              .noneMatch(name -> awaited.contains(name.toString()))) {
        state.jobs.remove(job);
        state.jobs.add(job.awaiting(null));
      }
    }
  }

  private List<Job> unplanned(ResyncReason reason) {
    return state.jobs.all().stream()
        .filter(job -> !job.planned() && job.reason() == reason)
        .toList();
  }

  private void planRepair(Job job, Scan scan, LogEnd log) throws IOException {
    if (region.settings().repairs()) {
      OpenMemtables memtables = OpenMemtables.read(region);
      memtables.requireAllDataDirs(log.lastIndex() > 0);
      // Only its file can show the times of rows that an open memtable's log has lost.
      memtables.of(scan.listing().unsealed(), state.damagedThrough());
      state.jobs.put(job.plannedAs(job.scope().plus(differences(scan))));
    } else {
      // What was published is not tracked in this mode, so any time can be affected.
      state.jobs.leave(job.plannedAs(job.scope().plus(differences(scan)).over(TimeRange.ALL)));
    }
  }

  private void planRequest(Job request, Scan scan) throws IOException {
    TimeRange range = request.scope().ranges().get(0);
    Clear clear = request.clear(region);
    Purpose purpose = request.purpose();
    Scope scope = differences(scan).plus(Scope.of(List.of(), state.tables()));
    for (Unrepaired entry : state.unrepaired.all()) {
      if (covers(range, entry.scope()) && clear.compareTo(entry.needs()) >= 0) {
        purpose = purpose.takingOver(entry.id(), entry.gaps());
        scope = scope.plus(entry.scope());
      }
    }
    for (Job repair : state.jobs.all()) {
      if (repair.reason() == ResyncReason.REPAIR
          && clear == Clear.WHOLE_RANGE
          && !request.sparesExpired(region)
          && covers(range, repair.planned() ? repair.scope() : Scope.EVERYTHING)) {
        purpose = purpose.takingOver(repair.id(), repair.gaps());
        scope = scope.plus(repair.scope());
      }
    }
    state.jobs.put(request.with(purpose).plannedAs(scope.over(range)));
  }

  private static boolean covers(TimeRange range, Scope scope) {
    return scope.ranges().stream().allMatch(range::contains);
  }

  /** All in which the topics can differ from the files, if changes were lost since the baseline. */
  private Scope differences(Scan scan) throws IOException {
    Inventory complete = baseline.inventory();
    if (complete == null) {
      return state.published.scope().plus(Scope.of(List.of(TimeRange.ALL), state.tables()));
    }
    InventoryDiff diff = new InventoryDiff(complete, scan.inventory());
    List<DataFile> files = new ArrayList<>(diff.added.values());
    files.addAll(diff.gone.values());
    List<Delete> deletes = new ArrayList<>();
    for (Map.Entry<DataFileName, DataFile> each : scan.inventory().files().entrySet()) {
      if (diff.hasOtherDeletions(each.getKey())) {
        List<Delete> proven = scan.provenDeletes(region.disk(), diff, each.getKey());
        if (proven == null) {
          files.add(each.getValue());
        } else {
          proven.stream()
              .map(each.getValue()::limit)
              .filter(Objects::nonNull)
              .forEach(deletes::add);
        }
      }
    }
    return state.published.scope().plus(Scope.ofFiles(files)).plus(Scope.ofDeletes(deletes));
  }
}
