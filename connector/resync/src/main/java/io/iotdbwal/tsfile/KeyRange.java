package io.iotdbwal.tsfile;

import io.iotdbwal.change.TimeRange;
import org.jspecify.annotations.Nullable;

/** The rows in a time range from one key to before another. A null key is no bound. */
final class KeyRange {
  private final TimeRange times;
  private final @Nullable RowKey from;
  private final @Nullable RowKey end;
  private final @Nullable DeviceKey firstDevice;
  private final @Nullable DeviceKey lastDevice;

  KeyRange(TimeRange times, @Nullable RowKey from, @Nullable RowKey end) {
    this.times = times;
    this.from = from;
    this.end = end;
    this.firstDevice = from == null ? null : DeviceKey.of(from.device());
    this.lastDevice = end == null ? null : DeviceKey.of(end.device());
  }

  static boolean isBefore(RowKey key, RowKey other) {
    int order = DeviceKey.of(key.device()).compareTo(DeviceKey.of(other.device()));
    return order < 0 || (order == 0 && key.time() < other.time());
  }

  @Nullable RowKey from() {
    return from;
  }

  @Nullable RowKey end() {
    return end;
  }

  @Nullable DeviceKey firstDevice() {
    return firstDevice;
  }

  KeyRange before(RowKey newEnd) {
    return new KeyRange(times, from, newEnd);
  }

  /** Whether none of a device's rows is before the end. */
  boolean endsBefore(DeviceKey device) {
    if (end == null || lastDevice == null) {
      return false;
    }
    int order = device.compareTo(lastDevice);
    return order > 0 || (order == 0 && end.time() == Long.MIN_VALUE);
  }

  /** The times of a device's rows in this range. Null if there are none. */
  @Nullable TimeRange timesOf(DeviceKey device) {
    if (endsBefore(device) || (firstDevice != null && device.isBefore(firstDevice))) {
      return null;
    }
    return times.within(
        from != null && device.id().equals(from.device()) ? from.time() : Long.MIN_VALUE,
        end != null && device.id().equals(end.device()) ? end.time() - 1 : Long.MAX_VALUE);
  }
}
