package io.iotdbwal.verify;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.connection.RegionPrivilege;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Each region's present owner, by the last catalog. It is empty unless regions have owners. */
final class RegionOwners {
  /** The node of a region that has no fully copied replica, and so no owner. */
  static final int NONE = -1;

  private final Check check;
  private final String cluster;
  private final Set<String> handedOver = new HashSet<>();
  private Map<String, Report.Owner> byRegion = Map.of();

  RegionOwners(Check check, String cluster) {
    this.check = check;
    this.cluster = cluster;
  }

  /**
   * Takes the owners of a newer catalog.
   *
   * @throws SetupException if it hides the regions of a checked database
   */
  void update(Catalog catalog) {
    if (!check.publishing().regionOwners()) {
      return;
    }
    Database hidden = RegionPrivilege.firstHidden(catalog, check::includes);
    if (hidden != null) {
      throw new SetupException(
          "IoTDB's user may not list the regions of %s, so their owners are unknown"
              .formatted(Text.quote(hidden.name())),
          RegionPrivilege.remedy(hidden.tableModel()));
    }
    Map<String, Report.Owner> now = new TreeMap<>();
    handedOver.clear();
    for (ReplicaSet region : catalog.visibleRegions()) {
      Report.Owner owner = new Report.Owner(region.database(), region.region(), region.owner());
      now.put(region.region(), owner);
      if (!owner.equals(byRegion.getOrDefault(region.region(), owner))) {
        handedOver.add(region.database());
      }
    }
    byRegion = now;
  }

  Collection<Report.Owner> all() {
    return byRegion.values();
  }

  /** Null if the catalog lacks the region. */
  @Nullable Origin originOf(String region) {
    Report.Owner owner = byRegion.get(region);
    return owner == null ? null : originOf(owner);
  }

  Origin originOf(Report.Owner owner) {
    return new Origin(cluster, Objects.requireNonNullElse(owner.node(), NONE), owner.region());
  }

  /** Whether the last two catalogs differ in the owner of one of a database's regions. */
  boolean hadHandover(String database) {
    return handedOver.contains(database);
  }
}
