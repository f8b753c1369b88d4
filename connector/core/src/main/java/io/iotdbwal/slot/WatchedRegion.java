package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Time;
import io.iotdbwal.io.Watcher;
import io.iotdbwal.node.QuietFolder;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Listing.Removal;
import io.iotdbwal.replay.Listing.RemovalEvidence;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** When a keeper must list a region's folder, and how closely it has watched that folder. */
final class WatchedRegion {
  private final Slot slot;
  private final Region region;
  private final Disk disk;
  private final Time time;
  private final Watcher watcher;
  private final RegionLinks links;

  private @Nullable Path path;
  private @Nullable QuietFolder activity;

  /** Whether a folder has existed whose removal is not marked yet. */
  private boolean alive;

  /** Whether the folder has had a watch, and lost no event, since it was last listed. */
  private boolean watched;

  /** Whether an event has named the removal, which proves that the file system reports changes. */
  private boolean removalReported;

  private boolean adopted;
  private boolean listingDue;
  private long checkedAt;
  private @Nullable Long missedAt;

  WatchedRegion(
      Slot slot, Region region, Disk disk, Time time, Watcher watcher, SeenGenerations seen) {
    this.slot = slot;
    this.region = region;
    this.disk = disk;
    this.time = time;
    this.watcher = watcher;
    this.links = new RegionLinks(slot, disk, region, seen);
  }

  boolean isAlive() {
    return alive;
  }

  boolean isInSlot() throws IOException {
    return links.isInSlot();
  }

  /** The slot had the region when the keeper started. */
  void adopt(boolean present) throws IOException {
    if (!adopted) {
      links.deleteDrafts();
      alive |= !present && path == null && links.isInSlot();
      adopted = true;
    }
  }

  void eventsLost() {
    watched = false;
  }

  void folderChanged(boolean created) {
    listingDue = true;
    alive |= created;
    // After a recreation, the watch is on the old folder.
    watched &= !(created && removalReported);
    removalReported = !created;
  }

  /** Returns false if the file could not be linked, so that {@link #found} must try again. */
  boolean fileChanged(WalFileName name) {
    try {
      if (alive) {
        links.changed(name);
      }
      return true;
    } catch (IOException | SetupException e) {
      listingDue = true;
      return false;
    }
  }

  /**
   * Links the folder's files, unless events have kept the links current.
   *
   * @param backstop whether to distrust the events
   */
  void found(Path folder, boolean backstop) throws IOException {
    alive = true;
    missedAt = null;
    if (activity == null || !folder.equals(path)) {
      path = folder;
      activity = new QuietFolder(disk, time, folder);
      watched = false;
    }
    try {
      listingDue |= !watched || (backstop && (!activity.hasSameNames() || links.hasLostLinks()));
      if (listingDue) {
        sync(folder);
        listingDue = false;
      }
      slot.trouble().clear(region);
    } catch (IOException e) {
      listingDue = true;
      slot.trouble().linksFailed(region, Math.max(1, links.failures()));
      throw e;
    }
    checkedAt = backstop ? time.monotonicMillis() : checkedAt;
  }

  /**
   * Marks the removal of a folder that a listing lacks.
   *
   * @param graceMillis how long to wait for the removal's event, which can come after a listing
   * @return false if this must be tried again
   */
  boolean markRemoved(long graceMillis) throws IOException {
    long now = time.monotonicMillis();
    missedAt = missedAt == null ? now : missedAt;
    if (watched && !removalReported && now - missedAt < graceMillis) {
      return false;
    }
    if (!slot.node().hasNothingNamed(disk, region)) {
      alive = path != null; // Unless it was a folder before, it is a plain file.
      return true;
    }
    if (slot.node().list(disk, region) != null) {
      return false;
    }
    RemovalEvidence evidence = RemovalEvidence.NONE;
    if (watched && removalReported) {
      evidence = RemovalEvidence.WATCHED;
    } else if (watched && missedAt - checkedAt <= RemovalEvidence.RECENT_MILLIS) {
      evidence = RemovalEvidence.RECENT;
    }
    links.markRemoved(evidence, Math.max(Removal.UNMARKED + 1, time.wallMillis()));
    slot.trouble().clear(region);
    adopted = true;
    alive = false;
    watched = false;
    removalReported = false;
    missedAt = null;
    return true;
  }

  private void sync(Path folder) throws IOException {
    try {
      watcher.watch(folder);
    } catch (NoSuchFileException e) {
      return; // The event for its removal follows.
    } catch (IOException e) {
      watched = false;
      links.sync();
      throw e;
    }
    watched |= links.sync();
    checkedAt = time.monotonicMillis();
  }
}
