package io.iotdbwal.slot;

import io.iotdbwal.node.Region;
import io.iotdbwal.replay.Listing.Removal;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a keeper could not write to the slot, for the readers and gauges in the same JVM. */
final class KeeperTrouble {
  private final Map<Region, Long> linkFailures = new ConcurrentHashMap<>();
  private final Map<Region, Unmarked> removals = new ConcurrentHashMap<>();

  private record Unmarked(long generation, Removal removal) {}

  void linksFailed(Region region, long files) {
    removals.remove(region);
    linkFailures.put(region, files);
  }

  /** The missing mark counts as one link failure. */
  void markFailed(Region region, long generation, Removal removal) {
    removals.put(region, new Unmarked(generation, removal));
    linkFailures.put(region, 1L);
  }

  void clear(Region region) {
    removals.remove(region);
    linkFailures.remove(region);
  }

  void retain(Set<Region> regions) {
    removals.keySet().retainAll(regions);
    linkFailures.keySet().retainAll(regions);
  }

  long linkFailures() {
    return linkFailures.values().stream().mapToLong(Long::longValue).sum();
  }

  @Nullable Removal unmarkedRemoval(Region region, long generation) {
    Unmarked found = removals.get(region);
    return found != null && found.generation() == generation ? found.removal() : null;
  }
}
