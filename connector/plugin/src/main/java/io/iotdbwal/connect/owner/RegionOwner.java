package io.iotdbwal.connect.owner;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Ownership;
import io.iotdbwal.slot.Ownership.Takeover;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's role in one region, and its stored {@link Ownership}. */
final class RegionOwner {
  private static final Logger LOG = LoggerFactory.getLogger(RegionOwner.class);

  /**
   * A term is a time by its node's clock. One that is renewed lies this far back, so that it stays
   * below that of a successor whose clock is slower.
   */
  private static final long CLOCK_MARGIN_MILLIS = 10_000;

  private static final Ownership NONE =
      new Ownership(Ownership.NOBODY, Set.of(), 0, 0, false, 0, null, Set.of());

  enum Role {
    UNKNOWN,
    /** The owner by IoTDB's word, but not yet by the slot's. */
    ELECTED,
    OWNER,
    STANDBY
  }

  private final Region region;
  private final int node;
  private final Slot slot;
  private final Set<String> tables = new HashSet<>();
  private Role role = Role.UNKNOWN;
  private volatile @Nullable Ownership known;
  private @Nullable Ownership saved;
  private boolean saveFailed;

  /** Null until a reading has listed the region, and once one has not. */
  private @Nullable ReplicaSet replicas;

  private long seenAt;
  private long generation;
  private boolean foundAfterBreak;
  private volatile long storedEpoch = -1;

  RegionOwner(Region region, Slot slot) throws IOException {
    this.region = region;
    this.node = slot.node().id();
    this.slot = slot;
    this.saved = slot.owners().read(region);
    this.known = saved;
    tables.addAll(ownership().tables());
  }

  Region region() {
    return region;
  }

  Role role() {
    return role;
  }

  /** Any thread may ask. */
  Ownership ownership() {
    return Objects.requireNonNullElse(known, NONE);
  }

  boolean hasRecord() {
    return known != null;
  }

  boolean isListed() {
    return replicas != null;
  }

  /** Whether the first reading that listed the region followed a break, so it need not be new. */
  boolean wasFoundAfterBreak() {
    return foundAfterBreak;
  }

  /** Whether this node's replica is known to get the region's writes. */
  boolean isInService() {
    return replicas == null || (replicas.isInService(node) && !ownership().unconfirmed());
  }

  /** Takes an offset that Connect has stored. Any thread may call this. */
  void noteStored(Checkpoint offset) {
    storedEpoch = offset.position().epoch();
  }

  /** This node's takeover, unless the stored offset shows that Kafka has its gap event. */
  @Nullable Takeover unreportedTakeover() {
    Takeover takeover = ownership().takeover();
    return takeover != null && storedEpoch > takeover.epoch() ? null : takeover;
  }

  /**
   * Takes a reading that lists the region.
   *
   * @param afterBreak whether another owner could have come and gone since the last reading
   */
  void see(ReplicaSet seen, Catalog reading, Set<String> itsTables, boolean afterBreak)
      throws IOException {
    if (Objects.equals(seen.owner(), node)) {
      generation = slot.store(region).generationOf(Long.MAX_VALUE);
    }
    foundAfterBreak |= afterBreak && replicas == null;
    replicas = seen;
    seenAt = reading.finishedAt();
    tables.addAll(itsTables);
    Ownership before = ownership();
    switch (OwnerRules.decide(seen, before, node, generation)) {
      case CONFIRMED -> {
        // An owner that came and went unseen had a higher term than this node's stored one.
        boolean renews = afterBreak || before.unconfirmed() || role != Role.OWNER;
        long term = renews ? reading.startedAt() - CLOCK_MARGIN_MILLIS : 0;
        known = next(node, Math.max(before.term(), term), unreportedTakeover());
        role = Role.OWNER;
      }
      case ELECTED -> role = Role.ELECTED;
      case OTHER -> {
        int owner = Objects.requireNonNull(seen.owner());
        if (owner != before.owner()) {
          LOG.info("DataNode {} owns region {}, so this node does not publish it", owner, region);
        }
        known = next(owner, before.term(), null);
        role = Role.STANDBY;
      }
      case UNDECIDED -> {
        if (role != Role.OWNER) {
          role = before.isOwnedByOther(node) ? Role.STANDBY : Role.UNKNOWN;
        }
      }
    }
    trySave();
  }

  /**
   * Takes a reading that lacks the region, which is dropped or is still being created. The last
   * owner publishes the rest of a dropped one.
   *
   * @param gone whether this node's folder was gone before the reading began
   */
  void miss(Catalog reading, boolean gone) {
    replicas = null;
    seenAt = reading.finishedAt();
    if (ownership().owner() == node) {
      role = Role.OWNER;
    } else if (ownership().isOwnedByOther(node)) {
      role = Role.STANDBY;
    } else {
      // No node may have learned the owner in time, and a repeat is better than a loss.
      role = gone ? Role.ELECTED : Role.UNKNOWN;
    }
  }

  /** Called while IoTDB does not answer. */
  void noteUnconfirmed() {
    Ownership old = ownership();
    if (role == Role.OWNER && !old.unconfirmed()) {
      known =
          new Ownership(
              node,
              old.replicas(),
              old.term(),
              old.generation(),
              true,
              old.handovers(),
              old.takeover(),
              old.tables());
      trySave();
    }
  }

  /** Stores this node as the owner, under a new term. Nothing changes if that fails. */
  void acquire(@Nullable Takeover takeover) throws IOException {
    set(next(node, Math.max(ownership().term() + 1, seenAt), takeover));
    role = Role.OWNER;
    LOG.info("This node owns region {}, with term {}", region, ownership().term());
  }

  /** Notes that the region's offset is of no owner, since the filters leave its database out. */
  void leaveOut() throws IOException {
    set(next(Ownership.NOBODY, ownership().term(), null));
  }

  private Ownership next(int owner, long term, @Nullable Takeover takeover) {
    Ownership old = ownership();
    ReplicaSet seen = replicas;
    boolean handover =
        owner == node
            ? takeover != null && !takeover.equals(old.takeover())
            : owner != old.owner() && owner != Ownership.NOBODY && old.owner() != Ownership.NOBODY;
    return new Ownership(
        owner,
        seen == null ? old.replicas() : seen.statuses().keySet(),
        term,
        owner == node ? generation : old.generation(),
        false,
        old.handovers() + (handover ? 1 : 0),
        takeover,
        Set.copyOf(tables));
  }

  private void set(Ownership now) throws IOException {
    if (!now.equals(saved)) {
      slot.owners().write(region, now);
    }
    known = now;
    saved = now;
    saveFailed = false;
  }

  /** A full disk must neither stop an owner, nor keep an old one publishing. */
  private void trySave() {
    try {
      if (known != null) {
        set(known);
      }
    } catch (IOException e) {
      if (!saveFailed) {
        LOG.warn(
            "Cannot store the owner of region {}, retrying: {}",
            region,
            Text.quote(Text.describe(e)));
      }
      saveFailed = true;
    }
  }
}
