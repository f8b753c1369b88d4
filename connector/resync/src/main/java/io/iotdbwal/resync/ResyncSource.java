package io.iotdbwal.resync;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.Insert;
import io.iotdbwal.replay.WalSource;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.source.ChangeSource;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.source.Written;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A region's log, with resync chunks and notifications between its requests.
 *
 * <p>All work on data files happens at a {@link LogEnd}, and the log is read to its end again
 * before the next. So live changes keep flowing, and a gap is always known before an inventory that
 * could hide it is trusted.
 */
public final class ResyncSource implements ChangeSource {
  private static final Logger LOG = LoggerFactory.getLogger(ResyncSource.class);

  /** How often to look again for a stored offset, an acknowledgement, or the end of a request. */
  private static final long RECHECK_MILLIS = 200;

  private final RegionContext region;
  private final WalSource log;
  private final RegionState state;
  private final LogAtBoot logAtBoot;
  private final Sender sender;
  private final Removals removals;
  private final TagProof tags;
  private InventoryKeeper inventories;
  private @Nullable JobRun sending;

  /** The gap that must precede all else, until it is given out. */
  private @Nullable Gap handover;

  /** The checkpoint after the log's last event, to notice a recreated folder. */
  private Checkpoint last;

  /** When the log was last read to its end, unless work was done since. */
  private @Nullable Long caughtUpAt;

  private long workAt = Long.MIN_VALUE;
  private long askedAt;
  private long changesRead;
  private ResyncStatus status = ResyncStatus.IDLE;
  private volatile @Nullable Position stored;
  private volatile boolean awaitsStoredOffset;

  /** Opens a region whose database is published. */
  public ResyncSource(ResyncContext task, RegionIdentity identity, WalStore wal, Start start)
      throws IOException {
    this.region = new RegionContext(task, identity, wal);
    Recovery.Result recovered;
    if (start instanceof Start.Handover takeover) {
      handover = HandoverGap.of(identity, takeover);
      recovered = Recovery.takeOver(region, takeover, handover);
    } else {
      recovered = Recovery.run(region, start);
    }
    this.state = recovered.state();
    this.log = new WalSource(identity.region(), wal, task.replay, start.checkpoint());
    this.logAtBoot = new LogAtBoot(region, state);
    this.inventories =
        new InventoryKeeper(region, state, logAtBoot, recovered.inventory(), recovered.complete());
    this.sender = new Sender(region, state, log);
    this.removals = new Removals(region, log);
    this.tags = new TagProof(region);
    state.noteTables(removals.notedTables());
    this.last = log.checkpoint();
    this.stored = start instanceof Start.Resumed ? start.checkpoint().position() : null;
    if (last.isRemoved()) {
      state.delete();
    } else {
      logAtBoot.look(last);
    }
    updateStatus();
  }

  /** Notes that a region's database is left out. If it is admitted later, it has history. */
  public static void exclude(ResyncContext task, RegionIdentity identity, WalStore wal) {
    try {
      Recovery.exclude(new RegionContext(task, identity, wal));
    } catch (IOException e) {
      LOG.warn("Cannot note in the slot that region {} is left out", identity.region(), e);
    }
  }

  /** Deletes the state of a region that another node now publishes. */
  public static void discard(ResyncContext task, RegionIdentity identity, WalStore wal) {
    try {
      Recovery.discard(new RegionContext(task, identity, wal));
    } catch (IOException e) {
      LOG.warn("Cannot delete the resync state of region {}", identity.region(), e);
    }
  }

  /** Stores a request as a job. */
  public void take(ResyncRequest request) throws IOException {
    Job job = Job.request(request);
    String obstacle =
        last.isRemoved() ? "IoTDB has removed the region" : region.settings().whyNoResync();
    if (obstacle != null) {
      state.notifier.abandoned(job, obstacle);
      return;
    }
    if (!state.jobs.has(job.id())) {
      state.jobs.put(job);
      inventories.scanAnew();
      workAt = Long.MIN_VALUE;
      updateStatus();
    }
    state.save();
  }

