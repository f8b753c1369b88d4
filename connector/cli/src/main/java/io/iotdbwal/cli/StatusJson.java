package io.iotdbwal.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.iotdbwal.connect.control.ControlRecords;
import io.iotdbwal.connect.status.OpenGap;
import io.iotdbwal.connect.status.RegionProgress;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.SlotUsage;
import io.iotdbwal.source.Contents;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.Written;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the result of {@code status} for programs. */
final class StatusJson {
  private StatusJson() {}

  static void print(StatusReport report, PrintWriter out) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    root.put("cluster", report.node().cluster()).put("node", report.node().id());
    SlotStatus slot = report.slot();
    ArrayNode regions = root.putArray("regions");
    for (RegionStatus region : report.regions()) {
      ObjectNode row =
          regions.addObject().put("region", region.region().folder()).put("id", region.id());
      row.put("role", Text.label(region.role()));
      if (report.hasOwners()) {
        ownership(row, region, report.unowned().contains(region.id()));
      }
      if (slot != null) {
        progress(row, slot, region.region());
      }
    }
    root.set("slot", slot == null ? null : slot(slot));
    if (slot != null) {
      losses(root, slot);
    }
    ArrayNode findings = root.putArray("findings");
    for (Findings.Finding each : report.findings().all()) {
      ObjectNode finding = findings.addObject().put("level", Text.label(each.level()));
      finding.put("check", each.topic()).put("text", each.text());
      finding.put("remedy", each.remedy().isEmpty() ? null : each.remedy());
    }
    out.println(root);
  }

  private static void progress(ObjectNode row, SlotStatus slot, Region region) {
    row.put("open_gaps", slot.openGaps(region));
    row.put("waiting_requests", slot.waitingRequests(region));
    SlotStatus.Reading reading = slot.reading(region);
    if (reading == null) {
      List.of("position", "lag", "resync").forEach(row::putNull);
      return;
    }
    RegionProgress progress = reading.progress();
    Position at = progress.position();
    row.putObject("position")
        .put("epoch", at.epoch())
        .put("file", at.file())
        .put("entry", at.entry());
    row.putObject("lag")
        .put("seconds", reading.secondsBehind())
        .put("bytes", reading.backlog().bytes())
        .put("files", reading.backlog().files());
    row.putObject("resync")
        .put("open", progress.openResyncs())
        .put("partitions_left", progress.resyncPartitionsLeft())
        .put("rows", progress.resyncRows())
        .put("blocked_by", progress.resyncObstacle());
  }

  private static ObjectNode slot(SlotStatus slot) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    slot.folders().stream().map(Path::toString).forEach(json.putArray("folders")::add);
    SlotUsage usage = slot.usage();
    json.put("bytes", usage.bytes()).put("files", usage.files());
    json.put("headroom_bytes", usage.headroom()).put("evicted_files", usage.evicted());
    json.put("limit_bytes", usage.limit()).put("limit_is_set", slot.limitIsSet());
    ArrayNode keepers = json.putArray("linking");
    for (Keeper keeper : slot.keepers()) {
      ObjectNode each = keepers.addObject().put("kind", Text.label(keeper.kind()));
      each.put("pid", keeper.pid()).put("link_failures", keeper.linkFailures());
    }
    return json;
  }

  private static void losses(ObjectNode root, SlotStatus slot) {
    ArrayNode gaps = root.putArray("open_gaps");
    slot.gaps().forEach((region, open) -> open.forEach(gap -> gap(gaps.addObject(), region, gap)));
    ArrayNode evicted = root.putArray("evicted");
    slot.evictions()
        .forEach(
            (region, files) -> {
              ObjectNode row = evicted.addObject().put("region", region.folder());
              loss(row.put("files", files.files()), files.written(), files.contents());
            });
  }

  private static void gap(ObjectNode row, Region region, OpenGap gap) {
    row.put("id", gap.id()).put("region", region.folder());
    row.put("state", gap.partlyRepaired() ? "partly_repaired" : "open").put("count", gap.count());
    gap.causes().forEach(row.putArray("causes")::add);
    row.put("detected_at", gap.detectedAt()).put("skipped_files", gap.skippedFiles());
    loss(row.put("detail", gap.detail()), gap.written(), gap.contents());
  }

  private static void loss(ObjectNode row, Written written, @Nullable Contents contents) {
    row.put("written_from", written.from()).put("written_to", written.to());
    row.putRawValue(
        "contents", new RawValue(contents == null ? "null" : ControlRecords.json(contents)));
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
