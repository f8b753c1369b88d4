package io.iotdbwal.change;

import org.jspecify.annotations.Nullable;

/** Times from one to another, both inclusive. The extremes of {@code long} mean unbounded. */
public record TimeRange(long from, long to) {
  public static final TimeRange ALL = new TimeRange(Long.MIN_VALUE, Long.MAX_VALUE);

  public TimeRange {
    if (from > to) {
      throw new IllegalArgumentException("A time range cannot run from " + from + " to " + to);
    }
  }

  public boolean contains(long time) {
    return from <= time && time <= to;
  }

  public boolean contains(TimeRange other) {
    return from <= other.from && other.to <= to;
  }

  public boolean overlaps(TimeRange other) {
    return from <= other.to && other.from <= to;
  }

  /** The part between these times, which need not form a range. Null if there is none. */
  public @Nullable TimeRange within(long first, long last) {
    long start = Math.max(from, first);
    long end = Math.min(to, last);
    return start > end ? null : new TimeRange(start, end);
  }

  /** The shortest range that contains both. */
  public TimeRange span(TimeRange other) {
    return new TimeRange(Math.min(from, other.from), Math.max(to, other.to));
  }
}
