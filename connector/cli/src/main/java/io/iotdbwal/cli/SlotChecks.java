package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The doctor's checks of the slot: its folders, a real link, and room on the disk. */
final class SlotChecks {
  private static final String ELSEWHERE = "Set slot.dir to a writable folder on the WAL's mount";
  private static final String READ_ONLY_AT = "disk_space_warning_threshold";
  private static final long USUAL_FILE_BYTES = 30 << 20;

  private final Findings findings;
  private final Disk disk;
  private final SlotSettings settings;

  private SlotChecks(Findings findings, Disk disk, SlotSettings settings) {
    this.findings = findings;
    this.disk = disk;
    this.settings = settings;
  }

  static void run(
      Findings findings,
      Disk disk,
      DataNode node,
      ConnectorConfig config,
      @Nullable ServerConfig server) {
    SlotSettings settings = config.slot();
    if (settings == null) {
      findings.warn(
          "slot",
          "With slot.mode=off, whatever IoTDB deletes before it is read is a gap",
          "Set slot.mode=link, unless every outage may lose data");
      return;
    }
    SlotChecks checks = new SlotChecks(findings, disk, settings);
    SlotAccessChecks access =
        new SlotAccessChecks(findings, disk, node, settings.dirsFor(node), Owners.currentUser());
    try {
      access.walOwner();
      // Owners come first, since another user's slot cannot be read.
      List<Path> places = access.requireWritable();
      Slot.check(disk, node, settings);
      access.links(places, region -> settings.databases().test(region.database()));
      long limit = checks.limitInForce(node);
      for (Path place : places) {
        checks.space(place, limit);
      }
      checks.limits(server);
    } catch (IOException | SetupException e) {
      findings.fail("slot", e, ELSEWHERE);
      findings.unchecked("space", "It needs a usable slot", "Fix the slot, and run doctor again");
    }
  }

  private long limitInForce(DataNode node) throws IOException {
    Slot slot = Slot.find(disk, node, settings);
    Long set = slot == null ? null : slot.limit().get();
    if (set == null || set == settings.maxBytes()) {
      return settings.maxBytes();
    }
    findings.warn(
        "space",
        "iotdb-wal limit has set the slot's limit to %s, so %s has no effect"
            .formatted(Sizes.print(set), Keys.SLOT_MAX_BYTES),
        "When that limit is no longer needed, run iotdb-wal limit --reset");
    return set;
  }

  private void space(Path place, long limit) throws IOException {
    Disk.Space space = disk.space(place);
    long floor = settings.minFreeBytes(space);
    long room = space.usable() - floor;
    String free =
        "The disk of " + Text.quote(place) + " has " + Sizes.print(space.usable()) + " free";
    if (room <= 0) {
      findings.fail(
          "space",
          free + ", under the floor of " + Sizes.print(floor) + ", so the slot would keep nothing",
          "Free some space, or lower " + Keys.SLOT_MIN_FREE);
    } else if (room < limit) {
      findings.warn(
          "space",
          "%s, so the slot can grow by %s, which is less than its limit of %s"
              .formatted(free, Sizes.print(room), Sizes.print(limit)),
          "Free some space, or lower " + Keys.SLOT_MAX_BYTES + " to what the disk can hold");
    } else {
      findings.ok("space", free + ", enough for a full slot of " + Sizes.print(limit));
    }
  }

  private void limits(@Nullable ServerConfig server) {
    if (settings.maxBytes() < USUAL_FILE_BYTES) {
      findings.warn(
          "space",
          Keys.SLOT_MAX_BYTES
              + " is "
              + Sizes.print(settings.maxBytes())
              + ", less than one WAL file",
          "Raise it to the WAL's growth in the longest outage that you want to survive");
    }
    Double threshold = server == null ? null : server.number(READ_ONLY_AT, 0.05);
    long readOnly = Math.round(100 * (threshold == null ? 0.05 : threshold));
    if (settings.minFreePercent() <= readOnly) {
      findings.warn(
          "space",
          "IoTDB turns read-only at "
              + readOnly
              + " percent free, before the slot would evict files",
          "Set " + Keys.SLOT_MIN_FREE + " to " + (readOnly + 2) + " or more");
    }
  }
}
