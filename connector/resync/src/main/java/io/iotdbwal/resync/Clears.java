package io.iotdbwal.resync;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.PathPattern;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.source.Notification.Clear;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes the deletes that go before a range's rows. They cover only what can be sent again. */
final class Clears {
  private final RegionContext region;
  private final Clear most;
  private final boolean sparesExpired;
  private final Scope scope;
  private final TimeRange range;
  private final List<Delete> proven;
  private final Set<String> tables = new TreeSet<>();
  private final Set<String> devices = new TreeSet<>();
  private @Nullable Unexpired unexpired;

  /** From when on the whole tree can be cleared. */
  private long treeFrom = Long.MIN_VALUE;

  Clears(RegionContext region, Job job, TimeRange range) {
    this.region = region;
    this.most = job.clear(region);
    this.sparesExpired = job.sparesExpired(region);
    this.scope = job.scope();
    this.range = range;
    this.proven = scope.deletesWithin(range);
  }

  /** Takes what a fresh reading shows of the TTLs, or null if there is no such reading. */
  void limitTo(@Nullable Unexpired known) {
    unexpired = sparesExpired ? known : null;
    treeFrom = unexpired == null || region.isTableModel() ? Long.MIN_VALUE : unexpired.inTree();
  }

  /** Valid once all tables are noted. */
  Clear kind() {
    boolean spares =
        treeFrom > range.from()
            || tables().stream().anyMatch(table -> tableFrom(table) > range.from());
    return most != Clear.NONE && (spares || !clearsRanges()) ? Clear.PROVEN_DELETES : most;
  }

  boolean isEmpty() {
    return most == Clear.NONE || (!clearsRanges() && proven.isEmpty());
  }

  /** Notes a table, or a device of the tree model, that the region has. */
  void note(String target) {
    if (region.isTableModel()) {
      tables.add(target);
    } else if (region.filtersDevices()
        ? region.publishes(DeviceId.ofPath(target))
        : ownPart(target) != null) {
      devices.add(target);
    }
  }

  List<Change> deletes() {
    if (isEmpty()) {
      return List.of();
    }
    List<Delete> wanted = new ArrayList<>(kind() == Clear.PROVEN_DELETES ? proven : List.of());
    if (clearsRanges()) {
      wanted.addAll(region.isTableModel() ? rangesOfTables() : rangeOfTree());
    }
    List<Change> deletes = new ArrayList<>();
    for (Delete delete : wanted) {
      if (delete instanceof TableDelete inTable) {
        if (region.publishesTable(inTable.table())) {
          deletes.add(delete);
        }
      } else if (region.filtersDevices()) {
        narrow((TreeDelete) delete, deletes);
      } else {
        deletes.add(delete);
      }
    }
    for (String device : devices) {
      TimeRange part = ownPart(device);
      if (part != null) {
        deletes.add(new TreeDelete(device + ".*", part.from(), part.to()));
      }
    }
    return deletes;
  }

  private boolean clearsRanges() {
    return most.compareTo(Clear.PROVEN_DELETES) > 0 && (!sparesExpired || unexpired != null);
  }

  private List<String> tables() {
    Set<String> all = new TreeSet<>(scope.tables());
    if (!scope.onlyThoseTables()) {
      all.addAll(tables);
    }
    return all.stream().filter(region::publishesTable).toList();
  }

  private long tableFrom(String table) {
    return unexpired == null ? Long.MIN_VALUE : unexpired.inTable(table);
  }

  private List<Delete> rangesOfTables() {
    List<Delete> deletes = new ArrayList<>();
    for (String table : tables()) {
      TimeRange part = partFrom(tableFrom(table));
      if (part != null) {
        deletes.add(TableDelete.ofAllRows(table, part));
      }
    }
    return deletes;
  }

  private List<Delete> rangeOfTree() {
    TimeRange part = partFrom(treeFrom);
    return part == null
        ? List.of()
        : List.of(new TreeDelete(region.region().database() + ".**", part.from(), part.to()));
  }

  private @Nullable TimeRange partFrom(long first) {
    return first == Unexpired.NEVER ? null : range.within(first, Long.MAX_VALUE);
  }

  /** The times that can be cleared of a device, though not of the whole tree. */
  private @Nullable TimeRange ownPart(String device) {
    return unexpired == null || treeFrom <= range.from()
        ? null
        : range.within(unexpired.inDevice(device), treeFrom - 1);
  }

  private void narrow(TreeDelete delete, List<Change> deletes) {
    PathPattern pattern = PathPattern.of(delete.path());
    for (String device : devices) {
      String measurements = pattern.measurementsOf(device);
      if (measurements != null) {
        deletes.add(new TreeDelete(device + "." + measurements, delete.from(), delete.to()));
      }
    }
  }
}
