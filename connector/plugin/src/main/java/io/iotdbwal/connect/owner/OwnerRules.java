package io.iotdbwal.connect.owner;

import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.slot.Ownership;

/** What a reading of a region's replicas means for one node, as a pure function. */
final class OwnerRules {
  private OwnerRules() {}

  enum Verdict {
    /** The reading settles nothing, so a running owner goes on and a starting one waits. */
    UNDECIDED,
    /** This node was the owner, and still is. */
    CONFIRMED,
    /** This node is the owner, and must begin a stream of its own. */
    ELECTED,
    /** {@link ReplicaSet#owner} is another node. */
    OTHER
  }

  /** {@code generation} is the slot's number for the region's present folder. */
  static Verdict decide(ReplicaSet seen, Ownership stored, int node, long generation) {
    Integer owner = seen.owner();
    if (owner == null) {
      return Verdict.UNDECIDED;
    } else if (owner != node) {
      // One that is down may have taken over before, and would then have the higher term.
      return Verdict.OTHER;
    } else if (stored.owner() == node && !mayHaveMissedAnOwner(seen, stored, generation)) {
      return Verdict.CONFIRMED;
    }
    return seen.isInService(node) ? Verdict.ELECTED : Verdict.UNDECIDED;
  }

  /**
   * Either this node's replica was removed and added again, or the node went on publishing while
   * another replica could come, take over and leave.
   */
  private static boolean mayHaveMissedAnOwner(ReplicaSet seen, Ownership stored, long generation) {
    return generation > stored.generation()
        || (stored.unconfirmed() && !stored.replicas().equals(seen.statuses().keySet()));
  }
}
