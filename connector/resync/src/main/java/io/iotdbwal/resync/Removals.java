package io.iotdbwal.resync;

import io.iotdbwal.replay.WalSource;
import io.iotdbwal.resync.RemovalFile.Content;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SourceEvent;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps a region's open {@link RegionRemoval}, if it has one, through restarts. */
final class Removals {
  private final RegionContext region;
  private final WalSource log;
  private final DropProof proof;
  private final RemovalFile file;
  private final Queue<SourceEvent> events = new ArrayDeque<>();
  private volatile @Nullable RegionRemoval open;

  /** What an earlier task noted of a removal that the log has yet to reach again. */
  private @Nullable Content ahead;

  Removals(RegionContext region, WalSource log) throws IOException {
    this.region = region;
    this.log = log;
    this.proof = new DropProof(region);
    this.file = new RemovalFile(region);
    this.ahead = file.stored();
    if (ahead != null && log.checkpoint().isRemoved()) {
      begin(ahead.tables());
    }
  }

  /** The tables that an earlier task noted, since the region's state is deleted at its removal. */
  Set<String> notedTables() {
    Content stored = file.stored();
    return stored == null ? Set.of() : stored.tables();
  }

  /** Looks at the last reading of the catalog. */
  void watch() {
    proof.note(region.task().catalog());
  }

  /** Called when the log has reached the removal of the region's folder. */
  void begin(Set<String> tables) {
    if (open == null) {
      boolean dropped = ahead != null && ahead.dropped();
      open =
          new RegionRemoval(region, log, proof, new Content(StateStore.VERSION, dropped, tables));
      ahead = null;
      save();
    }
  }

  /** Called when the folder is back, which a dropped region's never is. */
  void cancel() {
    open = null;
    ahead = null;
    save();
  }

  /** Any thread may ask. */
  boolean isOpen() {
    return open != null;
  }

  long dueAt() {
    RegionRemoval removal = open;
    return removal == null ? Long.MAX_VALUE : removal.dueAt();
  }

  long blockedSince() {
    RegionRemoval removal = open;
    return removal == null ? Long.MAX_VALUE : removal.blockedSince();
  }

  /** Takes a step, after the log has given no event. */
  void work(@Nullable Position stored) {
    RegionRemoval removal = open;
    if (removal != null) {
      events.addAll(removal.next(stored));
      open = removal.isDone() ? null : removal;
      save();
    }
  }

  /** If so, no other event may come first, since its offset would pass the delete. */
  boolean hasEvent() {
    return !events.isEmpty();
  }

  SourceEvent nextEvent() {
    return events.remove();
  }

  private void save() {
    RegionRemoval removal = open;
    file.save(removal == null ? ahead : removal.toStore());
  }
}
