package io.iotdbwal.source;

import io.iotdbwal.node.Region;
import org.jspecify.annotations.Nullable;

/** The region that records come from. {@code timeUnit} is null if unknown. */
public record RegionIdentity(
    String connector, String cluster, int node, Region region, @Nullable String timeUnit) {

  /** The source partition's one value. */
  public String partition() {
    return cluster + "/" + node + "/" + region.folder();
  }
}
