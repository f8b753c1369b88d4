package io.iotdbwal.cli;

import io.iotdbwal.connect.status.GapStore;
import io.iotdbwal.connect.status.OpenGap;
import io.iotdbwal.connect.status.ProgressStore;
import io.iotdbwal.connect.status.RegionProgress;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.WalBacklog;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.resync.ResyncRequests;
import io.iotdbwal.slot.Evictions;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotUsage;
import io.iotdbwal.source.Backlog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a slot shows of its connector. None of it needs Kafka or a running worker.
 *
 * @param limitIsSet whether {@code limit} has replaced {@code slot.max.bytes}
 * @param readings of the regions that a task has read
 */
record SlotStatus(
    List<Path> folders,
    SlotUsage usage,
    boolean limitIsSet,
    List<Keeper> keepers,
    Map<Region, Reading> readings,
    Map<Region, List<OpenGap>> gaps,
    Map<Region, Evictions> evictions,
    List<ResyncRequest> requests) {

  /** A task's last progress in a region, and what the files hold beyond it now. */
  record Reading(RegionProgress progress, Backlog backlog, long secondsBehind) {}

  static SlotStatus read(Slot slot, List<RegionStatus> regions, long now) throws IOException {
    Map<String, RegionProgress> progress = new ProgressStore(Disk.LOCAL, slot).read();
    Map<Region, Reading> readings = new LinkedHashMap<>();
    for (RegionStatus each : regions) {
      RegionProgress last = progress.get(each.region().folder());
      if (last != null && each.isPublishedHere()) {
        Backlog backlog =
            last.unread() == null
                ? Backlog.NONE
                : new WalBacklog(slot.store(each.region()), Disk.LOCAL, last.unread()).measure();
        readings.put(
            each.region(), new Reading(last, backlog, last.millisBehind(backlog, now) / 1000));
      }
    }
    Map<Region, Evictions> evictions = new LinkedHashMap<>();
    for (Region region :
        slot.regions().stream().sorted(Comparator.comparingInt(Region::id)).toList()) {
      Evictions found = slot.evictions(region);
      if (found != null) {
        evictions.put(region, found);
      }
    }
    return new SlotStatus(
        slot.roots(),
        slot.usage(now),
        slot.limit().get() != null,
        slot.keepers(now),
        readings,
        new GapStore(Disk.LOCAL, slot).open(),
        evictions,
        new ResyncRequests(Disk.LOCAL, slot.roots().get(0)).waiting());
  }

  @Nullable Reading reading(Region region) {
    return readings.get(region);
  }

  long openGaps(Region region) {
    return gaps.getOrDefault(region, List.of()).stream().mapToLong(OpenGap::count).sum();
  }

  long waitingRequests(Region region) {
    return requests.stream().filter(each -> each.region().equals(region.folder())).count();
  }
}
