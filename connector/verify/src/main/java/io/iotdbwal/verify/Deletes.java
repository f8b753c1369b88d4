package io.iotdbwal.verify;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.DeleteIndex;
import io.iotdbwal.client.apply.Deletion;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.UnknownTagException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The deletes of one topic that meet the checked times. They are all held in memory. */
final class Deletes {
  record Stamped(Deletion deletion, Stamp stamp) {}

  private final TimeRange range;
  private final Map<Integer, DeleteIndex<Stamped>> byOrigin = new HashMap<>();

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
            .computeIfAbsent(stamp.origin(), origin -> new DeleteIndex<>())
            .add(deletion, new Stamped(deletion, stamp));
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
        (origin, index) -> {
          List<Stamped> matching = index.candidates(device, tagOrder);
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
