package io.iotdbwal.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.io.Text;
import java.io.PrintWriter;

/** Prints the result of {@code status} for programs. */
final class StatusJson {
  private StatusJson() {}

  static void print(StatusReport report, PrintWriter out) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    root.put("cluster", report.node().cluster()).put("node", report.node().id());
    ArrayNode regions = root.putArray("regions");
    for (RegionStatus region : report.regions()) {
      ObjectNode row =
          regions.addObject().put("region", region.region().folder()).put("id", region.id());
      row.put("role", Text.label(region.role()));
      if (report.hasOwners()) {
        ownership(row, region, report.unowned().contains(region.id()));
      }
    }
    ArrayNode findings = root.putArray("findings");
    for (Findings.Finding each : report.findings().all()) {
      ObjectNode finding = findings.addObject().put("level", Text.label(each.level()));
      finding.put("check", each.topic()).put("text", each.text());
      finding.put("remedy", each.remedy().isEmpty() ? null : each.remedy());
    }
    out.println(root);
  }

  private static void ownership(ObjectNode row, RegionStatus region, boolean unowned) {
    row.put("owner", region.owner()).put("unowned", unowned);
    row.put("source", region.listed() == null ? "slot" : "iotdb");
    ArrayNode replicas = row.putArray("replicas");
    for (int node : region.replicas()) {
      replicas.addObject().put("node", node).put("state", region.state(node));
    }
  }
}
