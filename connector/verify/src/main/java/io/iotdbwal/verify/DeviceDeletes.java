package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Device;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the last of one {@link Stamp#sender}'s deletes that covers a cell of one device. */
final class DeviceDeletes {
  private final Device device;
  private final List<DeletedTimes> matching;
  private final Map<String, List<DeletedTimes>> byField = new HashMap<>();

  DeviceDeletes(Device device, List<DeletedTimes> matching) {
    this.device = device;
    this.matching = matching;
  }

  @Nullable Stamp last(String field, long time) {
    Stamp last = null;
    for (DeletedTimes times : byField.computeIfAbsent(field, this::covering)) {
      Stamp stamp = times.last(time);
      if (stamp != null && (last == null || stamp.order(last) > 0)) {
        last = stamp;
      }
    }
    return last;
  }

  private List<DeletedTimes> covering(String field) {
    return matching.stream().filter(times -> times.covers(device, field)).toList();
  }
}
