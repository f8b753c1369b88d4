package io.iotdbwal.resync;

import io.iotdbwal.source.Notification.Cause;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a job is for.
 *
 * @param gaps the ids of the gaps that it repairs
 * @param clears whether a request asks for a clear of the whole range
 * @param closes the ids of the {@link Unrepaired} entries that it takes over
 */
record Purpose(List<Cause> causes, List<String> gaps, boolean clears, List<String> closes) {
  /** Keeps the stored state and each notification small. The latest ids are kept. */
  private static final int MAX_GAPS = 1000;

  static Purpose of(Cause cause, List<String> gaps) {
    return new Purpose(List.of(cause), gaps, false, List.of());
  }

  static List<String> joinGaps(List<String> earlier, List<String> later) {
    List<String> all = join(earlier, later);
    return List.copyOf(all.subList(Math.max(0, all.size() - MAX_GAPS), all.size()));
  }

  Purpose plus(Purpose other) {
    return new Purpose(join(causes, other.causes), joinGaps(gaps, other.gaps), clears, closes);
  }

  Purpose takingOver(String entry, List<String> itsGaps) {
    return new Purpose(causes, joinGaps(gaps, itsGaps), clears, join(closes, List.of(entry)));
  }

  Purpose without(List<String> repaired) {
    return new Purpose(
        causes, gaps.stream().filter(gap -> !repaired.contains(gap)).toList(), clears, closes);
  }

  private static <T> List<T> join(List<T> some, List<T> more) {
    return Stream.concat(some.stream(), more.stream()).distinct().toList();
  }
}
