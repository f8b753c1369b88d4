package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.Notification.Clear;
import java.util.List;

/**
 * Something that the topics may lack, and that only a request will repair.
 *
 * @param gaps the ids of its gaps
 * @param rowsSent whether a resync has sent its rows, so that only deletes may be missing
 * @param unlogged the number of its changes that are in no log
 * @param needs the least clear that repairs those changes
 */
record Unrepaired(
    String id, List<String> gaps, boolean rowsSent, long unlogged, Clear needs, Scope scope) {

  static Unrepaired of(Job job, long unlogged) {
    boolean deletes = job.purpose().causes().contains(Cause.UNLOGGED_DELETE);
    return new Unrepaired(
        job.id(),
        job.gaps(),
        false,
        unlogged,
        deletes ? Clear.PROVEN_DELETES : Clear.NONE,
        job.scope());
  }

  Unrepaired plus(Unrepaired other) {
    return new Unrepaired(
        Job.newId(),
        Purpose.joinGaps(gaps, other.gaps),
        rowsSent || other.rowsSent,
        unlogged + other.unlogged,
        needs.compareTo(other.needs) > 0 ? needs : other.needs,
        scope.plus(other.scope));
  }

  /** What is left after a resync that did not clear the whole range. */
  Unrepaired partlyRepaired() {
    return new Unrepaired(id, gaps, true, 0, Clear.NONE, scope.withoutDeletes());
  }

  Unrepaired withoutGaps(List<String> repaired) {
    List<String> left = gaps.stream().filter(gap -> !repaired.contains(gap)).toList();
    return new Unrepaired(id, left, rowsSent, unlogged, needs, scope);
  }

  /**
   * Gives up the deletes if rows were written at their times. A TTL can expire those rows before
   * the request comes, which could then delete them but not send them again.
   */
  Unrepaired afterWrites(TimeRange times) {
    if (scope.deletesWithin(times).isEmpty()) {
      return this;
    }
    Clear now = needs == Clear.NONE ? needs : Clear.KNOWN_DEVICES;
    return new Unrepaired(id, gaps, rowsSent, unlogged, now, scope.withoutDeletes());
  }
}
