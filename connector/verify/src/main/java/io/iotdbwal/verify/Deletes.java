package io.iotdbwal.verify;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.DeleteIndex;
import io.iotdbwal.client.apply.Deletion;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.UnknownTagException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The deletes of one topic that meet the checked times. They are all held in memory. Those that
 * differ only in their times are matched with a device once.
 */
final class Deletes {
  private record Target(
      @Nullable String path,
      List<List<@Nullable Object>> conditions,
      @Nullable Integer lastTag,
      @Nullable Set<String> columns) {
    static Target of(Deletion deletion) {
      return new Target(
          deletion.path(),
          deletion.conditions().stream()
              .map(
                  each ->
                      Arrays.<@Nullable Object>asList(
                          each.position(), each.name(), each.is(), each.value()))
              .toList(),
          deletion.lastTag(),
          deletion.columns());
    }
  }

  private record OfOrigin(Map<Target, DeletedTimes> byTarget, DeleteIndex<DeletedTimes> index) {
    DeletedTimes timesOf(Deletion deletion) {
      return byTarget.computeIfAbsent(
          Target.of(deletion),
          target -> {
            DeletedTimes times = new DeletedTimes(deletion);
            index.add(deletion, times);
            return times;
          });
    }
  }

  private final TimeRange range;
  private final Map<Integer, OfOrigin> byOrigin = new HashMap<>();

  Deletes(TimeRange range) {
    this.range = range;
  }

  void add(Delete delete, Stamp stamp) {
    for (Deletion deletion : delete.alternatives()) {
      if (emptiesTable(deletion)) {
        // Earlier deletes may count the tags of a table that was dropped.
        byOrigin.remove(stamp.origin());
      }
      if (range.within(deletion.from(), deletion.to()) != null) {
        byOrigin
            .computeIfAbsent(
                stamp.origin(), origin -> new OfOrigin(new HashMap<>(), new DeleteIndex<>()))
            .timesOf(deletion)
            .add(deletion.from(), deletion.to(), stamp);
      }
    }
  }

  /**
   * Each origin's deletes that match a device.
   *
   * @throws UnknownTagException if one needs a tag that {@code tagOrder} lacks
   */
  Map<Integer, DeviceDeletes> of(Device device, List<String> tagOrder) {
    Map<Integer, DeviceDeletes> found = new HashMap<>();
    byOrigin.forEach(
        (origin, deletes) -> {
          List<DeletedTimes> matching = deletes.index().candidates(device, tagOrder);
          if (!matching.isEmpty()) {
            found.put(origin, new DeviceDeletes(device, matching));
          }
        });
    return found;
  }

  private boolean emptiesTable(Deletion deletion) {
    return deletion.path() == null
        && deletion.wholeRows()
        && deletion.conditions().isEmpty()
        && deletion.lastTag() == null
        && deletion.from() <= range.from()
        && deletion.to() >= range.to();
  }
}
