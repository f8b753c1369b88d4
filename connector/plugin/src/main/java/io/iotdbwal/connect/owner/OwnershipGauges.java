package io.iotdbwal.connect.owner;

import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.connect.metrics.OwnershipGaugesMBean;
import java.util.function.BooleanSupplier;

/** Reads a region's ownership on JMX's thread. */
record OwnershipGauges(RegionOwner owner, CatalogFeed feed, BooleanSupplier isPublished)
    implements OwnershipGaugesMBean {
  @Override
  public long getOwned() {
    return isPublished.getAsBoolean() ? 1 : 0;
  }

  @Override
  public long getOwnerNode() {
    return owner.ownership().owner();
  }

  /** An old reading must not keep the alert firing after the owner is back. */
  @Override
  public long getOwnerRunning() {
    return feed.isFailing() || owner.isOwnerInService() ? 1 : 0;
  }

  @Override
  public long getHandovers() {
    return owner.ownership().handovers();
  }
}
