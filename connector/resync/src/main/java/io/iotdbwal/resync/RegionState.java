package io.iotdbwal.resync;

import io.iotdbwal.change.Insert;
import io.iotdbwal.io.Text;
import io.iotdbwal.resync.StoredState.History;
import io.iotdbwal.source.Position;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of a region's resync state, which are stored together. */
final class RegionState {
  private static final Logger LOG = LoggerFactory.getLogger(RegionState.class);
  private static final long RETRY_MILLIS = 1000;

  /** Up to this many logged deletes are written apart, so that none waits for the disk. */
  private static final int MAX_LATEST_DELETES = 1000;

  final StateStore store;
  final Notifier notifier;
  final UnrepairedList unrepaired;
  final Jobs jobs;
  final PublishedSpans published;
  final LoggedDeletes loggedDeletes;

  private final RegionContext region;
  private final Set<String> tables;
  private History history;
  private SnapshotStart snapshotStart;
  private boolean inventoried;
  private long damagedThrough;
  private boolean changed;
  private int latestDeletesWritten;
  private @Nullable Long failedAt;
  private BootIndex bootIndex;
  private boolean bootIndexChanged;

  RegionState(RegionContext region, StateStore store, StoredState stored, BootIndex bootIndex) {
    this.bootIndex = bootIndex;
    this.region = region;
    this.store = store;
    this.history = stored.history();
    this.snapshotStart = stored.snapshotStart();
    this.inventoried = stored.inventoried();
    this.tables = new TreeSet<>(stored.tables());
    this.damagedThrough = stored.damagedThrough();
    this.notifier = new Notifier(region, stored.outbox(), this::markChanged);
    this.unrepaired = new UnrepairedList(stored.unrepaired(), this::markChanged);
    this.jobs = new Jobs(region, stored.jobs(), unrepaired, notifier, this::markChanged);
    this.published = new PublishedSpans(stored.published(), this::markChanged);
    this.loggedDeletes = new LoggedDeletes(stored.loggedDeletes(), this::markChanged);
  }

  History history() {
    return history;
  }

  void setHistory(History now) {
    history = now;
    changed = true;
  }

  SnapshotStart snapshotStart() {
    return snapshotStart;
  }

  void setSnapshotStart(SnapshotStart now) {
    changed |= !now.equals(snapshotStart);
    snapshotStart = now;
  }

  /** Notes an insert of the log before its rows are sent. */
  void notePublished(long memtable, long searchIndex, Insert insert) {
    published.note(memtable, insert);
    if (searchIndex >= 0 && searchIndex < snapshotStart.index()) {
      setSnapshotStart(new SnapshotStart(snapshotStart.at(), searchIndex, snapshotStart.again()));
    }
  }

  /** The highest WAL version of which IoTDB's own file may lack entries, or -1. */
  long damagedThrough() {
    return damagedThrough;
  }

  void noteDamage(long version) {
    changed |= version > damagedThrough;
    damagedThrough = Math.max(damagedThrough, version);
  }

  BootIndex bootIndex() {
    return bootIndex;
  }

  void setBootIndex(BootIndex now) {
    bootIndex = now;
    bootIndexChanged = true;
  }

  /** Forgets all about a folder that IoTDB has removed. */
  void reset() {
    jobs.abortAll("IoTDB has removed the region");
    unrepaired.clear();
    inventoried = false;
    setSnapshotStart(snapshotStart.withAgain(false));
    published.forget(published.memtables());
    damagedThrough = -1;
    bootIndex = BootIndex.NONE;
    setHistory(History.NONE_YET);
  }

  void markChanged() {
    changed = true;
  }

  /** A clear of everything must name these, since IoTDB may have dropped some. */
  Set<String> tables() {
    return Set.copyOf(tables);
  }

  void noteTables(Set<String> found) {
    changed |= tables.addAll(found);
  }

  /**
   * Notes the table of rows that are published, which a drop of the database must name. The
   * connection that proves the drop may be added later.
   */
  void noteTable(Insert insert) {
    if (insert.table()) {
      changed |= tables.add(insert.target());
    }
  }

  boolean hasStoredInventory() {
    return inventoried;
  }

  /** See {@link StateStore.StoredInventory}. */
  void storeInventory(@Nullable Position position, Inventory inventory) throws IOException {
    save(); // The jobs that the old inventory led to.
    store.writeInventory(position, inventory);
    changed |= !inventoried;
    inventoried = true;
    setSnapshotStart(snapshotStart.withAgain(false));
  }

  void deleteInventory() throws IOException {
    store.deleteInventory();
    changed |= inventoried;
    inventoried = false;
    setSnapshotStart(snapshotStart.withAgain(false));
  }

  void save() throws IOException {
    notifier.collectDeliveries();
    if (changed || loggedDeletes.latest().size() > MAX_LATEST_DELETES) {
      store.writeState(
          new StoredState(
              StateStore.VERSION,
              history,
              snapshotStart,
              inventoried,
              damagedThrough,
              tables,
              jobs.all(),
              unrepaired.all(),
              notifier.outbox(),
              published.reserved(),
              loggedDeletes.stored()));
      changed = false;
      loggedDeletes.saved();
      latestDeletesWritten = 0;
      failedAt = null;
    } else if (loggedDeletes.latest().size() > latestDeletesWritten) {
      store.writeLatestDeletes(loggedDeletes.latest());
      latestDeletesWritten = loggedDeletes.latest().size();
    }
    if (bootIndexChanged) {
      store.writeBootIndex(bootIndex);
      bootIndexChanged = false;
    }
  }

  /** A failure holds no change back, since IoTDB may delete its WAL meanwhile. */
  void trySave() {
    if (failedAt != null && region.now() - failedAt < RETRY_MILLIS) {
      return;
    }
    try {
      save();
    } catch (IOException e) {
      if (failedAt == null) {
        LOG.warn(
            "Cannot store the resync state of region {}, retrying: {}",
            region.region(),
            Text.quote(Text.describe(e)));
      }
      changed = true;
      failedAt = region.now();
    }
  }

  /** Stores all that is left, when the task stops. */
  void close() {
    published.tighten();
    trySave();
  }

  void delete() throws IOException {
    store.deleteAll();
    changed = false;
  }
}
