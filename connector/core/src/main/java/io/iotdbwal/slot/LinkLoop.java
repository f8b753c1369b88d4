package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.io.Watcher;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.QuietFolder;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Listing;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Links each WAL file as it appears. Belongs to one thread. */
final class LinkLoop {
  private static final Logger LOG = LoggerFactory.getLogger(LinkLoop.class);
  private static final long RETRY_MILLIS = 200;

  private final Slot slot;
  private final Disk disk;
  private final Time time;
  private final Watcher watcher;

  /** Keyed by the region's folder at IoTDB. */
  private final Map<Path, Tracked> tracked = new HashMap<>();

  /** Regions whose folder an event has named since the last scan. */
  private final Set<Region> named = new HashSet<>();

  private boolean scanDue;
  private long listAt;
  private @Nullable String lastFailure;

  private static final class Tracked {
    final Region region;
    final RegionSlot links;
    final QuietFolder folder;
    long lastSeen = -1;

    /** Whether every file since the last listing has been named by an event. */
    boolean watched;

    Tracked(Region region, RegionSlot links, QuietFolder folder) {
      this.folder = folder;
      this.region = region;
      this.links = links;
    }
  }

  LinkLoop(Slot slot, Disk disk, Time time, Watcher watcher) {
    this.slot = slot;
    this.disk = disk;
    this.time = time;
    this.watcher = watcher;
  }

  /** Links all that is there, and notes the regions that were removed while nobody watched. */
  void start() throws IOException, InterruptedException {
    Set<Region> kept = slot.regions();
    scan(true);
    tracked.values().forEach(each -> kept.remove(each.region));
    for (Region region : kept) {
      RegionSlot links = slot.region(region);
      if (!links.generations().isEmpty()) {
        links.markRemoved(RemovalEvidence.NONE, -1, stamp());
      }
    }
  }

  /** Waits for events and handles them. Returns whether IoTDB may have deleted files. */
  boolean turn(BooleanSupplier open) throws InterruptedException {
    // Handle the events that a scan consumed now. Handled later, one could mark a reclaimed region
    // as removed again.
    long wait = scanDue ? 0 : Math.max(1, listAt - time.monotonicMillis());
    List<Watcher.Event> events = watcher.await(wait);
    try {
      handle(events);
      boolean all = time.monotonicMillis() >= listAt;
      if (all || scanDue) {
        scan(all);
      }
      lastFailure = null;
    } catch (IOException | SetupException e) {
      String failure = Text.describe(e);
      if (open.getAsBoolean() && !failure.equals(lastFailure)) {
        LOG.warn("Cannot link WAL files into the slot, retrying: {}", Text.quote(failure));
      }
      lastFailure = failure;
      listAt = time.monotonicMillis() + RETRY_MILLIS;
    }
    return !events.isEmpty();
  }

  private void handle(List<Watcher.Event> events) throws IOException {
    IOException failure = null;
    for (Watcher.Event event : events) {
      try {
        handle(event);
      } catch (IOException e) {
        failure = e; // Other regions' files must not wait for this one.
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void handle(Watcher.Event event) throws IOException {
    Tracked region = tracked.get(event.folder());
    String name = event.name();
    if (name == null) {
      tracked.values().forEach(each -> each.watched = false);
      listAt = time.monotonicMillis();
    } else if (region != null) {
      WalFileName file = WalFileName.parse(name);
      if (file != null) {
        region.lastSeen = Math.max(region.lastSeen, file.version());
        region.links.changed(file);
      }
    } else if (slot.node().walDirs().contains(event.folder())) {
      Region folder = Region.parse(name);
      scanDue |= folder != null && named.add(folder);
    }
  }

  private void scan(boolean all) throws IOException, InterruptedException {
    if (all) {
      listAt = time.monotonicMillis() + slot.settings().listMillis();
      for (Path root : slot.node().walDirs()) {
        watcher.watch(root);
      }
    }
    Set<Region> fresh = new HashSet<>(named);
    named.clear();
    scanDue = false;
    Map<Region, Path> present = slot.node().regions(disk);
    IOException failure = null;
    for (Map.Entry<Region, Path> each : present.entrySet()) {
      Region region = each.getKey();
      Tracked known =
          tracked.computeIfAbsent(
              each.getValue(),
              path -> new Tracked(region, slot.region(region), new QuietFolder(disk, time, path)));
      boolean backstop =
          all && (lastFailure != null || !known.folder.isQuiet() || known.links.hasLostLinks());
      if (fresh.remove(region) || backstop || !known.watched) {
        try {
          sync(known, each.getValue());
        } catch (IOException e) {
          failure = e;
        }
      }
    }
    markRemoved(present, fresh);
    if (failure != null) {
      throw failure;
    }
  }

  private void sync(Tracked region, Path folder) throws IOException {
    try {
      watcher.watch(folder);
    } catch (NoSuchFileException e) {
      return; // The event for its removal follows.
    } catch (IOException e) {
      region.links.sync();
      throw e;
    }
    DataNode.Folder listed = region.links.sync();
    if (listed != null && !listed.files().isEmpty()) {
      region.lastSeen = listed.files().lastKey();
    }
    region.watched |= listed != null;
  }

  private void markRemoved(Map<Region, Path> present, Set<Region> namedByEvents)
      throws IOException, InterruptedException {
    List<Path> gone = new ArrayList<>(tracked.keySet());
    gone.removeAll(new HashSet<>(present.values()));
    if (!gone.isEmpty()) {
      handle(watcher.await(0)); // The events for their last files.
    }
    for (Path folder : gone) {
      Tracked region = Objects.requireNonNull(tracked.get(folder));
      region.links.markRemoved(
          region.watched ? RemovalEvidence.WATCHED : RemovalEvidence.NONE,
          region.lastSeen,
          stamp());
      tracked.remove(folder);
      namedByEvents.remove(region.region);
    }
    for (Region region : namedByEvents) {
      if (slot.node().hasNothingNamed(disk, region)) {
        slot.region(region).markRemoved(RemovalEvidence.NONE, -1, stamp());
      }
    }
  }

  private long stamp() {
    return Math.max(Listing.Removal.NO_STAMP + 1, time.wallMillis());
  }
}
