package io.iotdbwal.cli;

import io.iotdbwal.connect.status.OpenGap;
import io.iotdbwal.connect.status.RegionProgress;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.SlotUsage;
import java.util.List;
import java.util.Set;

/** Says what an operator should do about the state of a slot. */
final class SlotFindings {
  /** No resync can send what these lose. */
  private static final Set<String> UNREPAIRABLE = Set.of("oversized_record", "region_removed");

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
    String option = settings + " --region " + Owners.shellWord(region.folder());
    String ack = "iotdb-wal ack " + option;
    boolean partly = gaps.stream().allMatch(OpenGap::partlyRepaired);
    String remedy;
    if (gaps.stream().allMatch(gap -> UNREPAIRABLE.containsAll(gap.causes()))) {
      remedy = "No resync can repair this. See its cause in docs/runbook.md, then run " + ack;
    } else if (resyncing) {
      remedy = "Wait for the region's resync, which needs the worker and Kafka";
    } else if (partly) {
      remedy =
          "To send the lost deletes, run iotdb-wal resync --clear %s, which also deletes downstream what a TTL has expired. To accept them, run %s"
              .formatted(option, ack);
    } else if (gaps.stream().allMatch(OpenGap::isSummary)) {
      remedy =
          "If they were not repaired, run iotdb-wal resync %s. Then run %s".formatted(option, ack);
    } else {
      remedy =
          "To repair, run iotdb-wal resync %s. To accept the loss, run %s".formatted(option, ack);
    }
    findings.failOrWarn(
        !partly,
        "gaps",
        "Region %s has %s%s"
            .formatted(
                region,
                LossText.count(slot.openGaps(region), "open gap"),
                partly ? ", whose rows were sent again but whose deletes may be lost" : ""),
        remedy);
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
