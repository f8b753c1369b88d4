package io.iotdbwal.connect.task;

import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.connect.catalog.RememberedTables;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.connect.owner.RegionOwners;
import io.iotdbwal.connect.owner.Tenure;
import io.iotdbwal.connect.record.RecordFormats;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Threads;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.replay.ExcludedSource;
import io.iotdbwal.replay.InitialPosition;
import io.iotdbwal.replay.ReplayContext;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.resync.ResyncContext;
import io.iotdbwal.resync.ResyncSource;
import io.iotdbwal.resync.Start;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.source.ChangeSource;
import io.iotdbwal.source.RegionIdentity;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the regions of one task share.
 *
 * @param slot null if it is off
 * @param catalog null without a connection
 * @param columnWaits likewise
 * @param owners null if this node publishes every region that it has
 */
record TaskContext(
    ConnectorConfig config,
    DataNode node,
    @Nullable Slot slot,
    @Nullable CatalogFeed catalog,
    ReplayContext replay,
    ResyncContext resyncs,
    RecordFormats formats,
    @Nullable ColumnWaits columnWaits,
    ProtocolGuard protocol,
    @Nullable RegionOwners owners) {
  private static final Logger LOG = LoggerFactory.getLogger(TaskContext.class);

  static TaskContext of(
      ConnectorConfig config,
      DataNode node,
      @Nullable Slot slot,
      @Nullable CatalogFeed catalog,
      ReplayContext replay,
      Threads threads,
      int tasks,
      @Nullable RegionOwners owners) {
    String unit = config.timeUnit(node);
    if (unit == null) {
      LOG.warn(
          "The cluster's timestamp precision is unknown, since no ConfigNode's folder lies beside"
              + " {}. Records have a null time_unit until timestamp.precision is set",
          Text.quote(node.dir()));
    } else if (node.contradictsPrecision(unit)) {
      throw new SetupException(
          "timestamp.precision is %s, but the ConfigNode beside %s says %s"
              .formatted(unit, Text.quote(node.dir()), node.precision()),
          "Leave the setting out");
    }
    ResyncContext resyncs =
        new ResyncContext(config.resync(tasks), node, slot, catalog, replay, threads);
    List<Table> remembered =
        slot != null && config.hasTableColumns()
            ? new RememberedTables(replay.disk(), slot).read()
            : List.of();
    return new TaskContext(
        config,
        node,
        slot,
        catalog,
        replay,
        resyncs,
        new RecordFormats(config, catalog, remembered),
        catalog == null ? null : new ColumnWaits(catalog, replay.time()),
        new ProtocolGuard(),
        owners);
  }

  Time time() {
    return replay.time();
  }

  Disk disk() {
    return replay.disk();
  }

  RegionIdentity identity(Region region) {
    return new RegionIdentity(
        config.name(), node.cluster(), node.id(), region, config.timeUnit(node));
  }

  Map<String, String> partition(Region region) {
    return Partitions.of(identity(region).partition());
  }

  Tenure tenure(Region region) {
    return owners == null ? Tenure.NONE : owners.tenure(region);
  }

  ChangeSource source(Region region, Start start) throws IOException {
    if (config.publishes(region.database())) {
      return new ResyncSource(resyncs, identity(region), store(region), start);
    }
    ResyncSource.exclude(resyncs, identity(region), store(region));
    return new ExcludedSource(region, store(region), replay, start.checkpoint());
  }

  /** Where a region begins that exists at the connector's very first start. */
  InitialPosition firstStart(Region region) throws IOException {
    WalStore store = store(region);
    return config.startsAtLatest() && config.publishes(region.database())
        ? InitialPosition.latest(store, region, replay)
        : InitialPosition.earliest(store);
  }

  WalStore store(Region region) {
    return slot == null ? WalStore.inPlace(node, region, disk()) : slot.store(region);
  }
}
