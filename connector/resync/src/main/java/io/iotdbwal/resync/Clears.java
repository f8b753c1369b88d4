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

/** Makes the deletes that go before a range's rows. They cover only what can be sent again. */
final class Clears {
  private final RegionContext region;
  private final Clear kind;
  private final Scope scope;
  private final TimeRange range;
  private final List<Delete> proven;
  private final Set<String> tables = new TreeSet<>();
  private final Set<String> devices = new TreeSet<>();

  Clears(RegionContext region, Clear kind, Scope scope, TimeRange range) {
    this.region = region;
    this.kind = kind;
    this.scope = scope;
    this.range = range;
    this.proven = scope.deletesWithin(range);
  }

  Clear kind() {
    return kind;
  }

  boolean isEmpty() {
    return kind == Clear.NONE || (kind == Clear.PROVEN_DELETES && proven.isEmpty());
  }

  /** Notes a table, or a device of the tree model, that the region has. */
  void note(String target) {
    if (region.isTableModel()) {
      tables.add(target);
    } else if (region.filtersDevices() && region.publishes(DeviceId.ofPath(target))) {
      devices.add(target);
    }
  }

  List<Change> deletes() {
    if (isEmpty()) {
      return List.of();
    }
    List<Change> deletes = new ArrayList<>();
    for (Delete delete : kind == Clear.PROVEN_DELETES ? proven : wholeRange()) {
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
    return deletes;
  }

  private List<Delete> wholeRange() {
    if (!region.isTableModel()) {
      return List.of(new TreeDelete(region.region().database() + ".**", range.from(), range.to()));
    }
    Set<String> all = new TreeSet<>(scope.tables());
    if (!scope.onlyThoseTables()) {
      all.addAll(tables);
    }
    return all.stream().<Delete>map(table -> TableDelete.ofAllRows(table, range)).toList();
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
