package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Threads;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.ReplayContext;
import io.iotdbwal.slot.Slot;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the resyncs of one task share. They run on the task's thread. */
public final class ResyncContext {
  private static final Logger LOG = LoggerFactory.getLogger(ResyncContext.class);

  /** After this long, work that gives no record returns, so that other regions get a turn. */
  private static final long SLICE_MILLIS = 50;

  final ResyncSettings settings;
  final DataNode node;
  final @Nullable Slot slot;
  final ReplayContext replay;
  final Threads threads;
  final Permit permit;
  final Throttle throttle;

  /** Null without a connection. */
  final @Nullable Readings readings;

  private final Set<String> unreadable = new HashSet<>();

  /** With no {@code slot}, nothing is stored. */
  public ResyncContext(
      ResyncSettings settings,
      DataNode node,
      @Nullable Slot slot,
      @Nullable CatalogFeed catalog,
      ReplayContext replay,
      Threads threads) {
    this.settings = settings;
    this.node = node;
    this.slot = slot;
    this.replay = replay;
    this.threads = threads;
    this.throttle = new Throttle(replay.time(), settings.bytesPerSecond());
    this.permit = new Permit(replay.time(), throttle);
    this.readings =
        catalog == null
            ? null
            : new Readings(catalog, new ExpiryKeeper(replay.disk(), slot), replay.time());
  }

  /**
   * Notes the TTLs of the feed's last reading in the slot. The thread that polls should call this,
   * since a task that waits for Kafka would miss a TTL that is set and lifted meanwhile.
   */
  public void noteTtls() {
    if (readings != null) {
      readings.latest();
    }
  }

  Disk disk() {
    return replay.disk();
  }

  long now() {
    return replay.time().monotonicMillis();
  }

  long wallMillis() {
    return replay.time().wallMillis();
  }

  /** The last reading of the catalog, however old, if there is one. */
  @Nullable Catalog catalog() {
    return readings == null ? null : readings.latest();
  }

  long endOfSlice() {
    return now() + SLICE_MILLIS;
  }

  /** Warns once of each cause, which is often the same for all regions. */
  void warnOfDataFolders(Region region, String cause) {
    if (unreadable.add(cause)) {
      LOG.warn(
          "Cannot read the data files of region {}, so loads and unlogged deletes go unnoticed: {}",
          region,
          cause);
    }
  }

  /** Whether the folder is read once, as by {@code dump}. */
  boolean isFinite() {
    return replay.settings().finite();
  }
}
