package io.iotdbwal.cli;

import io.iotdbwal.connect.status.RegionProgress;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.SlotUsage;
import io.iotdbwal.source.Position;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * Prints the result of {@code status} for people: the regions, the slot, each loss, and the
 * findings.
 */
final class StatusText {
  private static final String NONE = "-";
  private static final String UNKNOWN = "unknown";

  private record Column(String head, Function<RegionStatus, Object> cell) {}

  private StatusText() {}

  static void print(StatusReport report, PrintWriter out) {
    out.printf(
        "DataNode %s of cluster %s %s.%n",
        report.node().id(), Text.quote(report.node().cluster()), summary(report));
    if (!report.regions().isEmpty()) {
      List<Column> columns = columns(report);
      Table table =
          new Table(
              columns.stream().map(Column::head).toList(), Set.of("UNREAD", "BEHIND", "GAPS"));
      for (RegionStatus region : report.regions()) {
        table.add(columns.stream().map(column -> column.cell().apply(region)).toArray());
      }
      out.println();
      table.print(out);
    }
    SlotStatus slot = report.slot();
    if (slot != null) {
      print(slot, out);
      LossText losses = new LossText(out, report.times());
      slot.gaps().forEach((region, gaps) -> gaps.forEach(gap -> losses.print(region, gap)));
      slot.evictions().forEach(losses::print);
    }
    if (!report.findings().all().isEmpty()) {
      out.println();
      report.findings().print(out);
    }
  }

  private static void print(SlotStatus slot, PrintWriter out) {
    SlotUsage usage = slot.usage();
    out.printf(
        "%nSlot:    %s%nUse:     %s in %s, with room for %s more%nLimit:   %s%s%nLinking: %s%n",
        Text.quote(slot.folders()),
        Sizes.print(usage.bytes()),
        LossText.count(usage.files(), "file"),
        Sizes.print(usage.headroom()),
        Sizes.print(usage.limit()),
        slot.limitIsSet() ? ", set by iotdb-wal limit" : "",
        slot.keepers().isEmpty() ? "nobody" : LocalSlot.describe(slot.keepers()));
  }

  private static String summary(StatusReport report) {
    List<RegionStatus> regions = report.regions();
    if (!report.hasOwners()) {
      return regions.isEmpty() ? "publishes no region" : "publishes these regions";
    }
    long owned = regions.stream().filter(each -> each.role() == RegionStatus.Role.OWNER).count();
    return regions.isEmpty()
        ? "knows of no published region"
        : "owns %s of %s regions".formatted(owned, regions.size());
  }

  private static List<Column> columns(StatusReport report) {
    List<Column> columns = new ArrayList<>();
    columns.add(new Column("REGION", each -> WalFolder.cell(each.region().folder())));
    if (report.hasOwners()) {
      columns.add(new Column("REPLICAS", StatusText::replicas));
      columns.add(new Column("OWNER", region -> Objects.toString(region.owner(), UNKNOWN)));
    }
    columns.add(new Column("ROLE", region -> Text.label(region.role())));
    SlotStatus slot = report.slot();
    if (slot != null) {
      columns.add(ofReading("POSITION", slot, reading -> position(reading.progress().position())));
      columns.add(ofReading("UNREAD", slot, reading -> Sizes.print(reading.backlog().bytes())));
      columns.add(ofReading("BEHIND", slot, reading -> reading.secondsBehind() + " s"));
      columns.add(new Column("GAPS", each -> slot.openGaps(each.region())));
      columns.add(new Column("RESYNC", each -> resyncs(slot, each.region())));
    }
    return columns;
  }

  private static Column ofReading(
      String head, SlotStatus slot, Function<SlotStatus.Reading, String> cell) {
    return new Column(
        head, each -> Optional.ofNullable(slot.reading(each.region())).map(cell).orElse(NONE));
  }

  private static String position(Position at) {
    return "epoch %s, file %s, entry %s".formatted(at.epoch(), at.file(), at.entry());
  }

  private static String resyncs(SlotStatus slot, Region region) {
    StringJoiner cell = new StringJoiner(", ").setEmptyValue(NONE);
    SlotStatus.Reading reading = slot.reading(region);
    if (reading != null && reading.progress().openResyncs() > 0) {
      RegionProgress progress = reading.progress();
      cell.add(
          progress.openResyncs() + (progress.resyncObstacle() == null ? " running" : " blocked"));
      cell.add(LossText.count(progress.resyncPartitionsLeft(), "time partition") + " left");
      cell.add(LossText.count(progress.resyncRows(), "row") + " sent");
    }
    if (slot.waitingRequests(region) > 0) {
      cell.add(LossText.count(slot.waitingRequests(region), "request") + " waiting");
    }
    return cell.toString();
  }

  private static String replicas(RegionStatus region) {
    StringJoiner cell = new StringJoiner(",").setEmptyValue(UNKNOWN);
    for (int node : region.replicas()) {
      String state = region.state(node);
      cell.add(node + (state == null ? "" : ":" + WalFolder.cell(state)));
    }
    return cell.toString();
  }
}
