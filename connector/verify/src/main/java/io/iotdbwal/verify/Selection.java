package io.iotdbwal.verify;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Some columns of some devices of one scope, which a single query can read. */
interface Selection {
  /**
   * IoTDB reserves up to 64 KiB for each column that it reads at a time. It refuses a query that
   * needs too much, and can then hold on to part of that memory, so no larger one is tried.
   */
  int MAX_COLUMNS = 100;

  /**
   * A row of an answer, valid while it is being given.
   *
   * @param values gives one of {@link Values} or null, for an index into {@code fields}
   */
  record Selected(
      Device device, long time, List<String> fields, IntFunction<@Nullable Object> values) {}

  List<Device> devices();

  /** The number of columns. */
  int width();

  /** Gives the first rows of some of the devices: device after device, each by rising time. */
  void select(Collection<Device> some, TimeRange range, int limit, Consumer<Selected> rows);

  /** Adds the last time of each device that has rows after a time. */
  void newest(long after, Map<Device, Long> times);

  /** The conditions on time, in either dialect. */
  static List<String> conditions(TimeRange range) {
    if (range.from() == range.to() && range.from() != Long.MIN_VALUE) {
      return List.of("time = " + range.from());
    }
    String from = "time >= " + range.from();
    String to = "time <= " + range.to();
    if (range.from() == Long.MIN_VALUE) {
      return range.to() == Long.MAX_VALUE ? List.of() : List.of(to);
    }
    return range.to() == Long.MAX_VALUE ? List.of(from) : List.of(from, to);
  }

  static <T> List<List<T>> split(List<T> all, int size) {
    List<List<T>> parts = new ArrayList<>();
    for (int start = 0; start < all.size(); start += size) {
      parts.add(all.subList(start, Math.min(start + size, all.size())));
    }
    return parts;
  }

  static String where(List<String> conditions) {
    return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
  }
}
