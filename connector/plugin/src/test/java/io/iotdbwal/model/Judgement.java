package io.iotdbwal.model;

import java.util.EnumMap;
import java.util.Map;

/**
 * What the oracle makes of one run.
 *
 * @param violations the first example of each kind
 */
record Judgement(Map<Violation, String> violations, Map<Count, Long> counts) {
  /** The fates of the changes, each of which has exactly one, and then other tallies. */
  enum Count {
    DELIVERED,
    IN_GAP,
    CUT_UNPUBLISHED,
    POSSIBLE_LOSS,
    GENERATION_UNSEEN,
    GENERATION_UNTRACEABLE,
    EMPTIED_UNINDEXED,
    UNACCOUNTED,

    REWIND_REPORTED,
    REWIND_UNSEEN,
    EPOCH_NOT_KEPT,
    GAP_EVENTS,
    NEEDLESS_GAP_EVENTS,
    UNHARMED_RUNS
  }

  Judgement() {
    this(new EnumMap<>(Violation.class), new EnumMap<>(Count.class));
  }

  void find(Violation kind, Object example) {
    violations.putIfAbsent(kind, example.toString());
  }

  void count(Count what) {
    counts.merge(what, 1L, Long::sum);
  }
}
