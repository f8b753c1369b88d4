package io.iotdbwal.connect.task;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.io.Time;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Under {@code record.columns=table}, holds a region back for a moment while the catalog lacks its
 * columns. The task's thread never blocks, and other regions go on.
 */
final class ColumnWaits {
  private static final long MAX_WAIT_MILLIS = 2000;
  private static final long RECHECK_MILLIS = 25;

  /** No reading will show a dropped table, and a backlog can be full of its rows. */
  private static final long PAUSE_AFTER_VAIN_WAIT_MILLIS = 10_000;

  /** Bounds the memory, since a waiting region keeps what it has read. */
  private static final int MAX_LOADED = 2;

  private final CatalogFeed feed;
  private final Time time;
  private final Set<Wait> loaded = new HashSet<>();

  ColumnWaits(CatalogFeed feed, Time time) {
    this.feed = feed;
    this.time = time;
  }

  /** The region begins by waiting for the task's first reading, before it reads anything. */
  Wait forRegion() {
    Wait wait = new Wait();
    wait.begin(() -> feed.latest() != null, false);
    return wait;
  }

  /** One region's waits. */
  final class Wait {
    private @Nullable BooleanSupplier awaited;
    private long askedAtWallMillis;
    private long endsAt;
    private long recheckAt;
    private long pausedUntil = Long.MIN_VALUE;

    /** Asks for a reading and begins to wait for it, unless the columns are known. */
    void begin(BooleanSupplier known, boolean holdsMuchMemory) {
      long now = time.monotonicMillis();
      if (now < pausedUntil || feed.isFailing() || known.getAsBoolean()) {
        return;
      }
      loaded.removeIf(other -> other.awaited == null || other.endsAt <= now);
      if (holdsMuchMemory) {
        if (loaded.size() >= MAX_LOADED) {
          return;
        }
        loaded.add(this);
      }
      awaited = known;
      askedAtWallMillis = time.wallMillis();
      endsAt = now + MAX_WAIT_MILLIS;
      recheckAt = now;
      feed.requestReading();
    }

    /** Ends the wait if it is over, and returns whether it goes on. */
    boolean goesOn() {
      if (awaited == null) {
        return false;
      }
      Catalog latest = feed.latest(); // First, so that a reading cannot come between the two.
      if (!awaited.getAsBoolean()) {
        long now = time.monotonicMillis();
        boolean answered = latest != null && latest.startedAt() >= askedAtWallMillis;
        if (!answered && !feed.isFailing() && now < endsAt) {
          recheckAt = now + RECHECK_MILLIS;
          return true;
        }
        pausedUntil = now + PAUSE_AFTER_VAIN_WAIT_MILLIS;
      }
      awaited = null;
      return false;
    }

    /** The monotonic time at which to ask {@link #goesOn} again, or null if there is no wait. */
    @Nullable Long recheckAt() {
      return awaited == null ? null : recheckAt;
    }
  }
}
