package io.iotdbwal.resync;

import io.iotdbwal.source.Position;
import java.io.IOException;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The last inventory of which Kafka is known to have every row, or an open job will send it. A
 * repair sends what differs from it.
 *
 * <p>An inventory takes its place in two steps. The log must show all that it shows, with no gap.
 * Then the stored offset must pass that point, since a restart could still find a gap before it.
 */
final class Baseline {
  private final RegionState state;
  private final LogLag lag;
  private @Nullable Inventory inventory;
  private @Nullable Candidate candidate;

  /** Files with search indexes up to this one need not be found in the log. */
  private long trustedIndex;

  private static final class Candidate {
    final Scan scan;
    final Set<Long> sealedMemtables;
    final LogLag.@Nullable Wait deletes;
    @Nullable Position provenAt;

    Candidate(Scan scan, Set<Long> sealedMemtables, LogLag.@Nullable Wait deletes) {
      this.scan = scan;
      this.sealedMemtables = sealedMemtables;
      this.deletes = deletes;
    }
  }

  Baseline(RegionState state, LogLag lag, @Nullable Inventory inventory) {
    this.state = state;
    this.lag = lag;
    this.inventory = inventory;
    this.trustedIndex = inventory == null ? -1 : inventory.highestSearchIndex();
  }

  /** Null if there is none, so that anything may be missing. */
  @Nullable Inventory inventory() {
    return inventory;
  }

  /** Whether a candidate is waiting. The oldest is kept, so that one gets through. */
  boolean hasCandidate() {
    return candidate != null;
  }

  boolean awaitsStoredOffset() {
    return candidate != null && candidate.provenAt != null;
  }

  /** {@code sealedMemtables} are those whose rows the scan's files hold. */
  void offer(Scan scan, Set<Long> sealedMemtables) {
    Inventory now = scan.inventory();
    if (!now.equals(inventory) || !sealedMemtables.isEmpty()) {
      boolean deletes = inventory != null && now.hasDeletionsSince(inventory);
      candidate = new Candidate(scan, sealedMemtables, deletes ? lag.await() : null);
    }
  }

  /** After a loss, the candidate may hold what was lost. */
  void dropCandidate() {
    candidate = null;
  }

  /** For an inventory whose files a job or a report covers, whatever the log has of them. */
  void trust(Inventory covered) {
    trustedIndex = Math.max(trustedIndex, covered.highestSearchIndex());
  }

  /** Whether the log has shown every write of this node's that these files hold. */
  boolean isLogged(Inventory files, LogEnd log) {
    return files.highestSearchIndex() <= Math.max(trustedIndex, log.lastIndex());
  }

  /** Takes the candidate's next step, if it can. {@code undecided} tests a scan's number. */
  void advance(LogEnd log, @Nullable Position stored, LongPredicate undecided) throws IOException {
    Candidate next = candidate;
    if (next == null) {
      return;
    }
    if (next.provenAt == null
        && (next.deletes == null || next.deletes.isOver(log))
        && isLogged(next.scan.inventory(), log)
        && !undecided.test(next.scan.number())) {
      next.provenAt = log.checkpoint().position();
    }
    if (next.provenAt != null && stored != null && !stored.isBefore(next.provenAt)) {
      candidate = null;
      if (!next.scan.inventory().equals(inventory)) {
        state.save(); // The jobs that the old inventory led to.
        state.store.writeInventory(next.provenAt, next.scan.inventory());
      }
      inventory = next.scan.inventory();
      trust(inventory);
      state.published.forget(next.sealedMemtables);
      state.loggedDeletes.inventoryStored(next.scan.number());
    }
  }
}
