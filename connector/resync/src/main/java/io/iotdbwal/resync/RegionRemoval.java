package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.change.Change;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.io.Text;
import io.iotdbwal.replay.WalSource;
import io.iotdbwal.resync.RemovalFile.Content;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Notification;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.Notification.Clear;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.ResyncReason;
import io.iotdbwal.source.SourceEvent;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What follows the last change of a removed region: a delete of everything if its database was
 * dropped, and a notification in any case. The delete is sent as a chunk of its own.
 */
final class RegionRemoval {
  private static final Logger LOG = LoggerFactory.getLogger(RegionRemoval.class);

  /** IoTDB can remove the folder first, so only a reading after this long rules a drop out. */
  private static final long DROP_MILLIS = 30_000;

  private static final long RECHECK_MILLIS = 200;

  private final RegionContext region;
  private final WalSource log;
  private final DropProof proof;
  private final String id = Job.newId();
  private final long began;
  private final long beganWall;
  private Content content;
  private @Nullable Long sentIn;
  private boolean waitTold;
  private boolean ended;
  private long lookedAt = Long.MIN_VALUE;
  private volatile boolean delivered;

  RegionRemoval(RegionContext region, WalSource log, DropProof proof, Content content) {
    this.region = region;
    this.log = log;
    this.proof = proof;
    this.content = content;
    this.began = region.now();
    this.beganWall = region.task().wallMillis();
  }

  /** What a restart needs. Null without a connection, when there is nothing to wait for. */
  @Nullable Content toStore() {
    return region.task().readings == null && !content.dropped() ? null : content;
  }

  boolean isDone() {
    return ended && (delivered || toStore() == null);
  }

  long dueAt() {
    return lookedAt + RECHECK_MILLIS;
  }

  /** The monotonic time since which it cannot go on, or Long.MAX_VALUE. */
  long blockedSince() {
    return waitTold && sentIn == null && !ended ? began : Long.MAX_VALUE;
  }

  /** The next events, if any. {@code stored} is the position of the stored offset. */
  List<SourceEvent> next(@Nullable Position stored) {
    lookedAt = region.now();
    if (ended || !log.isCaughtUp() || !log.isBetweenRequests()) {
      return List.of();
    } else if (sentIn != null) {
      return stored != null && stored.epoch() > sentIn
          ? end(Notification.Type.COMPLETED, "The database was dropped")
          : List.of();
    }
    return content.dropped() ? delete() : decide();
  }

  private List<SourceEvent> decide() {
    Readings readings = region.task().readings;
    if (readings == null) {
      return skip("Only a connection could tell a drop from a migration. Set iotdb.node.urls");
    }
    Catalog reading = readings.since(beganWall);
    if (reading != null && proof.isDropped(reading, log.checkpoint().removed())) {
      content = new Content(content.version(), true, content.tables());
      return delete();
    }
    if (reading != null && reading.startedAt() >= beganWall + DROP_MILLIS) {
      return skip(
          proof.regionsIn(reading) != null
              ? "The cluster still has the region, as after a migration"
              : "IoTDB has a database of that name, and this user may not run SHOW REGIONS to tell"
                  + " a migration from a database that was dropped and created again");
    }
    readings.ask();
    if (lookedAt - began < 2 * DROP_MILLIS) {
      return List.of();
    }
    return region.task().node.isRemoved()
        ? skip("The node was removed from its cluster, which does not answer")
        : waitFor("IoTDB must say whether the database was dropped, and does not answer");
  }

  private List<SourceEvent> delete() {
    if (!region.settings().allows(ResyncReason.DROP)) {
      return skip("The database was dropped, but skipped.operations has delete");
    }
    try {
      long epoch = log.takeEpoch();
      sentIn = epoch;
      Checkpoint after = log.checkpoint();
      return List.of(
          SourceEvent.Changes.ofResync(
              Position.ofEntry(epoch, 0, 0),
              everything(content.tables()),
              0,
              after.inEpoch(epoch),
              ResyncReason.DROP),
          new SourceEvent.ChunkEnd(after));
    } catch (IOException e) {
      return waitFor("the slot cannot be written: " + Text.describe(e));
    }
  }

  private List<Change> everything(Set<String> tables) {
    return region.isTableModel()
        ? tables.stream()
            .sorted()
            .<Change>map(table -> TableDelete.ofAllRows(table, TimeRange.ALL))
            .toList()
        : List.of(
            new TreeDelete(region.region().database() + ".**", Long.MIN_VALUE, Long.MAX_VALUE));
  }

  private List<SourceEvent> waitFor(String reason) {
    if (waitTold) {
      return List.of();
    }
    waitTold = true;
    LOG.warn("Region {} is removed, and its delete waits: {}", region.region(), reason);
    return notice(
        Notification.Type.IN_PROGRESS,
        "The region is removed, and its delete waits: " + reason,
        () -> {});
  }

  private List<SourceEvent> skip(String reason) {
    return end(
        Notification.Type.SKIPPED,
        "IoTDB has removed the region, and no delete is sent. " + reason);
  }

  private List<SourceEvent> end(Notification.Type type, String message) {
    ended = true;
    return notice(type, message, () -> delivered = true);
  }

  private List<SourceEvent> notice(Notification.Type type, String message, Runnable onDelivery) {
    Notification notification =
        new Notification(
            id,
            type,
            ResyncReason.DROP,
            List.of(Cause.REGION_REMOVED),
            null,
            0,
            type == Notification.Type.COMPLETED ? Clear.WHOLE_RANGE : Clear.NONE,
            List.of(),
            List.of(),
            message,
            region.task().wallMillis());
    return List.of(new SourceEvent.Notice(notification, onDelivery, log.checkpoint()));
  }
}
