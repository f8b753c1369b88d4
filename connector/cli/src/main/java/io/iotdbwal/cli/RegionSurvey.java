package io.iotdbwal.cli;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.cli.RegionStatus.Role;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connection.RegionPrivilege;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Slot;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lists the published regions, in the order of their ids. */
final class RegionSurvey {
  private final DataNode node;
  private final ConnectorConfig config;
  private final SortedMap<Integer, RegionStatus> found = new TreeMap<>();

  private RegionSurvey(DataNode node, ConnectorConfig config) {
    this.node = node;
    this.config = config;
  }

  /** Those of this node, for a connector whose regions have no owners. */
  static List<RegionStatus> ofNode(DataNode node, ConnectorConfig config, @Nullable Slot slot)
      throws IOException {
    RegionSurvey survey = new RegionSurvey(node, config);
    // The slot also has the removed regions that are not yet published to their end.
    for (Region region : slot == null ? Set.<Region>of() : slot.regions()) {
      survey.addLocal(region, Role.PUBLISHER);
    }
    for (Region region : node.regions(Disk.LOCAL).keySet()) {
      survey.addLocal(region, Role.PUBLISHER);
    }
    return List.copyOf(survey.found.values());
  }

  /** Those of the cluster. The slot stands in for what the catalog lacks, or for all of it. */
  static List<RegionStatus> ofCluster(
      DataNode node, ConnectorConfig config, @Nullable Catalog catalog) throws IOException {
    RegionSurvey survey = new RegionSurvey(node, config);
    if (catalog == null || RegionPrivilege.firstHidden(catalog, config::publishes) != null) {
      survey.addStored();
    }
    if (catalog != null) {
      catalog.visibleRegions().forEach(survey::addListed);
    }
    return List.copyOf(survey.found.values());
  }

  private void addListed(ReplicaSet listed) {
    if (config.publishes(listed.database())) {
      Region region = new Region(listed.region(), listed.database(), listed.regionId());
      add(region, listed.owner(), listed.statuses().keySet(), listed);
    } else {
      found.remove(listed.regionId());
    }
  }

  private void addStored() throws IOException {
    for (Region region : node.regions(Disk.LOCAL).keySet()) {
      addLocal(region, Role.STANDBY);
    }
    StoredOwners.read(node, config.slot())
        .forEach(
            (region, stored) -> {
              if (config.publishes(region.database())) {
                add(region, stored.owner(), stored.replicas(), null);
              }
            });
  }

  private void addLocal(Region region, Role role) {
    if (config.publishes(region.database())) {
      found.put(region.id(), new RegionStatus(region, role, null, new TreeSet<>(), null));
    }
  }

  private void add(
      Region region, @Nullable Integer owner, Set<Integer> replicas, @Nullable ReplicaSet listed) {
    Role role = replicas.contains(node.id()) ? Role.STANDBY : Role.NONE;
    if (owner != null && owner == node.id()) {
      role = Role.OWNER;
    }
    found.put(region.id(), new RegionStatus(region, role, owner, new TreeSet<>(replicas), listed));
  }
}
