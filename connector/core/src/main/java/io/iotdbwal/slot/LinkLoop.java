package io.iotdbwal.slot;

import static java.util.function.Predicate.not;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.io.Watcher;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.node.WalFileName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Links each WAL file as it appears. Belongs to one thread. */
final class LinkLoop {
  private static final Logger LOG = LoggerFactory.getLogger(LinkLoop.class);
  private static final long RETRY_MILLIS = 200;

  /** A failure that lasts is retried less often, since each retry lists the folder. */
  private static final long MAX_RETRY_MILLIS = 1000;

  private final Slot slot;
  private final Disk disk;
  private final Time time;
  private final Watcher watcher;

  /** The regions that IoTDB has, and removed ones for as long as the slot has them. */
  private final Map<Region, WatchedRegion> regions = new HashMap<>();

  private final SeenGenerations seen = new SeenGenerations();

  private boolean scanDue;
  private long listAt;
  private long retryAt = Long.MAX_VALUE;
  private long retryMillis = RETRY_MILLIS;
  private boolean slotListed;
  private @Nullable String lastFailure;

  LinkLoop(Slot slot, Disk disk, Time time, Watcher watcher) {
    this.slot = slot;
    this.disk = disk;
    this.time = time;
    this.watcher = watcher;
  }

  /** Links all that it can, and notes the regions that were removed while nobody watched. */
  void start() throws InterruptedException {
    try {
      scan(true);
    } catch (IOException e) {
      failed(e, true);
    }
    slot.trouble().retain(regions.keySet());
  }

  /** Waits for events and handles them. Returns whether IoTDB may have deleted files. */
  boolean turn(BooleanSupplier open) throws InterruptedException {
    long wait = scanDue ? 0 : Math.max(1, Math.min(listAt, retryAt) - time.monotonicMillis());
    List<Watcher.Event> events = watcher.await(wait);
    handle(events);
    long now = time.monotonicMillis();
    try {
      if (scanDue || now >= Math.min(listAt, retryAt)) {
        scan(now >= listAt);
        lastFailure = null;
        retryMillis = RETRY_MILLIS;
      }
    } catch (IOException | SetupException e) {
      failed(e, open.getAsBoolean());
    }
    return !events.isEmpty();
  }

  private void failed(Exception error, boolean warn) {
    String failure = SlotMetadata.withoutDraftNames(Text.describe(error));
    if (warn && !failure.equals(lastFailure)) {
      LOG.warn(
          "Cannot link WAL files into the slot, retrying: {}. Until that works, IoTDB can delete"
              + " them unread. They are read in place, unless their folder was recreated. Check the"
              + " free space, and that this user may write to IoTDB's WAL files and to the slot",
          Text.quote(failure));
    }
    lastFailure = failure;
    retryAt = time.monotonicMillis() + retryMillis;
    retryMillis = Math.min(2 * retryMillis, MAX_RETRY_MILLIS);
  }

  private void handle(List<Watcher.Event> events) {
    for (Watcher.Event event : events) {
      String name = event.name();
      if (name == null) {
        regions.values().forEach(WatchedRegion::eventsLost);
        scanDue = true;
      } else if (slot.node().walDirs().contains(event.folder())) {
        folderChanged(name, event.created());
      } else {
        WatchedRegion region =
            regions.get(Region.parse(String.valueOf(event.folder().getFileName())));
        WalFileName file = WalFileName.parse(name);
        if (region != null && file != null && !region.fileChanged(file)) {
          retryAt =
              Math.min(retryAt, time.monotonicMillis() + (lastFailure == null ? 0 : RETRY_MILLIS));
        }
      }
    }
  }

  private void folderChanged(String name, boolean created) {
    Region region = Region.parse(name);
    if (region != null) {
      watched(region).folderChanged(created);
      scanDue = true;
    }
  }

  /** One region's failure holds up no other. */
  private void scan(boolean all) throws IOException, InterruptedException {
    scanDue = false;
    retryAt = Long.MAX_VALUE;
    if (all) {
      listAt = time.monotonicMillis() + slot.settings().listMillis();
    }
    if (all || lastFailure != null) {
      for (Path root : slot.node().walDirs()) {
        watcher.watch(root);
      }
    }
    Map<Region, Path> present = slot.node().regions(disk);
    List<IOException> failures = new ArrayList<>();
    attempt(() -> seen.load(slot), failures);
    present.forEach(
        (region, folder) -> attempt(() -> watched(region).found(folder, all), failures));
    attempt(() -> adoptSlot(present.keySet(), failures), failures);
    List<Region> absent = regions.keySet().stream().filter(not(present::containsKey)).toList();
    if (absent.stream().anyMatch(region -> watched(region).isAlive())) {
      handle(watcher.await(0)); // The events for their last files.
    }
    for (Region region : absent) {
      attempt(() -> absent(region, all), failures);
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  /** Takes over what earlier keepers have left. */
  private void adoptSlot(Set<Region> present, List<IOException> failures) throws IOException {
    if (!slotListed) {
      int before = failures.size();
      for (Region region : slot.regions()) {
        attempt(() -> watched(region).adopt(present.contains(region)), failures);
      }
      slotListed = failures.size() == before;
    }
  }

  private void absent(Region region, boolean all) throws IOException {
    WatchedRegion watched = watched(region);
    if (watched.isAlive()) {
      if (!watched.markRemoved(RETRY_MILLIS)) {
        retryAt = Math.min(retryAt, time.monotonicMillis() + RETRY_MILLIS);
      }
    } else if (all && slotListed && !watched.isInSlot()) {
      regions.remove(region);
    }
  }

  private WatchedRegion watched(Region region) {
    return regions.computeIfAbsent(
        region, each -> new WatchedRegion(slot, each, disk, time, watcher, seen));
  }

  private static void attempt(Work work, List<IOException> failures) {
    try {
      work.run();
    } catch (IOException e) {
      failures.add(e);
    }
  }

  private interface Work {
    void run() throws IOException;
  }
}
