package io.iotdbwal.connect.owner;

import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.slot.Ownership;
import org.jspecify.annotations.Nullable;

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

  static Verdict decide(ReplicaSet seen, @Nullable Ownership stored, int node) {
    Integer owner = seen.owner();
    if (owner == null) {
      return Verdict.UNDECIDED;
    }
    if (owner == node) {
      if (stored != null && stored.owner() == node && !mayHaveMissedAnOwner(seen, stored)) {
        return Verdict.CONFIRMED;
      }
      return seen.isInService(node) ? Verdict.ELECTED : Verdict.UNDECIDED;
    }
    // A node that fails while it is being added looks like one that has a whole replica.
    boolean mayBePartial =
        stored != null
            && stored.owner() != owner
            && seen.statuses().containsKey(stored.owner())
            && !stored.unconfirmed()
            && !seen.isInService(owner);
    return mayBePartial ? Verdict.UNDECIDED : Verdict.OTHER;
  }

  /** Consumers have ignored this node's records if a replica came, took over and left unseen. */
  private static boolean mayHaveMissedAnOwner(ReplicaSet seen, Ownership stored) {
    return stored.unconfirmed() && !stored.replicas().equals(seen.statuses().keySet());
  }
}
