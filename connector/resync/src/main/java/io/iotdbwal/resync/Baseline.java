package io.iotdbwal.resync;

import io.iotdbwal.source.Position;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The last inventory of which Kafka is known to have every row, or an open job will send it. A
 * repair sends what differs from it.
 *
 * <p>An inventory takes its place in two steps. The log must show all that it shows, with no gap.
 * Then the stored offset must pass that point, since a restart could still find a gap before it.
 */
final class Baseline {
  /** The pause after storing an inventory is this many times as long as that took. */
  private static final long PAUSE_FACTOR = 100;

  private final RegionContext region;
  private final RegionState state;
  private @Nullable Inventory inventory;
  private @Nullable Candidate candidate;
  private long pausedUntil = Long.MIN_VALUE;

  /** Files with search indexes up to this one need not be found in the log. */
  private long trustedIndex;

  private static final class Candidate {
    final Scan scan;
    final Set<Long> sealedMemtables;
    @Nullable Position provenAt;

    Candidate(Scan scan, Set<Long> sealedMemtables) {
      this.scan = scan;
      this.sealedMemtables = sealedMemtables;
    }
  }

  Baseline(RegionContext region, RegionState state, @Nullable Inventory inventory) {
    this.region = region;
    this.state = state;
    this.inventory = inventory;
    this.trustedIndex = inventory == null ? -1 : inventory.highestSearchIndex();
  }

  /** Null if there is none, so that anything may be missing. */
  @Nullable Inventory inventory() {
    return inventory;
  }

  boolean hasCandidate() {
    return candidate != null;
  }

  boolean awaitsStoredOffset() {
    return candidate != null && candidate.provenAt != null;
  }

  /**
   * Takes a scan as the candidate, and says so, unless one is waiting: keeping the oldest lets one
   * get through.
   *
   * @param published the memtables of which rows had been published when the scan began
   */
  boolean offer(Scan scan, Set<Long> published) throws IOException {
    if (candidate != null || region.now() < pausedUntil || region.task().isFinite()) {
      return false;
    }
    Set<DataFileName> unsealed = scan.listing().unsealed().keySet();
    if (scan.inventory().equals(inventory) && published.size() <= unsealed.size()) {
      return false; // Nothing was flushed.
    }
    Set<Long> sealed = new HashSet<>(published);
    if (!sealed.isEmpty() && !unsealed.isEmpty()) {
      OpenMemtables memtables = OpenMemtables.read(region);
      sealed.removeIf(id -> memtables.mayBeIn(id, unsealed));
    }
    candidate = new Candidate(scan, sealed);
    return true;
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
  boolean hasShownIndexes(Inventory files, LogEnd log) {
    return files.highestSearchIndex() <= Math.max(trustedIndex, log.lastIndex());
  }

  /** Takes the candidate's next step, if it can. */
  void advance(LogEnd log, @Nullable Position stored, Predicate<Scan> accountedFor)
      throws IOException {
    Candidate next = candidate;
    if (next != null && next.provenAt == null && accountedFor.test(next.scan)) {
      // What a restarted IoTDB logs proves nothing of what it had buffered.
      Boot boot = next.scan.inventory().boot();
      candidate = Boot.latest(region, boot).equals(boot) ? next : null;
      next.provenAt = log.checkpoint().position();
    }
    next = candidate;
    if (next != null
        && next.provenAt != null
        && stored != null
        && !stored.isBefore(next.provenAt)) {
      candidate = null;
      accept(next);
    }
  }

  private void accept(Candidate next) throws IOException {
    if (!next.scan.inventory().equals(inventory)) {
      long began = region.now();
      state.storeInventory(next.provenAt, next.scan.inventory());
      pausedUntil = began + PAUSE_FACTOR * (region.now() - began);
    }
    inventory = next.scan.inventory();
    trust(inventory);
    state.published.forget(next.sealedMemtables);
    state.loggedDeletes.inventoryStored(next.scan.number());
  }
}
