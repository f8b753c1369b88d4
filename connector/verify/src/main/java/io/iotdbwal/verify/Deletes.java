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

  /** The deletes of one {@link Stamp#sender}. */
  private static final class OfSender {
    final Map<Target, DeletedTimes> byTarget = new HashMap<>();
    final DeleteIndex<DeletedTimes> index = new DeleteIndex<>();
    Stamp last;

    OfSender(Stamp first) {
      last = first;
    }

    void add(Deletion deletion, Stamp stamp) {
      last = stamp.order(last) > 0 ? stamp : last;
      byTarget
          .computeIfAbsent(
              Target.of(deletion),
              target -> {
                DeletedTimes times = new DeletedTimes(deletion);
                index.add(deletion, times);
                return times;
              })
          .add(deletion.from(), deletion.to(), stamp);
    }
  }

  private final TimeRange range;
  private final Map<Integer, OfSender> bySender = new HashMap<>();

  Deletes(TimeRange range) {
    this.range = range;
  }

  void add(Delete delete, Stamp stamp) {
    for (Deletion deletion : delete.alternatives()) {
      if (emptiesTable(deletion)) {
        // Earlier deletes may count the tags of a table that was dropped.
        bySender
            .values()
            .removeIf(each -> stamp.isOrderedWith(each.last) && stamp.term() >= each.last.term());
      }
      if (range.within(deletion.from(), deletion.to()) != null) {
        bySender.computeIfAbsent(stamp.sender(), key -> new OfSender(stamp)).add(deletion, stamp);
      }
    }
  }

  /**
   * Each {@link Stamp#sender}'s deletes that match a device.
   *
   * @throws UnknownTagException if one needs a tag that {@code tagOrder} lacks
   */
  Map<Integer, DeviceDeletes> of(Device device, List<String> tagOrder) {
    Map<Integer, DeviceDeletes> found = new HashMap<>();
    bySender.forEach(
        (sender, deletes) -> {
          List<DeletedTimes> matching = deletes.index.candidates(device, tagOrder);
          if (!matching.isEmpty()) {
            found.put(sender, new DeviceDeletes(device, matching));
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
