package io.iotdbwal.slot;

import io.iotdbwal.node.Region;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * For each region, how many generations one keeper has accounted for. A keeper that lags can get
 * the events of a folder that another has already linked, marked as removed and reclaimed.
 */
final class SeenGenerations {
  private final Map<Region, Long> counts = new HashMap<>();
  private boolean loaded;

  /** Counts the generations that ended before this keeper started. Only the first success does. */
  void load(Slot slot) throws IOException {
    if (!loaded) {
      for (Region region : slot.regionsIn(SlotLayout.HISTORY)) {
        raise(region, slot.region(region).history().nextGeneration());
      }
      loaded = true;
    }
  }

  /** The lowest number that the region's next folder can have. */
  long next(Region region) {
    return counts.getOrDefault(region, 0L);
  }

  void raise(Region region, long next) {
    counts.merge(region, next, Math::max);
  }

  /** Whether the numbers below {@code unused} include one that this keeper has not seen end. */
  boolean hasMissed(Region region, long unused) {
    return loaded && next(region) < unused;
  }
}
