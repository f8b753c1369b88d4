package io.iotdbwal.connect.owner;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.connect.metrics.OwnershipGaugesMBean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reads the feed itself, since a task that is paused or waits for Kafka takes no readings. */
record OwnershipGauges(RegionOwner region, int node, CatalogFeed feed, BooleanSupplier isPublished)
    implements OwnershipGaugesMBean {
  @Override
  public long getOwned() {
    return isPublished.getAsBoolean() && getOwnerNode() == node ? 1 : 0;
  }

  @Override
  public long getOwnerNode() {
    ReplicaSet replicas = replicas();
    Integer owner = replicas == null ? null : replicas.owner();
    return owner == null ? region.ownership().owner() : owner;
  }

  /** An old reading must not keep the alert firing after the owner is back. */
  @Override
  public long getOwnerRunning() {
    ReplicaSet replicas = feed.isFailing() ? null : replicas();
    Integer owner = replicas == null ? null : replicas.owner();
    return replicas == null || (owner != null && replicas.isInService(owner)) ? 1 : 0;
  }

  @Override
  public long getHandovers() {
    return region.ownership().handovers();
  }

  private @Nullable ReplicaSet replicas() {
    Catalog reading = feed.latest();
    return reading == null
        ? null
        : reading.visibleRegions().stream()
            .filter(each -> each.regionId() == region.region().id())
            .findAny()
            .orElse(null);
  }
}
