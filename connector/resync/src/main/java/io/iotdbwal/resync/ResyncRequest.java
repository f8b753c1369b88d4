package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.node.Region;

/**
 * An operator's request for a resync of one region.
 *
 * @param region the name of the region's WAL folder
 * @param clear whether to clear the whole range, whatever {@code snapshot.clear.mode} says
 */
public record ResyncRequest(String id, String region, TimeRange range, boolean clear) {
  /** A request with a new id, which its notifications repeat. */
  public static ResyncRequest of(Region region, TimeRange range, boolean clear) {
    return new ResyncRequest(Job.newId(), region.folder(), range, clear);
  }
}
