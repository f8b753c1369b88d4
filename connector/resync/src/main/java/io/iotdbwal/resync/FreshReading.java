package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.io.Time;
import org.jspecify.annotations.Nullable;

/** Gets one job a reading of the catalog that is recent, and that started after the job did. */
final class FreshReading {
  /** How often to look for a reading that is awaited. */
  static final long RECHECK_MILLIS = 100;

  /** Long enough for an IoTDB that is starting, since each crash gives a repair. */
  private static final long MAX_WAIT_MILLIS = 15_000;

  private static final long MAX_AGE_MILLIS = 10_000;

  private final Readings readings;
  private final Time time;
  private @Nullable Catalog reading;

  /** The wall time and the monotonic time at which the latest wait began. */
  private long wantedSince;

  private long waitingSince;

  FreshReading(Readings readings, Time time) {
    this.readings = readings;
    this.time = time;
    beginWait();
  }

  /** Looks for a reading. Once a wait was in vain, there is no other until a reading has come. */
  boolean mustWait() {
    reading = readings.since(wantedSince);
    if (reading != null && time.wallMillis() - reading.finishedAt() > MAX_AGE_MILLIS) {
      beginWait();
      reading = readings.since(wantedSince);
    }
    return reading == null && time.monotonicMillis() - waitingSince < MAX_WAIT_MILLIS;
  }

  /** What {@link #mustWait} last found. */
  @Nullable Catalog get() {
    return reading;
  }

  private void beginWait() {
    wantedSince = time.wallMillis();
    waitingSince = time.monotonicMillis();
  }
}
