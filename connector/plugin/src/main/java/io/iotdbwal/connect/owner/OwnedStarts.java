package io.iotdbwal.connect.owner;

import io.iotdbwal.node.Region;
import io.iotdbwal.replay.Epoch;
import io.iotdbwal.replay.InitialPosition;
import io.iotdbwal.replay.ReplayContext;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.resync.Start;
import io.iotdbwal.slot.Ownership;
import io.iotdbwal.slot.Ownership.Takeover;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Decides whether an owner's stream begins as it would without replicas, or with a handover. */
record OwnedStarts(Slot slot, ReplayContext replay) {
  /** {@code usual} follows from the offsets alone. */
  Start of(RegionOwner owner, Start usual) throws IOException {
    Region region = owner.region();
    WalStore files = slot.store(region);
    Checkpoint offset = usual instanceof Start.Resumed ? usual.checkpoint() : null;
    boolean elected = owner.role() == RegionOwner.Role.ELECTED;
    if (owner.isListed() && (elected ? hadOwner(owner, offset) : hasReturned(owner, offset))) {
      owner.acquire(new Takeover(owner.ownership().owner(), unusedEpoch(files, offset)));
    } else if (elected) {
      owner.acquire(null);
    }
    Ownership ownership = owner.ownership();
    Takeover takeover = ownership.takeover();
    if (takeover == null || isReported(takeover, offset)) {
      return usual;
    }
    // The slot keeps the region's files from here on, since the ownership is stored.
    slot.startAfresh(region, /* latest= */ true);
    Checkpoint end = InitialPosition.latest(files, region, replay).checkpoint();
    return new Start.Handover(end.inEpoch(takeover.epoch() + 1), takeover, ownership.tables());
  }

  /** An offset with no record is from another mode, in which every replica published. */
  private static boolean hadOwner(RegionOwner owner, @Nullable Checkpoint offset) {
    return owner.hasRecord() ? owner.ownership().owner() != Ownership.NOBODY : offset != null;
  }

  /** Whether the replica was removed and added again while no task ran. */
  private boolean hasReturned(RegionOwner owner, @Nullable Checkpoint offset) throws IOException {
    Takeover takeover = owner.ownership().takeover();
    return offset != null
        && offset.generation() != Checkpoint.UNKNOWN
        && (takeover == null || isReported(takeover, offset))
        && slot.store(owner.region()).generationOf(Long.MAX_VALUE) > offset.generation();
  }

  private static boolean isReported(Takeover takeover, @Nullable Checkpoint offset) {
    return offset != null && offset.position().epoch() > takeover.epoch();
  }

  private static long unusedEpoch(WalStore files, @Nullable Checkpoint offset) throws IOException {
    long highest = files.epochs().read().stream().mapToLong(Epoch::number).max().orElse(-1);
    return Math.max(highest, offset == null ? -1 : offset.position().epoch()) + 1;
  }
}