  @Override
  public @Nullable SourceEvent next() {
    Gap gap = handover;
    if (gap != null) {
      handover = null;
      return new SourceEvent.Skipped(gap, log.checkpoint());
    }
    SourceEvent event = nextOfResync();
    if (event != null || sending != null) {
      return event;
    }
    event = log.next();
    if (event != null) {
      observe(event);
      return event;
    }
    askedAt = region.now();
    follow(log.checkpoint());
    if (removals.isOpen()) {
      removals.work(stored);
      last = log.checkpoint(); // A delete takes an epoch, which is no sign of a recreated folder.
      updateStatus();
    }
    // A dump takes a torn end of the newest file as the end of the log.
    if (log.isCaughtUp() || (region.task().isFinite() && log.dueAt() == Long.MAX_VALUE)) {
      caughtUpAt = askedAt;
    }
    return nextOfResync();
  }

  @Override
  public Checkpoint checkpoint() {
    if (handover != null) {
      return log.checkpoint().inEpoch(handover.first().epoch());
    }
    Checkpoint inChunk = sending == null ? null : sending.checkpoint();
    return inChunk == null ? log.checkpoint() : inChunk;
  }

  @Override
  public List<String> provenTags(String table, long searchIndex, List<String> lastLogged) {
    Inventory inventory = inventories.latest();
    return inventory == null ? List.of() : tags.of(table, searchIndex, lastLogged, inventory);
  }

  @Override
  public Written written(long version) {
    return log.written(version);
  }

  @Override
  public void beforeSending() {
    log.beforeSending();
    state.trySave();
  }

  @Override
  public boolean awaitsStoredOffset() {
    return awaitsStoredOffset || removals.isOpen();
  }

  @Override
  public void stored(Checkpoint offset) {
    stored = offset.position();
  }

  @Override
  public long continuousSince() {
    return log.continuousSince();
  }

  @Override
  public long dueAt() {
    if (state.notifier.hasUnsent()) {
      return Long.MIN_VALUE;
    }
    if (sending != null) {
      return sending.dueAt();
    }
    if (last.isRemoved() || (log.isBlocked() && !region.task().isFinite())) {
      return Math.min(log.dueAt(), removals.dueAt());
    }
    boolean midRequest = caughtUpAt != null && !log.isBetweenRequests();
    return Math.min(log.dueAt(), midRequest ? Math.max(workAt, askedAt + RECHECK_MILLIS) : workAt);
  }

  @Override
  public void checkWhileIdle() {
    removals.watch();
    if (sending == null && !last.isRemoved() && region.now() >= workAt && inventories.skipScan()) {
      schedule();
    }
  }

  @Override
  public Status status() {
    return log.status();
  }

  @Override
  public @Nullable Long completeAt() {
    if (sending != null || status.open() > 0 || !log.isCaughtUp() || !log.isBetweenRequests()) {
      return null;
    } else if (log.hasVanished()) {
      return null; // No file shows a drop, so its delete may be still to come.
    }
    return region.settings().repairs() ? inventories.examinedAt(askedAt) : Long.valueOf(askedAt);
  }

  @Override
  public boolean hasEnded() {
    return last.isRemoved() && !removals.isOpen();
  }

  /** For the gauges. */
  public ResyncStatus resyncStatus() {
    return status.withRows(sender.rowsSent());
  }

  /** Why a resync cannot go on, or null unless one has stopped or has waited for long. */
  public @Nullable String obstacle() {
    return obstacles().map(Obstacle::told).filter(Objects::nonNull).findFirst().orElse(null);
  }

  @Override
  public boolean isLoaded() {
    return sending == null && log.isLoaded();
  }

  @Override
  public void park() {
    log.park();
  }

  @Override
  public void close() throws IOException {
    sender.close();
    state.close();
    log.close();
  }

  private @Nullable SourceEvent nextOfResync() {
    Long readAt = caughtUpAt;
    if (readAt != null && log.isBetweenRequests()) {
      caughtUpAt = null;
      if (readAt >= workAt && !last.isRemoved()) {
        work(new LogEnd(log.checkpoint(), readAt, changesRead));
      }
    }
    if (removals.hasEvent()) {
      return removals.nextEvent();
    }
    if (state.notifier.hasUnsent()) {
      // The log's own checkpoint can be ahead of events that it has yet to give out.
      return state.notifier.next(sending == null ? last : checkpoint());
    }
    JobRun run = sending;
    if (run == null) {
      return null;
    }
    SourceEvent event = run.next();
    if (!run.isSending()) {
      sending = null;
      last = log.checkpoint();
      schedule();
    }
    return event;
  }

