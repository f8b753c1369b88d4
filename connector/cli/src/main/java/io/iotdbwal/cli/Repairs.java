package io.iotdbwal.cli;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.verify.Report;
import io.iotdbwal.verify.Report.Repair;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The resyncs that were requested for a report's differences.
 *
 * @param warnings which differences they cannot repair, or why they may wait
 */
record Repairs(List<ResyncRequest> requests, List<String> warnings) {
  static Repairs request(Report report, LocalNode local, Requests requests, boolean clear)
      throws IOException, InterruptedException {
    for (Map.Entry<Origin, Region> region : local.regions().entrySet()) {
      List<Repair> own =
          report.repairs().stream().filter(repair -> concerns(repair, region)).toList();
      for (TimeRange range : Report.cover(own)) {
        requests.submit(region.getValue(), range, clear);
      }
    }
    List<String> warnings = new ArrayList<>();
    for (Repair repair : report.repairs()) {
      if (local.regions().entrySet().stream().noneMatch(region -> concerns(repair, region))) {
        warnings.add(whyNotHere(repair, local.node().id()));
      }
    }
    String waiting = requests.awaitWorker();
    if (waiting != null) {
      warnings.add(waiting);
    }
    return new Repairs(requests.submitted(), warnings);
  }

  private static boolean concerns(Repair repair, Map.Entry<Origin, Region> region) {
    return repair.origin() == null
        ? repair.database().equals(region.getValue().database())
        : repair.origin().equals(region.getKey());
  }

  private static String whyNotHere(Repair repair, int node) {
    Origin origin = repair.origin();
    if (origin == null) {
      return "This DataNode has no region of %s. Run verify --repair on those that have one"
          .formatted(Text.quote(repair.database()));
    }
    String region = Text.quote(origin.region());
    return origin.node() == node
        ? "Region %s is gone, so no resync can remove its rows. Delete them downstream"
            .formatted(region)
        : "Some differences are in region %s of DataNode %s. Run verify --repair there too"
            .formatted(region, origin.node());
  }
}
