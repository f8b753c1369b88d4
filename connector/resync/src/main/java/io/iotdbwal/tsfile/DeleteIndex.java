package io.iotdbwal.tsfile;

import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.PathPattern;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TagCondition;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.format.Deletion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a device's deletions without trying those that name other devices. A tree's are filed under
 * the levels before their first wildcard, and a table's under the tag values that they fix.
 */
final class DeleteIndex {
  private record Numbered(int number, Deletion deletion, @Nullable PathPattern pattern) {}

  private record TagKey(String table, List<Integer> positions, List<@Nullable String> values) {}

  private final Map<List<String>, List<Numbered>> byLevels = new HashMap<>();
  private final Map<TagKey, List<Numbered>> byTags = new HashMap<>();
  private final Map<String, Set<List<Integer>>> fixedPositions = new HashMap<>();
  private int size;

  int size() {
    return size;
  }

  void add(Deletion deletion) {
    if (deletion.delete() instanceof TreeDelete tree) {
      List<String> levels = DeviceKey.levels(tree.path());
      List<String> fixed =
          levels.stream()
              .limit(levels.size() - 1)
              .takeWhile(level -> !level.contains("*"))
              .toList();
      byLevels
          .computeIfAbsent(fixed, unused -> new ArrayList<>())
          .add(new Numbered(size++, deletion, PathPattern.of(tree.path())));
    } else if (deletion.delete() instanceof TableDelete table) {
      List<Integer> positions = new ArrayList<>();
      List<@Nullable String> values = new ArrayList<>();
      for (TagCondition condition : table.match()) {
        if (condition.test() == TagCondition.Test.EQUAL) {
          positions.add(condition.tag());
          values.add(condition.value());
        }
      }
      fixedPositions.computeIfAbsent(table.table(), unused -> new HashSet<>()).add(positions);
      byTags
          .computeIfAbsent(
              new TagKey(table.table(), positions, values), unused -> new ArrayList<>())
          .add(new Numbered(size++, deletion, null));
    }
  }

  /** The deletions that meet a device, among those added since this had the size {@code since}. */
  DeviceDeletes of(DeviceId device, int since) {
    DeviceDeletes found = new DeviceDeletes();
    if (since == size) {
      return found;
    } else if (device.table()) {
      for (List<Integer> positions : fixedPositions.getOrDefault(device.target(), Set.of())) {
        List<@Nullable String> values = new ArrayList<>();
        positions.forEach(position -> values.add(device.tag(position)));
        collect(byTags.get(new TagKey(device.target(), positions, values)), device, since, found);
      }
    } else {
      List<String> levels = DeviceKey.levels(device.target());
      for (int depth = 0; depth <= levels.size(); depth++) {
        collect(byLevels.get(levels.subList(0, depth)), device, since, found);
      }
    }
    return found;
  }

  private static void collect(
      @Nullable List<Numbered> candidates, DeviceId device, int since, DeviceDeletes found) {
    if (candidates == null) {
      return;
    }
    for (int i = candidates.size() - 1; i >= 0 && candidates.get(i).number() >= since; i--) {
      Deletion deletion = candidates.get(i).deletion();
      PathPattern pattern = candidates.get(i).pattern();
      if (pattern != null) {
        String measurements = pattern.measurementsOf(device.target());
        if (measurements != null) {
          found.addForPattern(measurements, deletion);
        }
      } else if (deletion.delete() instanceof TableDelete table && table.covers(device)) {
        if (table.columns().isEmpty()) {
          found.addForRows(deletion);
        }
        table.columns().forEach(column -> found.addForColumn(column, deletion));
      }
    }
  }
}
