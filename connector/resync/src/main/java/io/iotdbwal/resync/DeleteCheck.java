package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.io.Text;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.ResyncReason;
import io.iotdbwal.tsfile.DataFileName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Looks in the log for each delete that the deletion files gain. A table delete that is not there
 * becomes a repair or a report. Tree deletes are always logged, but a crash can lose the entry, so
 * until it is seen the baseline must not pass them.
 */
final class DeleteCheck {
  private final RegionContext region;
  private final RegionState state;
  private final LogLag lag;
  private final List<Pending> pending = new ArrayList<>();

  /** The tree deletes for whose log entries the wait has ended since the last scan. */
  private final List<Entry> givenUp = new ArrayList<>();

  /** What one scan found, while it waits for the log. */
  private record Pending(long scan, LogLag.Wait lag, List<Entry> entries) {}

  /** {@code inherited} is as in {@link LoggedDeletes#explains}. */
  private record Entry(Delete written, Delete limited, boolean inherited) {}

  DeleteCheck(RegionContext region, RegionState state, LogLag lag) {
    this.region = region;
    this.state = state;
    this.lag = lag;
  }

  boolean isPendingThrough(long scan) {
    return pending.stream().anyMatch(each -> each.scan() <= scan);
  }

  /** Whether time alone can end a wait. */
  boolean hasDeadline() {
    return region.isTableModel() && !pending.isEmpty();
  }

  /**
   * The tree deletes that earlier scans found and the log has not shown. After a restart it never
   * will, and a compaction may have removed them from the deletion files.
   */
  List<Delete> unseen() {
    return region.isTableModel()
        ? List.of()
        : Stream.concat(givenUp.stream(), pending.stream().flatMap(each -> each.entries().stream()))
            .map(Entry::limited)
            .toList();
  }

  /** After a loss, a delete that the log lacks may have been logged. The repair accounts for it. */
  void forget() {
    pending.clear();
    givenUp.clear();
  }

  void examine(Scan scan, InventoryDiff diff) {
    givenUp.clear();
    List<Entry> entries = new ArrayList<>();
    if (region.tracksDeletes()) {
      scan.deletions().forEach((name, read) -> collect(scan, diff, name, read, entries));
    }
    if (!entries.isEmpty()) {
      pending.add(new Pending(scan.number(), lag.await(), entries));
    }
  }

  /** Decides on the deletes that the log has caught up with. */
  void resolve(LogEnd log) {
    pending.removeIf(each -> resolve(each, log));
  }

  private void collect(
      Scan scan, InventoryDiff diff, DataFileName name, Scan.Read read, List<Entry> entries) {
    List<Delete> deletes = diff.gainedDeletes(name, read.all());
    // Under always, the repair clears that range whatever the delete is.
    if (deletes == null
        || (diff.mayHaveBroughtDeletes(name, read.writtenAt())
            && !region.settings().clearsAlways())) {
      return;
    }
    DataFile file = Objects.requireNonNull(scan.inventory().files().get(name));
    int inherited = diff.added.containsKey(name) ? deletes.size() : 0;
    if (diff.isNewData(name) && read.writtenAt() > file.sealedAt()) {
      inherited--; // Only the last entry can be shown to be later than the flush.
    }
    for (int i = 0; i < deletes.size(); i++) {
      Delete limited = file.limit(deletes.get(i));
      if (limited != null
          && (!(limited instanceof TableDelete table) || region.publishesTable(table.table()))) {
        entries.add(new Entry(deletes.get(i), limited, i < inherited));
      }
    }
  }

  private boolean resolve(Pending found, LogEnd log) {
    List<Entry> entries = found.entries();
    entries.removeIf(
        entry -> state.loggedDeletes.explains(entry.written(), found.scan(), entry.inherited()));
    if (entries.isEmpty() || !region.isTableModel()) {
      boolean over = entries.isEmpty() || found.lag().isProvenOver(log);
      if (over) {
        givenUp.addAll(entries);
      }
      return over;
    }
    if (!found.lag().isOver(log)) {
      return false;
    }
    entries.forEach(entry -> state.loggedDeletes.noteSeen(entry.written()));
    Scope scope = Scope.ofDeletes(entries.stream().map(Entry::limited).toList());
    Job job = Job.of(ResyncReason.REPAIR, Cause.UNLOGGED_DELETE, scope);
    if (region.settings().repairs() && region.settings().whyNoClear() == null) {
      state.jobs.add(job);
    } else {
      state.jobs.report(
          job,
          entries.stream().map(Entry::written).distinct().count(),
          "IoTDB deleted rows of %s without logging it, and the delete is not sent"
              .formatted(Text.quote(new TreeSet<>(scope.tables()))));
    }
    return true;
  }
}
