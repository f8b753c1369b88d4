package io.iotdbwal.connect.task;

import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.control.AwaitedRecord;
import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.connect.offset.NodeOffset;
import io.iotdbwal.connect.owner.FormerOwner;
import io.iotdbwal.connect.owner.RegionOwners;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionSettings;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Watcher;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.replay.ReplayContext;
import io.iotdbwal.slot.Slot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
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
  private final @Nullable JsonEncoder encoder;
  private final @Nullable SlotLease lease;
  private final Watcher watcher;
  private final Regions regions;
  private final SlotReclaimer reclaimer;
  private final RegionScheduler scheduler;
  private final @Nullable ProgressWriter progress;
  private final List<Runnable> unregister = new ArrayList<>();
  private @Nullable TaskCatalog catalog;

  /**
   * Starts following this task's part of the node's regions.
   *
   * @param opener connects to the cluster that has this id
   * @param feed if not null, the regions get this in place of the connection's readings
   * @throws IOException or a runtime exception, naming why the folder cannot be followed
   */
  public RunningTask(
      ConnectorConfig config,
      TaskAssignment assignment,
      OffsetStorageReader store,
      Platform platform,
      BiFunction<ConnectionSettings, String, Connection> opener,
      @Nullable CatalogFeed feed)
      throws IOException {
    this.store = store;
    Disk disk = platform.disk();
    inFlight =
        new InFlightLimiter(
            config.maxUnacknowledgedBytes(), config.heartbeatTopic(), platform.time());
    DataNode node = config.dataNode(disk);
    NodeOffset.read(store, node); // Another node's folder must not get a slot.
    watcher = disk.watcher(true);
    TaskContext context;
    try {
      lease = SlotLease.take(config, node, SlotLease.taskRole(assignment.task()), platform);
    } catch (IOException | RuntimeException e) {
      watcher.close();
      throw e;
    }
    try {
      if (lease != null && assignment.task() == 0) {
        lease.endClaimsFrom(assignment.tasks());
      }
      Slot slot = lease == null ? null : lease.slot();
      ConnectionSettings connection = config.connection();
      if (connection != null) {
        catalog =
            new TaskCatalog(
                config,
                assignment,
                node,
                slot,
                store,
                platform,
                () -> opener.apply(connection, node.cluster()));
      }
      ReplayContext replay = new ReplayContext(disk, platform.time(), config.replay(false));
      CatalogFeed readings = feed == null && catalog != null ? catalog.feed() : feed;
      RegionOwners owners = null;
      if (slot != null && readings != null && config.hasRegionOwners()) {
        owners = new RegionOwners(config, slot, readings, replay, assignment::has);
        unregister.add(owners::close);
      } else if (slot != null) {
        refuseFormerOwner(slot);
      }
      context =
          TaskContext.of(
              config, node, slot, readings, replay, platform.threads(), assignment.tasks(), owners);
      if (catalog != null) {
        catalog.afterEachReading(context.resyncs()::noteTtls);
      }
      regions = new Regions(context, assignment, store, watcher, failure, inFlight);
      unregister.add(regions::unregisterGauges);
      regions.discover(regions.known.regions());
      Collection<RegionPublisher> own = regions.all();
      unregister.add(
          Registration.ofTask(config.name(), node.id(), assignment.task(), own::size)::close);
    } catch (IOException | RuntimeException e) {
      release(null);
      throw e;
    }
    if (node.isRemoved()) {
      LOG.warn("DataNode {} was removed from its cluster. Draining its slot", node.id());
    } else if (regions.known.regions().isEmpty()) {
      LOG.warn(
          "DataNode {} has no data region in {} yet. Waiting for its first write",
          node.id(),
          Text.quote(node.walDirs()));
    }
    reclaimer = new SlotReclaimer(context, regions, assignment.task() == 0);
    scheduler =
        new RegionScheduler(
            context,
            regions,
            watcher,
            reclaimer,
            failure,
            assignment.task() == 0 ? this::publishForNode : batch -> {});
    reclaimer.start(platform.threads());
    encoder = config.writesJson() ? new JsonEncoder(config.name(), platform.threads()) : null;
    progress =
        lease == null
            ? null
            : new ProgressWriter(
                context, lease.slot(), assignment.task(), regions.all(), platform.threads());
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
    SourceRecord original = inFlight.acknowledge(record);
    failure.acknowledged(original);
    if (original instanceof AwaitedRecord awaited) {
      awaited.acknowledged();
    }
  }

  public void stop() {
    reclaimer.close();
    if (encoder != null) {
      encoder.close();
    }
    if (progress != null) {
      progress.close();
    }
    regions.close();
    release(store);
  }

  private static void refuseFormerOwner(Slot slot) throws IOException {
    SetupException refusal = FormerOwner.refusal(slot);
    if (refusal != null) {
      throw refusal;
    }
  }

  /** Adds the records that belong to no region. */
  private void publishForNode(Batch batch) {
    regions.known.publish(batch);
    if (catalog != null) {
      catalog.publish(batch);
    }
  }

  /** With an offset store to ask, the lease and the gauges can outlast the task. */
  private void release(@Nullable OffsetStorageReader offsets) {
    if (catalog != null) {
      catalog.close();
    }
    try {
      watcher.close();
    } catch (IOException e) {
      LOG.warn("Cannot close the watcher", e);
    }
    Runnable afterwards = () -> unregister.forEach(Runnable::run);
    if (lease == null) {
      afterwards.run();
    } else {
      lease.end(offsets, afterwards);
    }
  }

  private List<SourceRecord> nextBatch() throws InterruptedException {
    boolean room = inFlight.awaitRoom(RegionScheduler.MAX_WAIT_MILLIS);
    if (!room && !inFlight.shouldSendKeepAlive()) {
      return List.of();
    }
    JsonBatch json = encoder == null ? null : encoder.newBatch();
    return inFlight.track(room ? scheduler.poll(json) : scheduler.heartbeat(json));
  }
}
