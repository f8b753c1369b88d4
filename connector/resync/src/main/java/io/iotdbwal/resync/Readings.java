package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.io.Time;
import org.jspecify.annotations.Nullable;

/** A task's view of the catalog. The TTLs of each reading are noted before anyone gets it. */
final class Readings {
  /** A reading can fail, so those who wait for one ask again this often. */
  private static final long ASK_MILLIS = 2000;

  private final CatalogFeed feed;
  private final ExpiryKeeper expiry;
  private final Time time;
  private @Nullable Catalog latest;
  private @Nullable Long askedAt;

  Readings(CatalogFeed feed, ExpiryKeeper expiry, Time time) {
    this.feed = feed;
    this.expiry = expiry;
    this.time = time;
  }

  /** The last reading, however old. Any thread may ask. */
  @SuppressWarnings("ReferenceEquality") // Every region asks often, and a catalog can be large.
  synchronized @Nullable Catalog latest() {
    Catalog reading = feed.latest();
    if (reading != null && reading != latest) {
      expiry.note(reading);
      latest = reading;
    }
    return latest;
  }

  /** A reading that started at or after a wall time. If there is none, it asks for one. */
  @Nullable Catalog since(long wallMillis) {
    Catalog reading = latest();
    if (reading != null && reading.startedAt() >= wallMillis) {
      return reading;
    }
    if (askedAt != null && askedAt < wallMillis) {
      askedAt = null;
    }
    ask();
    return null;
  }

  /** Asks for another reading, unless that was done moments ago. */
  void ask() {
    long now = time.wallMillis();
    if (askedAt == null || Math.abs(now - askedAt) >= ASK_MILLIS) {
      askedAt = now;
      feed.requestReading();
    }
  }

  /** As of the last reading. Null if those in the slot cannot be read. */
  synchronized @Nullable ExpiryBounds bounds() {
    return expiry.bounds();
  }
}
