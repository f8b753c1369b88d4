package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.source.Notification.Clear;
import io.iotdbwal.tsfile.RowKey;
import org.jspecify.annotations.Nullable;

/**
 * How far a resync has come. It goes through its scope from the newest time down, one range at a
 * time.
 *
 * @param ahead the times that no range has covered yet, or null if there are none
 * @param current the range whose clear was sent but not all of its rows, or null
 * @param from where the current range goes on, or null for its start
 * @param clear the weakest that any range had, since the settings can change in between
 */
record Progress(
    @Nullable TimeRange ahead,
    @Nullable TimeRange current,
    @Nullable RowKey from,
    long rows,
    Clear clear) {
  static final Progress NONE = new Progress(TimeRange.ALL, null, null, 0, Clear.WHOLE_RANGE);

  /** The newest part of a scope that no range has covered yet, or null. */
  @Nullable TimeRange nextIn(Scope scope) {
    TimeRange next = null;
    for (TimeRange range : scope.ranges()) {
      TimeRange part = ahead == null ? null : range.within(ahead.from(), ahead.to());
      next = part == null ? next : part;
    }
    return next;
  }

  boolean hasFinished(Scope scope) {
    return current == null && nextIn(scope) == null;
  }

  /** Whether rows of a scope are still to be sent at these times. */
  boolean hasLeft(Scope scope, TimeRange times) {
    TimeRange open = ahead == null ? null : times.within(ahead.from(), ahead.to());
    return (current != null && current.overlaps(times))
        || (open != null && scope.ranges().stream().anyMatch(open::overlaps));
  }

  Progress begin(TimeRange range, Clear sent) {
    TimeRange older =
        range.from() == Long.MIN_VALUE ? null : new TimeRange(Long.MIN_VALUE, range.from() - 1);
    return new Progress(older, range, null, rows, sent.compareTo(clear) < 0 ? sent : clear);
  }

  Progress advance(@Nullable RowKey to, long moreRows) {
    return new Progress(ahead, current, to, rows + moreRows, clear);
  }

  Progress endRange(long moreRows) {
    return new Progress(ahead, null, null, rows + moreRows, clear);
  }
}
