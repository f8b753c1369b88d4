package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.io.Text;
import io.iotdbwal.resync.StoredState.History;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.ResyncReason;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds in the inventories what the log does not show: history, loads, table deletes and crashes.
 * Each becomes a job, or a report if the settings allow none.
 */
final class UnloggedChanges {
  private final RegionContext region;
  private final RegionState state;
  private final LogLag lag;
  private final Restarts restarts;
  private final List<Suspect> suspects = new ArrayList<>();

  /** What a scan found, while it waits for the log to catch up with that scan. */
  private sealed interface Suspect {
    long scan();
  }

  private record Load(long scan, LogLag.Wait lag, List<DataFile> files, Set<String> unsealed)
      implements Suspect {}

  private record Deletes(long scan, LogLag.Wait lag, List<Entry> entries) implements Suspect {}

  private record Entry(Delete written, Delete limited, boolean inherited) {}

  UnloggedChanges(RegionContext region, RegionState state, Restarts restarts, LogLag lag) {
    this.region = region;
    this.state = state;
    this.lag = lag;
    this.restarts = restarts;
  }

  /** Whether something that this scan or an earlier one found is still undecided. */
  boolean hasSuspectsThrough(long scan) {
    return suspects.stream().anyMatch(suspect -> suspect.scan() <= scan);
  }

  /** After a gap, a delete that the log lacks may have been logged. The gap accounts for it. */
  void forgetDeletes() {
    suspects.removeIf(Deletes.class::isInstance);
  }

  /**
   * Examines a scan.
   *
   * @param previous null if there is nothing to compare it with
   * @param complete the last inventory of which Kafka has all, if there is one
   */
  void examine(Scan scan, @Nullable Inventory previous, @Nullable Inventory complete, LogEnd log)
      throws IOException {
    Inventory now = scan.inventory();
    if (HistoryCheck.finds(region, state.history(), scan, previous, log)) {
      foundHistory(now);
      return;
    }
    if (state.history() == History.LEFT_OUT) {
      state.setHistory(History.SETTLED);
    }
    if (previous == null) {
      return;
    }
    Map<DataFileName, DataFile> marked = now.markedSince(previous);
    Map<DataFileName, DataFile> loaded = new HashMap<>(marked);
    loaded.entrySet().removeIf(each -> now.isRecovered(each.getKey(), each.getValue()));
    if (region.settings().repairs()
        && (loaded.size() < marked.size()
            || restarts.mayHaveLostWrites(previous, complete, now, log.checkpoint()))) {
      state.jobs.lose(Cause.CRASH, List.of());
    }
    suspectLoad(scan, loaded);
    if (!state.jobs.hasUnplannedRepair()) {
      suspectDeletes(scan, previous, loaded.keySet());
    }
  }

  /** Decides on the suspects that the log has caught up with. */
  void resolve(LogEnd log) {
    suspects.removeIf(
        suspect ->
            suspect instanceof Load load ? resolve(load, log) : resolve((Deletes) suspect, log));
  }

  private void foundHistory(Inventory now) {
    boolean sends = state.history() == History.NONE_YET && region.settings().repairs();
    Scope scope = Scope.of(List.of(TimeRange.ALL), now.tables());
    Job job = Job.of(ResyncReason.INITIAL, Cause.HISTORY, scope, Set.of());
    if (sends) {
      state.jobs.add(job);
    } else if (region.settings().filters().inserts()) {
      state.jobs.report(
          job, 1, "IoTDB holds data from before the log that is read, and it is not sent");
    }
    state.setHistory(History.SETTLED);
  }

  private void suspectLoad(Scan scan, Map<DataFileName, DataFile> loaded) {
    List<DataFile> files =
        loaded.values().stream()
            .filter(file -> file.span() != null && region.settings().filters().inserts())
            .filter(
                f -> !region.isTableModel() || f.tables().stream().anyMatch(region::publishesTable))
            .toList();
    if (!files.isEmpty()) {
      Set<Long> partitions =
          loaded.keySet().stream().map(DataFileName::partition).collect(Collectors.toSet());
      Set<String> unsealed =
          scan.listing().unsealed().keySet().stream()
              .filter(name -> partitions.contains(name.partition()))
              .map(DataFileName::toString)
              .collect(Collectors.toSet());
      suspects.add(new Load(scan.number(), lag.await(), files, unsealed));
    }
  }

  /**
   * The deletions that a loaded file brings along are no deletes of other files' rows, and cannot
   * be told from later ones. So only {@code always}, which clears such a range anyway, takes them.
   */
  private void suspectDeletes(Scan scan, Inventory previous, Set<DataFileName> loaded) {
    List<Entry> entries = new ArrayList<>();
    scan.added()
        .forEach(
            (name, added) -> {
              DataFile file = Objects.requireNonNull(scan.inventory().files().get(name));
              List<Delete> deletes =
                  loaded.contains(name) && !name.isCompacted() && !region.settings().clearsAlways()
                      ? List.of()
                      : added.deletes();
              // Of a flushed file, only the last entry can be shown to be later than the flush.
              int inherited =
                  previous.files().containsKey(name)
                      ? 0
                      : deletes.size()
                          - (name.isCompacted() || added.writtenAt() <= file.sealedAt() ? 0 : 1);
              for (int i = 0; i < deletes.size(); i++) {
                Delete limited = file.limit(deletes.get(i));
                if (limited != null && isPublished(limited)) {
                  entries.add(new Entry(deletes.get(i), limited, i < inherited));
                }
              }
            });
    if (!entries.isEmpty()) {
      suspects.add(new Deletes(scan.number(), lag.await(), entries));
    }
  }

  private boolean isPublished(Delete delete) {
    return region.settings().filters().deletes()
        && delete instanceof TableDelete inTable
        && region.publishesTable(inTable.table());
  }

  private boolean resolve(Load load, LogEnd log) {
    if (!load.lag().isOverIfQuiet(log)) {
      return false;
    }
    Scope scope = Scope.ofFiles(load.files());
    Job job = Job.of(ResyncReason.LOAD, Cause.LOAD, scope, Set.of());
    if (!region.settings().repairs()) {
      long loads = load.files().stream().map(DataFile::marks).distinct().count();
      state.jobs.report(
          job, loads, "A TsFile was loaded. Its rows are in no log, and are not sent");
      return true;
    }
    state.jobs.add(job);
    // A later write to a memtable that is older than the load loses to it, but follows it in Kafka.
    if (!load.unsealed().isEmpty()) {
      state.jobs.add(Job.of(ResyncReason.LOAD, Cause.LOAD, scope, load.unsealed()));
    }
    return true;
  }

  private boolean resolve(Deletes deletes, LogEnd log) {
    LoggedDeletes logged = state.loggedDeletes;
    List<Entry> entries = deletes.entries();
    entries.removeIf(entry -> logged.explains(entry.written(), deletes.scan(), entry.inherited()));
    if (entries.isEmpty() || !deletes.lag().isOver(log)) {
      return entries.isEmpty();
    }
    entries.forEach(entry -> logged.noteSeen(entry.written()));
    Scope scope = Scope.ofDeletes(entries.stream().map(Entry::limited).toList());
    Job job = Job.of(ResyncReason.REPAIR, Cause.UNLOGGED_DELETE, scope, Set.of());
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
