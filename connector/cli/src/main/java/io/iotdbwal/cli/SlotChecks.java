package io.iotdbwal.cli;

import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.LinkTrial;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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

  /** {@code settings} is null if the slot is off. */
  static void run(
      Findings findings,
      Disk disk,
      DataNode node,
      @Nullable SlotSettings settings,
      @Nullable ServerConfig server) {
    if (settings == null) {
      findings.warn(
          "slot",
          "With slot.mode=off, whatever IoTDB deletes before it is read is a gap",
          "Set slot.mode=link, unless every outage may lose data");
      return;
    }
    SlotChecks checks = new SlotChecks(findings, disk, settings);
    try {
      Slot.check(disk, node, settings);
      List<Path> places = checks.existingFolders(node);
      for (Path walDir : node.walDirs()) {
        checks.link(walDir, places);
      }
      for (Path place : places) {
        checks.space(place);
      }
      checks.limits(server);
    } catch (IOException | SetupException e) {
      findings.fail("slot", e, ELSEWHERE);
      findings.unchecked("space", "It needs a usable slot", "Fix the slot, and run doctor again");
    }
  }

  /** Each slot folder, or its nearest existing parent: the doctor creates no folder. */
  private List<Path> existingFolders(DataNode node) {
    List<Path> places = new ArrayList<>();
    for (Path root : settings.dirsFor(node)) {
      Path place = root;
      while (!Files.exists(place, LinkOption.NOFOLLOW_LINKS) && place.getParent() != null) {
        place = place.getParent();
      }
      if (!Files.isDirectory(place) || !Files.isWritable(place)) {
        throw new SetupException(
            "The slot %s cannot be written: %s is not a folder that %s may write in"
                .formatted(Text.quote(root), Text.quote(place), user()));
      }
      places.add(place);
    }
    return places;
  }

  private void link(Path walDir, List<Path> places) throws IOException {
    Path place = LinkTrial.find(disk, walDir, places);
    if (place == null) {
      findings.unchecked(
          "slot",
          Text.quote(walDir) + " has no file to try a link with",
          "Run again once IoTDB has taken a write");
    } else {
      findings.ok(
          "slot",
          "As %s, a link from %s into %s works"
              .formatted(user(), Text.quote(walDir), Text.quote(place)));
    }
  }

  private void space(Path place) throws IOException {
    Disk.Space space = disk.space(place);
    long floor = settings.minFreeBytes(space);
    long room = space.usable() - floor;
    String free = "The disk of " + Text.quote(place) + " has " + size(space.usable()) + " free";
    if (room <= 0) {
      findings.fail(
          "space",
          free + ", under the floor of " + size(floor) + ", so the slot would keep nothing",
          "Free some space, or lower " + Keys.SLOT_MIN_FREE);
    } else if (room < settings.maxBytes()) {
      findings.warn(
          "space",
          "%s, so the slot can grow by %s, which is less than its limit of %s"
              .formatted(free, size(room), size(settings.maxBytes())),
          "Free some space, or lower " + Keys.SLOT_MAX_BYTES + " to what the disk can hold");
    } else {
      findings.ok("space", free + ", enough for a full slot of " + size(settings.maxBytes()));
    }
  }

  private void limits(@Nullable ServerConfig server) {
    if (settings.maxBytes() < USUAL_FILE_BYTES) {
      findings.warn(
          "space",
          Keys.SLOT_MAX_BYTES + " is " + size(settings.maxBytes()) + ", less than one WAL file",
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

  private static String user() {
    return "user " + Text.quote(System.getProperty("user.name"));
  }

  private static String size(long bytes) {
    int step = (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
    return step == 0
        ? bytes + " bytes"
        : String.format(
            Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, step), " KMGTPE".charAt(step));
  }
}
