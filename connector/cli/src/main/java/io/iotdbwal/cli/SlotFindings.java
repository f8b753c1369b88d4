package io.iotdbwal.cli;

import io.iotdbwal.connect.status.OpenGap;
import io.iotdbwal.connect.status.RegionProgress;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.SlotUsage;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Says what an operator should do about the state of a slot. */
final class SlotFindings {
  /** What closes a gap. */
  private enum Need {
    RESYNC(""),
    CLEAR(", whose rows were sent again but whose deletes may be lost"),
    RESYNC_AND_ACK(" from earlier, which only ack closes"),
    ACK(" of a row that is too large or a removed region, which no resync closes");

    private final String description;

    Need(String description) {
      this.description = description;
    }

    static Need of(OpenGap gap) {
      if (gap.causes().equals(List.of("oversized_record"))
          || gap.causes().contains("region_removed")) {
        return ACK;
      } else if (gap.isSummary()) {
        return RESYNC_AND_ACK;
      }
      return gap.partlyRepaired() ? CLEAR : RESYNC;
    }
  }

  private final Findings findings;
  private final SlotStatus slot;
  private final String settings;

  private SlotFindings(Findings findings, SlotStatus slot, String settings) {
    this.settings = settings;
    this.findings = findings;
    this.slot = slot;
  }

  /** {@code settings} are the options that the commands in the remedies need. */
  static void add(Findings findings, SlotStatus slot, String settings) {
    SlotFindings checks = new SlotFindings(findings, slot, settings);
    slot.gaps().forEach(checks::gaps);
    checks.evictions();
    checks.room();
    checks.keepers();
    slot.readings().forEach((region, reading) -> checks.progress(region, reading.progress()));
  }

  private void gaps(Region region, List<OpenGap> gaps) {
    SlotStatus.Reading reading = slot.reading(region);
    boolean resyncing =
        slot.waitingRequests(region) > 0
            || (reading != null && reading.progress().openResyncs() > 0);
    gaps.stream()
        .collect(Collectors.groupingBy(Need::of, TreeMap::new, Collectors.toList()))
        .forEach(
            (need, alike) ->
                findings.failOrWarn(
                    need != Need.CLEAR,
                    "gaps",
                    "Region %s has %s%s"
                        .formatted(
                            region,
                            LossText.count(
                                alike.stream().mapToLong(OpenGap::count).sum(), "open gap"),
                            need.description),
                    resyncing && need.compareTo(Need.CLEAR) <= 0
                        ? "Wait for the region's resync, which needs the worker and Kafka"
                        : remedy(need, region, alike)));
  }

  private String remedy(Need need, Region region, List<OpenGap> gaps) {
    String resync =
        "iotdb-wal resync " + settings + " --region " + Owners.shellWord(region.folder());
    String ids = gaps.size() == 1 ? Owners.shellWord(gaps.get(0).id()) : "GAP_ID...";
    String ack = "iotdb-wal ack " + settings + " " + ids;
    return switch (need) {
      case RESYNC -> "To repair, run %s. To accept the loss, run %s".formatted(resync, ack);
      case CLEAR ->
          ("To send the lost deletes, run %s --clear, which also deletes downstream what a TTL has"
                  + " expired. To accept them, run %s")
              .formatted(resync, ack);
      case RESYNC_AND_ACK ->
          "If they were not repaired, run %s. Then run %s".formatted(resync, ack);
      case ACK -> "Follow its cause in docs/runbook.md. Then run " + ack;
    };
  }

  private void evictions() {
    if (slot.usage().evicted() > 0) {
      findings.fail(
          "evictions",
          "The slot has evicted " + LossText.count(slot.usage().evicted(), "file"),
          "Get the connector publishing. It then reports a gap for what it had not published");
    }
  }

  /** The bounds are those of the alert for a slot that is nearly full. */
  private void room() {
    SlotUsage usage = slot.usage();
    if (usage.headroom() < usage.bytes() / 4 || usage.headroom() < usage.limit() / 20) {
      findings.warn(
          "room",
          "The slot evicts files after another " + Sizes.print(usage.headroom()),
          usage.isBoundByDisk()
              ? "Free some space on its disk, which is near slot.min.free.percent"
              : "Raise its limit with iotdb-wal limit " + settings + " SIZE");
    }
  }

  private void keepers() {
    List<Keeper> keepers = slot.keepers();
    if (keepers.isEmpty()) {
      findings.fail(
          "linking",
          "Neither a worker nor pin is linking, so IoTDB can delete files that were not read",
          "Start iotdb-wal pin, and then the connector, which reports any gap since it stopped");
      return;
    }
    if (keepers.stream().noneMatch(keeper -> keeper.kind() == Keeper.Kind.WORKER)) {
      findings.warn(
          "worker",
          "No worker has this slot open, so nothing is published",
          "Start the worker, or resume the connector");
    }
    if (keepers.stream().noneMatch(keeper -> keeper.kind() == Keeper.Kind.PIN)) {
      findings.warn(
          "pin",
          "pin is not running, so IoTDB can delete unread files while the worker is down",
          "Start iotdb-wal pin");
    }
    List<Keeper> failing = keepers.stream().filter(keeper -> keeper.linkFailures() > 0).toList();
    if (!failing.isEmpty()) {
      findings.fail(
          "links",
          "WAL files cannot be linked by " + LocalSlot.describe(failing),
          "Run iotdb-wal doctor " + settings + ", or read that process's log");
    }
    if (!slot.limitIsSet() && keepers.stream().map(Keeper::maxBytes).distinct().count() > 1) {
      findings.warn(
          "limit",
          "The processes have different values of slot.max.bytes, and the lowest applies",
          "Give all of them one limit with iotdb-wal limit " + settings + " SIZE");
    }
  }

  private void progress(Region region, RegionProgress progress) {
    if (progress.obstacle() != null) {
      findings.warn(
          "reading",
          "Region %s is waiting: %s".formatted(region, Text.quote(progress.obstacle())),
          "If this lasts, read the worker's log");
    }
    if (progress.resyncObstacle() != null) {
      findings.warn(
          "resync",
          "A resync of region %s is blocked: %s".formatted(region, progress.resyncObstacle()),
          "See IoTDBWalResyncBlocked in docs/runbook.md");
    }
    if (progress.unloggedChanges() > 0) {
      findings.warn(
          "unlogged",
          "Kafka lacks a load, a delete or older data of region " + region,
          "Run iotdb-wal resync " + settings + " --region " + Owners.shellWord(region.folder()));
    }
  }
}
