package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.resync.StateStore.SentChunk;
import io.iotdbwal.resync.StateStore.StoredInventory;
import io.iotdbwal.resync.StoredState.History;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.ResyncReason;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Brings a region's stored resync state into line with its stored offset, and with the settings.
 */
final class Recovery {
  private Recovery() {}

  /**
   * The state, and the inventory to go on from.
   *
   * @param complete whether the stored offset has reached the inventory's position
   */
  record Result(RegionState state, @Nullable Inventory inventory, boolean complete) {}

  /** Must succeed before the region sends a record. */
  static Result run(RegionContext region, Start start) throws IOException {
    StateStore store = new StateStore(region);
    StoredState stored = store.readState();
    RegionState state =
        new RegionState(
            region,
            store,
            Objects.requireNonNullElse(stored, StoredState.initial(History.SETTLED)),
            store.readBootIndex(region.task().replay.time().wallMillis()));
    store.readLatestDeletes().forEach(state.loggedDeletes::noteLoggedBeforeStart);
    List<SentChunk> chunks = store.readChunks();
    Result result;
    if (start instanceof Start.Resumed && state.history() != History.EXCLUDED) {
      state.jobs.resume(chunks, start.checkpoint().position().epoch());
      result = resume(region, state, start.checkpoint().position());
    } else {
      result = begin(region, state, start);
    }
    abandonForbiddenJobs(region, state);
    if (!chunks.isEmpty()) {
      state.trySave();
      store.deleteChunks(); // A later epoch would now make the unconfirmed ones look done.
      state.markChanged();
    }
    return result;
  }

  /** Begins with no inventory, so that the gap's repair sends the whole region. */
  static Result takeOver(RegionContext region, Start.Handover start, Gap gap) throws IOException {
    discard(region);
    RegionState state =
        new RegionState(
            region, new StateStore(region), StoredState.initial(History.SETTLED), BootIndex.NONE);
    state.noteTables(start.tables());
    Job repair = Job.repair(Cause.HANDOVER, List.of(gap.id(region.identity())));
    state.jobs.put(repair);
    if (!region.settings().repairs()) {
      state.notifier.skipped(repair, HandoverGap.describe(region.identity(), start.takeover()));
    }
    state.save(); // Once an offset is stored, nothing else shows that this is due.
    return new Result(state, null, false);
  }

  /** Deletes what an earlier ownership of the region has left. */
  static void discard(RegionContext region) throws IOException {
    new StateStore(region).deleteAll();
    new RemovalFile(region).save(null);
  }

  /** Notes that a region's database is left out, so that its history is missed later. */
  static void exclude(RegionContext region) throws IOException {
    StateStore store = new StateStore(region);
    StoredState stored = store.readState();
    if (stored == null || stored.history() != History.EXCLUDED) {
      store.deleteAll();
      store.writeState(StoredState.initial(History.EXCLUDED));
    }
  }

  private static Result resume(RegionContext region, RegionState state, Position offset)
      throws IOException {
    StoredInventory kept = state.store.isDamaged() ? null : state.store.readInventory();
    // The baseline counts on the jobs, and the loads since then show only against the baseline.
    boolean lost = state.store.isDamaged() || (kept == null && state.hasStoredInventory());
    if (lost) {
      state.deleteInventory();
      state.setHistory(region.settings().repairs() ? History.SETTLED : History.LEFT_OUT);
    }
    if (region.settings().repairs()) {
      state.markChanged(); // Only a state that exists can be marked as outdated.
      if (lost) {
        state.jobs.add(Job.repairOfEverything());
      } else if (state.store.isOutdated()) {
        state.jobs.add(Job.repair(Cause.GAP, List.of()));
      }
    }
    if (kept == null || state.snapshotStart().again()) {
      boolean isNew = state.history() == History.NONE_YET;
      return new Result(state, isNew ? Inventory.EMPTY : null, isNew);
    }
    // An operator can move the offset back.
    Position due = kept.position();
    boolean reached = due != null && !offset.isBefore(due) && offset.file() >= due.file();
    return new Result(state, kept.inventory(), reached);
  }

  private static Result begin(RegionContext region, RegionState state, Start start)
      throws IOException {
    ResyncSettings settings = region.settings();
    boolean admitted = start instanceof Start.Resumed;
    List<Job> snapshots =
        state.jobs.all().stream().filter(job -> job.reason() == ResyncReason.INITIAL).toList();
    // The node's offset can be stored before the region's, which then looks like a new region.
    boolean begun = !snapshots.isEmpty();
    boolean first = start instanceof Start.First || begun;
    boolean sends = admitted ? settings.repairs() : first && settings.sendsHistory();
    Position at = start.checkpoint().position();
    boolean wholeLog = !admitted && at.file() == 0 && at.entry() == 0;
    // A killed worker may have published rows, although it stored no offset.
    if (begun && settings.repairs() && state.hasStoredInventory()) {
      state.setSnapshotStart(state.snapshotStart().withAgain(true));
    } else {
      state.deleteInventory();
    }
    state.unrepaired.keepOnlyGaps();
    snapshots.forEach(state.jobs::remove);
    if (sends) {
      if (!begun) {
        state.setSnapshotStart(SnapshotStart.dueAt(region.task().replay.time().wallMillis()));
      }
      state.setHistory(History.SETTLED);
      List<Delete> found =
          snapshots.stream().flatMap(job -> job.scope().deletes().stream()).toList();
      Scope scope = Scope.EVERYTHING.plus(Scope.ofDeletes(found));
      state.jobs.put(Job.of(ResyncReason.INITIAL, Cause.HISTORY, scope));
      state.save(); // Once an offset is stored, nothing else shows that this is due.
      return new Result(state, null, false);
    }
    state.setHistory(wholeLog ? History.NONE_YET : History.LEFT_OUT);
    return new Result(state, wholeLog ? Inventory.EMPTY : null, wholeLog);
  }

  private static void abandonForbiddenJobs(RegionContext region, RegionState state) {
    for (Job job : state.jobs.all()) {
      boolean awaitsReport = !job.planned() && job.reason() == ResyncReason.REPAIR;
      if (!awaitsReport && !region.settings().allows(job.reason())) {
        state.jobs.leave(job);
        state.notifier.abandoned(
            job,
            Objects.requireNonNullElse(
                region.settings().whyNoResync(), "snapshot.mode has changed"));
      }
    }
  }
}
