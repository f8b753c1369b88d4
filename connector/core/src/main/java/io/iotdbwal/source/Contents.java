package io.iotdbwal.source;

import io.iotdbwal.change.TimeRange;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A summary of the changes in evicted files.
 *
 * @param devices the first {@link #MAX_DEVICES} that had rows
 * @param moreDevices whether others had rows too
 * @param rowTimes spans the rows, or null if there are none
 * @param deleteTimes spans the deletes, likewise
 * @param complete false if some entries could not be read, so that there may have been more
 */
public record Contents(
    List<Device> devices,
    boolean moreDevices,
    long rows,
    @Nullable TimeRange rowTimes,
    long deletes,
    @Nullable TimeRange deleteTimes,
    boolean complete) {
  /** A gap event has up to nine of these lists, and must fit in one record. */
  public static final int MAX_DEVICES = 32;

  /** Of a file that was not read. */
  public static final Contents UNKNOWN = new Contents(List.of(), false, 0, null, 0, null, false);

  /**
   * A device's name.
   *
   * @param target its path, or its table
   * @param tags empty for a path, else as in {@code ",site=north,line=2"}
   */
  public record Device(String target, String tags) {
    public String name() {
      return target + tags;
    }
  }

  public Contents plus(Contents other) {
    List<Device> both = Stream.concat(devices.stream(), other.devices.stream()).distinct().toList();
    return new Contents(
        both.stream().limit(MAX_DEVICES).toList(),
        moreDevices || other.moreDevices || both.size() > MAX_DEVICES,
        rows + other.rows,
        span(rowTimes, other.rowTimes),
        deletes + other.deletes,
        span(deleteTimes, other.deleteTimes),
        complete && other.complete);
  }

  /** The same, naming only the devices whose target passes a test. */
  public Contents naming(Predicate<String> targets) {
    List<Device> named = devices.stream().filter(each -> targets.test(each.target())).toList();
    return new Contents(named, moreDevices, rows, rowTimes, deletes, deleteTimes, complete);
  }

  private static @Nullable TimeRange span(@Nullable TimeRange one, @Nullable TimeRange other) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    return one.span(other);
  }
}
