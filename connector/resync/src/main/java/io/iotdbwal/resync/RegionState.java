package io.iotdbwal.resync;

import io.iotdbwal.io.Text;
import io.iotdbwal.resync.StoredState.History;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of a region's resync state, which are stored together. */
final class RegionState {
  private static final Logger LOG = LoggerFactory.getLogger(RegionState.class);
  private static final long RETRY_MILLIS = 1000;

  final StateStore store;
  final Notifier notifier;
  final Jobs jobs;
  final PublishedSpans published;
  final LoggedDeletes loggedDeletes;

  private final RegionContext region;
  private History history;
  private long damagedThrough;
  private boolean changed;
  private @Nullable Long failedAt;

  RegionState(RegionContext region, StateStore store, StoredState stored) {
    this.region = region;
    this.store = store;
    this.history = stored.history();
    this.damagedThrough = stored.damagedThrough();
    this.notifier = new Notifier(region, stored.outbox(), this::markChanged);
    this.jobs = new Jobs(region, stored.jobs(), stored.unrepaired(), notifier, this::markChanged);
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

  /** The highest WAL version of which IoTDB's own file may lack entries, or -1. */
  long damagedThrough() {
    return damagedThrough;
  }

  void noteDamage(long version) {
    changed |= version > damagedThrough;
    damagedThrough = Math.max(damagedThrough, version);
  }

  /** Forgets all about a folder that IoTDB has removed. */
  void reset() {
    jobs.abortAll("IoTDB has removed the region");
    published.forget(published.memtables());
    damagedThrough = -1;
    setHistory(History.NONE_YET);
  }

  void markChanged() {
    changed = true;
  }

  boolean isSaved() {
    return !changed;
  }

  void save() throws IOException {
    notifier.collectDeliveries();
    if (changed) {
      store.writeState(
          new StoredState(
              StateStore.VERSION,
              history,
              damagedThrough,
              jobs.all(),
              jobs.unrepaired(),
              notifier.outbox(),
              published.reserved(),
              loggedDeletes.stored()));
      changed = false;
      failedAt = null;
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
      failedAt = region.now();
    }
  }

  void delete() throws IOException {
    store.deleteAll();
    changed = false;
  }
}
