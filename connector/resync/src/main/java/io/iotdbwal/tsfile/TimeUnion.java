package io.iotdbwal.tsfile;

import java.util.Arrays;

/** The earliest distinct times of several runs, up to a limit. */
final class TimeUnion {
  private long[] times = {};
  private long[] spare = {};
  private int size;
  private int limit;

  void reset(int newLimit) {
    size = 0;
    limit = newLimit;
  }

  /** The limit cannot rise, since the times beyond it were not kept. */
  void lowerLimit(int newLimit) {
    limit = Math.min(limit, newLimit);
    size = Math.min(size, limit);
  }

  void add(long[] other, int from, int to) {
    int count = Math.min(to - from, limit);
    if (Arrays.equals(times, 0, size, other, from, from + count)) {
      return;
    } else if (spare.length < Math.min(size + count, limit)) {
      spare = new long[Math.min(2 * (size + count), limit)];
    }
    int own = 0;
    int next = from;
    int merged = 0;
    for (; own < size && next < to && merged < limit; merged++) {
      long time = Math.min(times[own], other[next]);
      own += times[own] == time ? 1 : 0;
      next += other[next] == time ? 1 : 0;
      spare[merged] = time;
    }
    merged = append(times, own, size, merged);
    size = append(other, next, to, merged);
    long[] previous = times;
    times = spare;
    spare = previous;
  }

  private int append(long[] rest, int from, int to, int merged) {
    int count = Math.min(to - from, limit - merged);
    System.arraycopy(rest, from, spare, merged, count);
    return merged + count;
  }

  boolean hasTimeBefore(long time) {
    return size > 0 && times[0] < time;
  }

  /** Whether a time would be kept. */
  boolean hasRoomFor(long time) {
    return size < limit || time <= times[size - 1];
  }

  long[] upTo(long time) {
    return Arrays.copyOf(times, Times.firstAfter(times, 0, size, time));
  }
}
