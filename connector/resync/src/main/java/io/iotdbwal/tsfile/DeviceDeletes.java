package io.iotdbwal.tsfile;

import io.iotdbwal.change.PathPattern;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.Deletion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The deletions that meet one device. */
final class DeviceDeletes {
  private final List<Deletion> ofRows = new ArrayList<>();
  private final Map<String, List<Deletion>> byName = new HashMap<>();
  private final Map<String, List<Deletion>> byPattern = new HashMap<>();

  void addForRows(Deletion deletion) {
    ofRows.add(deletion);
  }

  void addForColumn(String name, Deletion deletion) {
    byName.computeIfAbsent(name, unused -> new ArrayList<>()).add(deletion);
  }

  void addForPattern(String pattern, Deletion deletion) {
    (pattern.contains("*") ? byPattern : byName)
        .computeIfAbsent(pattern, unused -> new ArrayList<>())
        .add(deletion);
  }

  boolean isEmpty() {
    return ofRows.isEmpty() && byName.isEmpty() && byPattern.isEmpty();
  }

  /** The times in a range at which a table's whole rows are deleted. */
  DeletedTimes ofRows(TimeRange range) {
    List<TimeRange> times = new ArrayList<>();
    collect(ofRows, 0, range, times);
    return DeletedTimes.of(times);
  }

  /** The times in a range at which a column's cells are deleted, in a chunk at this offset. */
  DeletedTimes ofCells(String column, long offset, TimeRange range) {
    if (isEmpty()) {
      return DeletedTimes.NONE;
    }
    List<TimeRange> times = new ArrayList<>();
    collect(ofRows, offset, range, times);
    collect(byName.getOrDefault(column, List.of()), offset, range, times);
    byPattern.forEach(
        (pattern, deletions) -> {
          if (PathPattern.matchesLevel(pattern, column)) {
            collect(deletions, offset, range, times);
          }
        });
    return DeletedTimes.of(times);
  }

  private static void collect(
      List<Deletion> deletions, long offset, TimeRange range, List<TimeRange> into) {
    for (Deletion deletion : deletions) {
      TimeRange times = range.within(deletion.delete().from(), deletion.delete().to());
      if (times != null && offset < deletion.beforeOffset()) {
        into.add(times);
      }
    }
  }
}
