package io.iotdbwal.verify;

import io.iotdbwal.change.TimeRange;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A few time ranges that cover every time added. Each becomes a resync, so more are not better. */
final class Ranges {
  static final int MAX = 8;

  private final NavigableMap<Long, TimeRange> byStart = new TreeMap<>();

  void add(long time) {
    add(new TimeRange(time, time));
  }

  void add(TimeRange range) {
    Map.Entry<Long, TimeRange> before = byStart.floorEntry(range.to());
    if (before != null && before.getValue().contains(range)) {
      return;
    }
    TimeRange merged = range;
    while (before != null && before.getValue().overlaps(merged)) {
      merged = merged.span(before.getValue());
      byStart.remove(before.getKey());
      before = byStart.floorEntry(merged.to());
    }
    byStart.put(merged.from(), merged);
    if (byStart.size() > MAX) {
      joinNearest();
    }
  }

  List<TimeRange> list() {
    return List.copyOf(byStart.values());
  }

  private void joinNearest() {
    List<TimeRange> all = list();
    int nearest = 1;
    for (int i = 2; i < all.size(); i++) {
      if (Long.compareUnsigned(gapBefore(all, i), gapBefore(all, nearest)) < 0) {
        nearest = i;
      }
    }
    TimeRange joined = all.get(nearest - 1).span(all.get(nearest));
    byStart.remove(all.get(nearest).from());
    byStart.put(joined.from(), joined);
  }

  /** Unsigned, since two times can be further apart than a long holds. */
  private static long gapBefore(List<TimeRange> all, int index) {
    return all.get(index).from() - all.get(index - 1).to();
  }
}
