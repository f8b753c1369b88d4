package io.iotdbwal.connect.task;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.connect.offset.NodeOffset;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Threads;
import io.iotdbwal.io.Watcher;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.replay.ReplayContext;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A started task: its parts, wired together and taken down in order. */
public final class RunningTask {
  private static final Logger LOG = LoggerFactory.getLogger(RunningTask.class);

  private final OffsetStorageReader store;
  private final DeferredFailure error = new DeferredFailure();
  private final InFlightLimiter unacknowledged;
  private final @Nullable SlotLease lease;
  private final Watcher watcher;
  private final Regions regions;
  private final SlotReclaimer releaser;
  private final RegionScheduler poller;
  private final Threads.Loop reclaiming;
  private final Registration gauges;

  /**
   * Starts following a share of the node's regions.
   *
   * @throws IOException or a runtime exception, naming why the folder cannot be followed
   */
  public RunningTask(
      ConnectorConfig config, TaskAssignment share, OffsetStorageReader store, Platform platform)
      throws IOException {
    this.store = store;
    Disk disk = platform.disk();
    unacknowledged = new InFlightLimiter(config.maxUnacknowledgedBytes());
    DataNode node = config.dataNode(disk);
    NodeOffset stored = NodeOffset.read(store, node);
    watcher = disk.watcher(true);
    SlotLease taken = null;
    TaskContext context;
    try {
      taken = SlotLease.take(config, node, SlotLease.taskRole(share.task()), platform);
      if (taken != null && share.task() == 0) {
        taken.dismissTasksFrom(share.tasks());
      }
      ReplayContext replay = new ReplayContext(disk, platform.time(), config.replay(false));
      context = TaskContext.of(config, node, taken == null ? null : taken.slot(), replay);
      regions = new Regions(context, share, store, watcher, stored);
    } catch (IOException | RuntimeException e) {
      if (taken != null) {
        taken.end(null, () -> {});
      }
      watcher.close();
      throw e;
    }
    lease = taken;
    if (regions.known.regions().isEmpty()) {
      LOG.warn(
          "DataNode {} has no data region in {} yet. Waiting for its first write",
          node.id(),
          Text.quote(node.walDirs()));
    }
    Collection<RegionPublisher> own = regions.all();
    gauges = Registration.ofTask(config.name(), node.id(), share.task(), own::size);
    releaser = new SlotReclaimer(context, regions, share.task() == 0);
    poller = new RegionScheduler(context, regions, watcher, releaser, error, share.task() == 0);
    reclaiming = platform.threads().repeat(config.name(), "reclaim", releaser::takeTurn);
  }

  /** The next records. A critical error is raised only once the healthy ones were returned. */
  public List<SourceRecord> poll() throws InterruptedException {
    List<SourceRecord> records = error.isSaved() ? List.of() : nextBatch();
    if (records.isEmpty() && error.isSaved()) {
      error.raise(RegionScheduler.MAX_WAIT_MILLIS);
    }
    return records;
  }

  /** Any thread may call this. */
  public void acknowledged(SourceRecord record) {
    unacknowledged.acknowledge();
    error.acknowledged(record);
  }

  public void stop() {
    releaser.close();
    reclaiming.cancel();
    try (watcher) {
      regions.close();
    } catch (IOException e) {
      LOG.warn("Cannot close the WAL files", e);
    }
    Runnable unregister =
        () -> {
          regions.unregisterGauges();
          gauges.close();
        };
    if (lease == null) {
      unregister.run();
    } else {
      lease.end(store, unregister);
    }
  }

  private List<SourceRecord> nextBatch() throws InterruptedException {
    boolean room = unacknowledged.awaitRoom(RegionScheduler.MAX_WAIT_MILLIS);
    if (!room && !unacknowledged.shouldSendKeepAlive()) {
      return List.of();
    }
    Batch batch = room ? poller.poll() : poller.heartbeat();
    unacknowledged.add(batch);
    return batch.records;
  }
}
