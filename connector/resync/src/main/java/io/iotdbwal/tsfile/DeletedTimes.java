package io.iotdbwal.tsfile;

import io.iotdbwal.change.TimeRange;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** A set of times, as ranges that neither overlap nor touch. */
final class DeletedTimes {
  static final DeletedTimes NONE = new DeletedTimes(new long[0], new long[0]);

  private final long[] starts;
  private final long[] ends;

  private DeletedTimes(long[] starts, long[] ends) {
    this.starts = starts;
    this.ends = ends;
  }

  static DeletedTimes of(List<TimeRange> ranges) {
    if (ranges.isEmpty()) {
      return NONE;
    }
    long[] starts = new long[ranges.size()];
    long[] ends = new long[ranges.size()];
    int size = 0;
    for (TimeRange range :
        ranges.stream().sorted(Comparator.comparingLong(TimeRange::from)).toList()) {
      if (size > 0 && (range.from() <= ends[size - 1] || range.from() - 1 == ends[size - 1])) {
        ends[size - 1] = Math.max(ends[size - 1], range.to());
      } else {
        starts[size] = range.from();
        ends[size++] = range.to();
      }
    }
    return new DeletedTimes(Arrays.copyOf(starts, size), Arrays.copyOf(ends, size));
  }

  boolean isEmpty() {
    return starts.length == 0;
  }

  boolean contains(long time) {
    return !isEmpty() && covers(time, time);
  }

  boolean covers(TimeRange range) {
    return covers(range.from(), range.to());
  }

  private boolean covers(long from, long to) {
    int index = Times.firstAfter(starts, 0, starts.length, from) - 1;
    return index >= 0 && to <= ends[index];
  }

  List<TimeRange> ranges() {
    return IntStream.range(0, starts.length)
        .mapToObj(i -> new TimeRange(starts[i], ends[i]))
        .toList();
  }
}