  private void work(LogEnd end) {
    Position offset = stored;
    inventories.work(end, offset);
    state.jobs.confirm(offset == null ? -1 : offset.epoch());
    if (inventories.latest() != null) {
      sending = sender.work(inventories, end);
    }
    schedule();
  }

  private void schedule() {
    boolean unconfirmed = !state.jobs.unconfirmed().isEmpty();
    boolean waiting = unconfirmed || !state.notifier.outbox().isEmpty();
    workAt =
        Math.min(inventories.dueAt(), waiting ? region.now() + RECHECK_MILLIS : Long.MAX_VALUE);
    if (inventories.latest() != null) {
      workAt = Math.min(workAt, sender.dueAt());
    }
    awaitsStoredOffset = unconfirmed || inventories.awaitsStoredOffset();
    updateStatus();
  }

  private void observe(SourceEvent event) {
    follow(event.after());
    if (event instanceof SourceEvent.Changes changes) {
      observe(changes);
    } else if (event instanceof SourceEvent.PossibleLoss) {
      lose(Cause.UNPROVEN_FILES, List.of());
    } else if (event instanceof SourceEvent.Skipped skipped && !skipped.gap().endsRegion()) {
      state.noteDamage(skipped.gap().damagedThrough());
      lose(Cause.GAP, List.of(skipped.gap().id(region.identity())));
    }
  }

  private void observe(SourceEvent.Changes changes) {
    changesRead++;
    boolean repairs = region.settings().repairs();
    for (Change change : changes.changes()) {
      if (change instanceof Delete delete) {
        inventories.noteLogged(delete, changes.after().index().last());
      } else if (change instanceof Insert insert) {
        state.noteTable(insert);
        if (repairs) {
          state.notePublished(changes.memtable(), changes.searchIndex(), insert);
        }
      }
    }
  }

  private void lose(Cause cause, List<String> gaps) {
    if (last.isRemoved()) {
      return;
    }
    state.jobs.add(Job.repair(cause, gaps));
    if (cause == Cause.UNPROVEN_FILES && !region.settings().repairs()) {
      state.notifier.skipped(
          Job.repair(cause, gaps),
          "WAL files vanished unread. Nothing shows that they held a change, but they may have");
    }
    inventories.afterLoss();
    workAt = Long.MIN_VALUE;
    updateStatus();
  }

  /** Starts anew when IoTDB has removed the region's folder, or has recreated it. */
  private void follow(Checkpoint now) {
    Checkpoint before = last;
    last = now;
    boolean recreated =
        now.position().epoch() != before.position().epoch()
            && (before.isRemoved()
                || now.position().file() < before.position().file()
                || (now.generation() != before.generation()
                    && before.generation() != Checkpoint.UNKNOWN));
    if (recreated || (now.isRemoved() && !before.isRemoved())) {
      if (now.isRemoved()) {
        state.noteTables(state.published.scope().tables());
        removals.begin(state.tables());
      } else {
        removals.cancel();
      }
      sender.close();
      state.reset();
      changesRead = 0;
      try {
        state.delete();
      } catch (IOException e) {
        LOG.warn("Cannot delete the resync state of region {}", region.region(), e);
      }
      if (!now.isRemoved()) {
        state.markChanged();
      }
      inventories = new InventoryKeeper(region, state, logAtBoot, Inventory.EMPTY, true);
      schedule();
    }
    if (now.position().file() != before.position().file() && !now.isRemoved()) {
      logAtBoot.look(now);
    }
  }

  private Stream<Obstacle> obstacles() {
    boolean needsInventory =
        region.settings().repairs()
            || state.jobs.all().stream().anyMatch(job -> region.settings().allows(job.reason()));
    return Stream.concat(
        sender.obstacles(), needsInventory ? Stream.of(inventories.obstacle()) : Stream.empty());
  }

  private void updateStatus() {
    long blockedSince = obstacles().mapToLong(Obstacle::since).min().orElse(Long.MAX_VALUE);
    status =
        removals.isOpen()
            ? ResyncStatus.ofRemoval(removals.blockedSince())
            : ResyncStatus.of(region, state, inventories.latest(), blockedSince, obstacle());
  }
}
