package io.iotdbwal.resync;

import io.iotdbwal.resync.ExpiryBounds.Bound;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * From which time on a region's rows cannot have expired, in the cluster's unit.
 *
 * @param now milliseconds since 1970
 */
record Unexpired(RegionContext region, ExpiryBounds bounds, long now) {
  /** Any row can have expired. */
  static final long NEVER = Long.MAX_VALUE;

  /**
   * A row that expires between a clear and its chunk could not be sent again. So a clear spares
   * those that expire within this time, or within half of their TTL if that is less.
   */
  private static final long MARGIN_MILLIS = TimeUnit.HOURS.toMillis(1);

  /** As of the last reading. Null if the bounds are unknown. */
  static @Nullable Unexpired of(RegionContext region) {
    Readings readings = region.task().readings;
    ExpiryBounds bounds = readings == null ? null : readings.bounds();
    return bounds == null ? null : new Unexpired(region, bounds, region.task().wallMillis());
  }

  long inTable(String table) {
    return from(bounds.ofTable(region.region().database(), table));
  }

  long inDevice(String path) {
    return from(bounds.ofDevice(path));
  }

  /** For every device that the tree database can have. */
  long inTree() {
    return bounds.inTree(region.region().database()).mapToLong(this::from).max().orElseThrow();
  }

  private long from(Bound bound) {
    Long ttl = bound.ttlMillis();
    Long millis = bound.at(ttl == null ? now : now + Math.min(MARGIN_MILLIS, ttl / 2));
    if (millis == null) {
      return Long.MIN_VALUE;
    }
    TimeUnit unit = unit();
    // IoTDB's clock has the cluster's precision, so it can be up to a millisecond ahead.
    return unit == null ? NEVER : unit.convert(millis + 1, TimeUnit.MILLISECONDS);
  }

  private @Nullable TimeUnit unit() {
    return switch (String.valueOf(region.identity().timeUnit())) {
      case "ms" -> TimeUnit.MILLISECONDS;
      case "us" -> TimeUnit.MICROSECONDS;
      case "ns" -> TimeUnit.NANOSECONDS;
      default -> null;
    };
  }
}
