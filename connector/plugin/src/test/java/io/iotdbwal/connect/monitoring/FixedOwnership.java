package io.iotdbwal.connect.monitoring;

import io.iotdbwal.connect.metrics.OwnershipGaugesMBean;
import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.node.Region;
import io.iotdbwal.source.RegionIdentity;

/**
 * The gauges of a region's ownership, which a task registers only once IoTDB has listed regions.
 */
record FixedOwnership(long getOwned, long getOwnerNode, long getOwnerRunning, long getHandovers)
    implements OwnershipGaugesMBean {
  static Registration register(String connector, String cluster, String region) {
    return Registration.ofOwnership(
        new RegionIdentity(connector, cluster, 1, Region.parse(region), null),
        new FixedOwnership(0, -1, 1, 3));
  }
}
