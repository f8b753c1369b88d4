package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.Deletion;
import io.iotdbwal.source.Notification.Clear;
import io.iotdbwal.source.ResyncReason;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds out what a repair or a request must send. */
final class Planner {
  private final RegionContext region;
  private final RegionState state;

  Planner(RegionContext region, RegionState state) {
    this.region = region;
    this.state = state;
  }

  /** {@code scan} must have begun after the job's last cause. */
  void plan(Job job, Scan scan, @Nullable Inventory baseline, LogEnd log) throws IOException {
    if (job.reason() == ResyncReason.REQUEST) {
      planRequest(job, scan, baseline);
    } else if (region.settings().repairs()) {
      OpenMemtables memtables = OpenMemtables.read(region);
      memtables.requireAllDataDirs(log.lastIndex() > 0);
      // Only its file can show the times of rows that an open memtable's log has lost.
      memtables.of(scan.listing().unsealed(), state.damagedThrough());
      state.jobs.put(job.plannedAs(job.scope().plus(differences(scan, baseline)), Set.of()));
    } else {
      // What was published is not tracked in this mode, so any time can be affected.
      Scope scope = job.scope().plus(differences(scan, baseline)).over(TimeRange.ALL);
      state.jobs.leave(job.plannedAs(scope, Set.of()));
    }
  }

  private void planRequest(Job request, Scan scan, @Nullable Inventory baseline)
      throws IOException {
    TimeRange range = request.scope().ranges().get(0);
    Job job = request;
    for (Unrepaired entry : state.jobs.unrepaired()) {
      boolean needsClear = entry.unlogged() > 0 && !entry.scope().deletes().isEmpty();
      if (entry.scope().ranges().stream().allMatch(range::contains)
          && (!needsClear || request.clear(region) != Clear.NONE)) {
        job = job.closing(entry);
      }
    }
    Scope scope = job.scope().plus(differences(scan, baseline));
    for (Unrepaired entry : state.jobs.unrepaired()) {
      scope = scope.plus(entry.scope());
    }
    state.jobs.put(job.plannedAs(scope.over(range), Set.of()));
  }

  /** All in which the topics can differ from the files, if changes were lost since the baseline. */
  private Scope differences(Scan scan, @Nullable Inventory baseline) throws IOException {
    Inventory now = scan.inventory();
    if (baseline == null) {
      return state.published.scope().plus(Scope.EVERYTHING);
    }
    List<DataFile> files = new ArrayList<>(now.newSince(baseline).values());
    files.addAll(baseline.newSince(now).values());
    Set<DataFileName> loaded = new HashSet<>();
    now.markedSince(baseline)
        .forEach(
            (name, file) -> {
              if (!name.isCompacted() && !now.isRecovered(name, file)) {
                loaded.add(name);
              }
            });
    List<Delete> deletes = new ArrayList<>();
    for (Map.Entry<DataFileName, DataFile> each : now.files().entrySet()) {
      DataFile file = each.getValue();
      DataFile.Deletions before = baseline.deletionsOf(each.getKey());
      // The deletions that a loaded file brings along are no deletes of other files' rows.
      if (!file.deletions().equals(before) && !loaded.contains(each.getKey())) {
        List<Delete> added = before.added(deletionsOf(scan, each.getKey()));
        if (added == null) {
          files.add(file);
        } else {
          added.stream().map(file::limit).filter(Objects::nonNull).forEach(deletes::add);
        }
      }
    }
    return state.published.scope().plus(Scope.ofFiles(files)).plus(Scope.ofDeletes(deletes));
  }

  private List<Deletion> deletionsOf(Scan scan, DataFileName name) throws IOException {
    return scan.listing().withDeletions().contains(name)
        ? DeletionFiles.read(region.disk(), scan.listing().pathOf(name))
        : List.of();
  }
}
