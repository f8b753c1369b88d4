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
    if (offset != null) {
      owner.noteStored(offset);
    }
    if (owner.role() == RegionOwner.Role.ELECTED) {
      owner.acquire(
          owner.isListed() && hadOwner(owner, offset)
              ? new Takeover(owner.ownership().owner(), unusedEpoch(files, offset))
              : null);
    }
    Takeover takeover = owner.unreportedTakeover();
    if (takeover == null) {
      // A region that no reading showed in time may have migrated in, from another owner.
      return usual instanceof Start.NewRegion && owner.wasFoundAfterBreak()
          ? new Start.First(usual.checkpoint())
          : usual;
    }
    // The slot keeps the region's files from here on, since the ownership is stored.
    slot.startAfresh(region, /* latest= */ true);
    Checkpoint end = InitialPosition.latest(files, region, replay).checkpoint();
    return new Start.Handover(
        end.inEpoch(takeover.epoch() + 1), takeover, owner.ownership().tables());
  }

  /** An offset with no record is from another mode, in which every replica published. */
  private static boolean hadOwner(RegionOwner owner, @Nullable Checkpoint offset) {
    return owner.hasRecord() ? owner.ownership().owner() != Ownership.NOBODY : offset != null;
  }

  private static long unusedEpoch(WalStore files, @Nullable Checkpoint offset) throws IOException {
    long highest = files.epochs().read().stream().mapToLong(Epoch::number).max().orElse(-1);
    return Math.max(highest, offset == null ? -1 : offset.position().epoch()) + 1;
  }
}
