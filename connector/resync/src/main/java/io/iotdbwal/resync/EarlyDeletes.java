package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.Deletion;
import io.iotdbwal.resync.StateStore.StoredInventory;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.ResyncReason;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Finds unlogged deletes from before a region's first scan. That scan is compared with nothing, but
 * rows that were published before it can have been flushed and deleted. So can the rows that an
 * earlier try of the snapshot has sent.
 */
final class EarlyDeletes {
  private final RegionContext region;
  private final RegionState state;

  EarlyDeletes(RegionContext region, RegionState state) {
    this.region = region;
    this.state = state;
  }

  /** Adds the deletes to the initial snapshot, and a repair if a crash may have hidden others. */
  void examine(Scan first) throws IOException {
    List<TimeRange> published = state.published.scope().ranges();
    boolean again = state.snapshotStart().again();
    if (!region.tracksDeletes()
        || (published.isEmpty() && !again)
        || state.jobs.all().stream().noneMatch(job -> job.reason() == ResyncReason.INITIAL)) {
      return;
    }
    send(unlogged(first, published));
    if (again) {
      compareWithEarlierTry(first);
    } else if (mayHaveRecovered(first.inventory(), state.snapshotStart().at())) {
      state.jobs.add(Job.repair(Cause.CRASH, List.of()));
    }
  }

  private void compareWithEarlierTry(Scan first) throws IOException {
    StoredInventory earlier = state.store.readInventory();
    if (earlier == null) {
      state.jobs.add(Job.repairOfEverything());
      return;
    }
    InventoryDiff diff = new InventoryDiff(earlier.inventory(), first.inventory());
    send(unloggedSince(diff, first));
    if (diff.hasRestarted() && (diff.hasRecovered() || !diff.loaded.isEmpty())) {
      state.jobs.add(Job.repair(Cause.CRASH, List.of()));
    }
  }

  private void send(List<Delete> deletes) {
    if (!deletes.isEmpty()) {
      state.jobs.add(Job.of(ResyncReason.INITIAL, Cause.HISTORY, Scope.ofDeletes(deletes)));
    }
  }

  private List<Delete> unlogged(Scan first, List<TimeRange> published) throws IOException {
    List<Delete> deletes = new ArrayList<>();
    for (Map.Entry<DataFileName, DataFile> each : first.inventory().files().entrySet()) {
      DataFile file = each.getValue();
      // An older file has no published row, and its deletes can be older than those rows.
      if (state.snapshotStart().precedes(file)
          && published.stream().anyMatch(file::overlaps)
          && (region.settings().clearsAlways()
              || !mayHaveBroughtDeletes(first, each.getKey(), file))) {
        deletes.addAll(notLogged(allDeletes(first, each.getKey()), file, first));
      }
    }
    Scope found = Scope.ofDeletes(deletes);
    return published.stream().flatMap(range -> found.deletesWithin(range).stream()).toList();
  }

  private List<Delete> unloggedSince(InventoryDiff diff, Scan first) throws IOException {
    List<Delete> deletes = new ArrayList<>();
    for (Map.Entry<DataFileName, DataFile> each : first.inventory().files().entrySet()) {
      DataFileName name = each.getKey();
      if (!diff.hasOtherDeletions(name)) {
        continue;
      }
      List<Delete> proven = first.provenDeletes(region.disk(), diff, name);
      if (proven != null) {
        deletes.addAll(notLogged(proven, each.getValue(), first));
      } else if (region.settings().clearsAlways()) {
        deletes.addAll(notLogged(allDeletes(first, name), each.getValue(), first));
      }
    }
    return deletes;
  }

  private List<Delete> allDeletes(Scan first, DataFileName name) throws IOException {
    return first.listing().deletionsOf(name, region.disk()).stream().map(Deletion::delete).toList();
  }

  /** Those of a file's deletes that the log has not shown, each within the file's time span. */
  private List<Delete> notLogged(List<Delete> deletes, DataFile file, Scan first) {
    return deletes.stream()
        .filter(delete -> !state.loggedDeletes.explains(delete, first.number(), true))
        .map(file::limit)
        .filter(Objects::nonNull)
        .toList();
  }

  /** A load's own deletes are no deletes of other files' rows. Only a compaction applies them. */
  private boolean mayHaveBroughtDeletes(Scan first, DataFileName name, DataFile file) {
    Boot boot = first.inventory().boot();
    boolean recovered = boot.at() >= state.snapshotStart().at() && boot.recovered(name, file);
    return !file.marks().isEmpty() && !name.isCompacted() && !recovered;
  }

  /** After a compaction or a second start, a recovery's mark cannot be told from a load's. */
  private static boolean mayHaveRecovered(Inventory inventory, long since) {
    return inventory.boot().at() >= since
        && inventory.files().values().stream()
            .anyMatch(file -> !file.marks().isEmpty() && file.sealedAt() >= since);
  }
}
