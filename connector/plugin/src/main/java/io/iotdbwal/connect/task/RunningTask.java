package io.iotdbwal.connect.task;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.connect.offset.NodeOffset;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Text;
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
  private final DeferredFailure failure = new DeferredFailure();
  private final InFlightLimiter inFlight;
  private final @Nullable SlotLease lease;
  private final Watcher watcher;
  private final Regions regions;
  private final SlotReclaimer reclaimer;
  private final RegionScheduler scheduler;
  private final Registration gauges;

  /**
   * Starts following this task's part of the node's regions.
   *
   * @throws IOException or a runtime exception, naming why the folder cannot be followed
   */
  public RunningTask(
      ConnectorConfig config,
      TaskAssignment assignment,
      OffsetStorageReader store,
      Platform platform)
      throws IOException {
    this.store = store;
    Disk disk = platform.disk();
    inFlight = new InFlightLimiter(config.maxUnacknowledgedBytes());
    DataNode node = config.dataNode(disk);
    NodeOffset stored = NodeOffset.read(store, node);
    watcher = disk.watcher(true);
    SlotLease taken = null;
    TaskContext context;
    try {
      taken = SlotLease.take(config, node, SlotLease.taskRole(assignment.task()), platform);
      if (taken != null && assignment.task() == 0) {
        taken.endClaimsFrom(assignment.tasks());
      }
      ReplayContext replay = new ReplayContext(disk, platform.time(), config.replay(false));
      context = TaskContext.of(config, node, taken == null ? null : taken.slot(), replay);
      regions = new Regions(context, assignment, store, watcher, failure, stored);
    } catch (IOException | RuntimeException e) {
      if (taken != null) {
        taken.end(null, () -> {});
      }
      watcher.close();
      throw e;
    }
    lease = taken;
    if (node.isRemoved()) {
      LOG.warn("DataNode {} was removed from its cluster. Draining its slot", node.id());
    } else if (regions.known.regions().isEmpty()) {
      LOG.warn(
          "DataNode {} has no data region in {} yet. Waiting for its first write",
          node.id(),
          Text.quote(node.walDirs()));
    }
    Collection<RegionPublisher> own = regions.all();
    gauges = Registration.ofTask(config.name(), node.id(), assignment.task(), own::size);
    reclaimer = new SlotReclaimer(context, regions, assignment.task() == 0);
    scheduler =
        new RegionScheduler(context, regions, watcher, reclaimer, failure, assignment.task() == 0);
    reclaimer.start(platform.threads());
  }

  /** The next records. A deferred failure is thrown only after the healthy ones were returned. */
  public List<SourceRecord> poll() throws InterruptedException {
    List<SourceRecord> records = failure.isSaved() ? List.of() : nextBatch();
    if (records.isEmpty() && failure.isSaved()) {
      failure.raise(RegionScheduler.MAX_WAIT_MILLIS);
    }
    return records;
  }

  /** Any thread may call this. */
  public void acknowledged(SourceRecord record) {
    inFlight.acknowledge();
    failure.acknowledged(record);
  }

  public void stop() {
    reclaimer.close();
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
    boolean room = inFlight.awaitRoom(RegionScheduler.MAX_WAIT_MILLIS);
    if (!room && !inFlight.shouldSendKeepAlive()) {
      return List.of();
    }
    Batch batch = room ? scheduler.poll() : scheduler.heartbeat();
    inFlight.add(batch);
    return batch.records();
  }
}
