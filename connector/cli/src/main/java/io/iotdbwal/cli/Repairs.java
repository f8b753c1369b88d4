package io.iotdbwal.cli;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.verify.Report;
import io.iotdbwal.verify.Report.Owner;
import io.iotdbwal.verify.Report.Repair;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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
    return await(requests, warnings);
  }

  /**
   * Only a region's present owner can send it again, whichever node sent what differs. So another
   * node's region gets no request, but a warning with the commands to run there.
   */
  static Repairs requestOfOwners(Report report, LocalNode local, Requests requests, boolean clear)
      throws IOException, InterruptedException {
    List<String> warnings = new ArrayList<>();
    DataNode node = local.node();
    for (Owner owner : report.owners()) {
      List<TimeRange> ranges =
          Report.cover(report.repairs().stream().filter(each -> concerns(each, owner)).toList());
      Region here =
          Objects.equals(owner.node(), node.id())
              ? local.regions().get(new Origin(node.cluster(), node.id(), owner.region()))
              : null;
      for (TimeRange range : ranges) {
        if (here != null) {
          requests.submit(here, range, clear);
        } else {
          warnings.add(commandFor(owner, range, clear));
        }
      }
    }
    report.repairs().stream()
        .filter(repair -> report.owners().stream().noneMatch(owner -> concerns(repair, owner)))
        .map(
            repair ->
                repair.origin() == null
                    ? "IoTDB lists no region of " + Text.quote(repair.database())
                    : whyGone(repair.origin()))
        .distinct()
        .forEach(warnings::add);
    return await(requests, warnings);
  }

  private static Repairs await(Requests requests, List<String> warnings)
      throws IOException, InterruptedException {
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

  private static boolean concerns(Repair repair, Owner owner) {
    return repair.origin() == null
        ? repair.database().equals(owner.database())
        : repair.origin().region().equals(owner.region());
  }

  private static String commandFor(Owner owner, TimeRange range, boolean clear) {
    String region = Text.quote(owner.region());
    String where =
        owner.node() == null
            ? "Region %s has no owner now. Once it has one, run there".formatted(region)
            : "DataNode %d owns region %s. Run there".formatted(owner.node(), region);
    // A tree database's name can have backquotes, which a shell would run between double quotes.
    String word = "'" + owner.region().replace("'", "'\\''") + "'";
    return "%s: bin/iotdb-wal resync --config FILE --region %s --from %d --to %d%s"
        .formatted(where, word, range.from(), range.to(), clear ? " --clear" : "");
  }

  private static String whyGone(Origin origin) {
    return "Region %s is gone, so no resync can remove its rows. Delete them downstream"
        .formatted(Text.quote(origin.region()));
  }

  private static String whyNotHere(Repair repair, int node) {
    Origin origin = repair.origin();
    if (origin == null) {
      return "This DataNode has no region of %s. Run verify --repair on those that have one"
          .formatted(Text.quote(repair.database()));
    }
    return origin.node() == node
        ? whyGone(origin)
        : "Some differences are in region %s of DataNode %s. Run verify --repair there too"
            .formatted(Text.quote(origin.region()), origin.node());
  }
}
