package io.iotdbwal.connect.owner;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.Region;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The local regions whose owner is not known. It asks for readings, and then warns. */
final class OwnerWaits {
  private static final Logger LOG = LoggerFactory.getLogger(OwnerWaits.class);

  /** IoTDB lists a new region within moments. After this long, the routine polls are enough. */
  private static final long PATIENCE_MILLIS = 30_000;

  private final CatalogFeed feed;
  private final Time time;
  private final Map<Region, Long> since = new HashMap<>();
  private final Map<Region, Long> goneAt = new HashMap<>();
  private final Set<Region> warned = new HashSet<>();

  OwnerWaits(CatalogFeed feed, Time time) {
    this.feed = feed;
    this.time = time;
  }

  void note(Region region, boolean hasFolder) {
    since.putIfAbsent(region, time.monotonicMillis());
    if (hasFolder) {
      goneAt.remove(region);
    } else {
      goneAt.putIfAbsent(region, time.wallMillis());
    }
  }

  void end(Region region) {
    since.remove(region);
    goneAt.remove(region);
    warned.remove(region);
  }

  /** Whether a waiting region's folder was seen to be gone by a time on the wall clock. */
  boolean wasGoneBy(Region region, long wallMillis) {
    return goneAt.getOrDefault(region, Long.MAX_VALUE) <= wallMillis;
  }

  void check() {
    since.forEach(
        (region, began) -> {
          if (time.monotonicMillis() - began < PATIENCE_MILLIS) {
            feed.requestReading();
          } else if (warned.add(region)) {
            LOG.warn(
                "Region {} waits in the slot until its owner is known. {}", region, why(region));
          }
        });
  }

  private String why(Region region) {
    Catalog reading = feed.latest();
    if (reading == null || feed.isFailing()) {
      return "IoTDB does not answer: check iotdb.node.urls";
    }
    return reading.regions(region.isTableModel()) == null
        ? "iotdb.user may not run SHOW REGIONS, which takes MAINTAIN, or root on older releases"
        : "SHOW REGIONS lacks the region, or shows its next owner as not running";
  }
}
