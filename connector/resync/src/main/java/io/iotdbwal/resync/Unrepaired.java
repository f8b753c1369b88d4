package io.iotdbwal.resync;

import java.util.List;

/**
 * Something that the topics may lack, and that only a request will repair.
 *
 * @param gaps the ids of its gaps
 * @param rowsSent whether a resync has sent its rows, so that only deletes may be missing
 * @param unlogged the number of its changes that are in no log
 */
record Unrepaired(String id, List<String> gaps, boolean rowsSent, long unlogged, Scope scope) {
  Unrepaired plus(Unrepaired other) {
    return new Unrepaired(
        Job.newId(),
        Job.joinGaps(gaps, other.gaps),
        rowsSent || other.rowsSent,
        unlogged + other.unlogged,
        scope.plus(other.scope));
  }
}
