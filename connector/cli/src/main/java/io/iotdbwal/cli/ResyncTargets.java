package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The regions that {@code resync} is asked for, divided by the owners that the slot has stored.
 *
 * @param here at least one region, which no other node is known to own
 * @param elsewhere for each owner of further regions, a sentence that sends the user there
 */
record ResyncTargets(List<Region> here, List<String> elsewhere) {

  static ResyncTargets choose(RegionOptions options, ConnectorConfig config, DataNode node)
      throws IOException {
    Collection<Region> local = node.regions(Disk.LOCAL).keySet();
    List<RegionStatus> others = new ArrayList<>();
    if (config.hasRegionOwners()) {
      others.addAll(RegionSurvey.ofCluster(node, config, null));
      others.removeIf(
          each ->
              each.owner() == null
                  || each.role() == RegionStatus.Role.OWNER
                  || !options.includes(each.region()));
    }
    List<String> elsewhere = directions(others);
    List<Region> chosen;
    try {
      chosen = options.choose(local, config::publishes);
    } catch (SetupException e) {
      throw elsewhere.isEmpty() ? e : refusal(Failures.explain(e), elsewhere);
    }
    List<Region> here =
        chosen.stream()
            .filter(region -> others.stream().noneMatch(other -> other.id() == region.id()))
            .toList();
    if (here.isEmpty()) {
      throw refusal("Nothing was requested, since only a region's owner can resync it", elsewhere);
    }
    return new ResyncTargets(here, elsewhere);
  }

  private static List<String> directions(List<RegionStatus> others) {
    Map<Integer, StringJoiner> byOwner = new TreeMap<>();
    for (RegionStatus region : others) {
      byOwner
          .computeIfAbsent(region.owner(), none -> new StringJoiner(", "))
          .add(region.region().toString());
    }
    return byOwner.entrySet().stream()
        .map(each -> "Run resync on DataNode %s for %s".formatted(each.getKey(), each.getValue()))
        .toList();
  }

  private static SetupException refusal(String problem, List<String> directions) {
    return new SetupException(problem + "\n" + String.join("\n", directions));
  }
}
