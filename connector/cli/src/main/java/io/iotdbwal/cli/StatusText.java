package io.iotdbwal.cli;

import io.iotdbwal.io.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/** Prints the result of {@code status} for people: one row for each region, then the findings. */
final class StatusText {
  private static final String UNKNOWN = "unknown";

  private record Column(String head, Function<RegionStatus, Object> cell) {}

  private StatusText() {}

  static void print(StatusReport report, PrintWriter out) {
    out.printf(
        "DataNode %s of cluster %s %s.%n",
        report.node().id(), Text.quote(report.node().cluster()), summary(report));
    if (!report.regions().isEmpty()) {
      List<Column> columns = columns(report);
      Table table = new Table(columns.stream().map(Column::head).toList(), Set.of());
      for (RegionStatus region : report.regions()) {
        table.add(columns.stream().map(column -> column.cell().apply(region)).toArray());
      }
      out.println();
      table.print(out);
    }
    if (!report.findings().all().isEmpty()) {
      out.println();
      report.findings().print(out);
    }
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
    return columns;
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
