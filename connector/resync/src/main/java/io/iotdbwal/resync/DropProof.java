package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.ClusterNode;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.replay.Listing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tells from the catalog whether a removed region's database was dropped. */
final class DropProof {
  /**
   * IoTDB can hide a database for a drop that then fails. So a reading that lacked it says nothing
   * of a removal that comes later than this.
   */
  private static final long REMOVAL_MILLIS = TimeUnit.MINUTES.toMillis(5);

  /** IoTDB's own databases cannot be dropped, and it need not list them. */
  private static final String SYSTEM_PREFIX = "root.__";

  private final RegionContext region;

  /** The region had been created before any reading that starts after this. */
  private long seenThrough;

  private long absentAt = Long.MIN_VALUE;

  DropProof(RegionContext region) {
    this.region = region;
    this.seenThrough = region.task().wallMillis();
  }

  /** IoTDB drops the database before it removes the folder, and may have created it again since. */
  void note(@Nullable Catalog reading) {
    if (reading != null && reading.startedAt() > seenThrough) {
      seenThrough = reading.startedAt();
      absentAt = lacksDatabase(reading) ? seenThrough : absentAt;
    }
  }

  /**
   * @param reading one that started after the removal
   * @param stamp that of the removal
   */
  boolean isDropped(Catalog reading, long stamp) {
    if (region.region().database().startsWith(SYSTEM_PREFIX)) {
      return false;
    }
    // A region keeps its id when it migrates, and only a drop ends it.
    List<ReplicaSet> regions = regionsIn(reading);
    if (regions != null) {
      return regions.stream().noneMatch(each -> each.regionId() == region.region().id());
    }
    long removedAt = stamp > Listing.Removal.UNMARKED ? stamp : region.task().wallMillis();
    return lacksDatabase(reading) || absentAt >= removedAt - REMOVAL_MILLIS || isOnNoNode(reading);
  }

  /** A region cannot have migrated if this node is the only one. */
  private boolean isOnNoNode(Catalog reading) {
    List<ClusterNode> nodes = reading.dataNodes();
    if (nodes == null || nodes.size() != 1 || nodes.get(0).id() != region.identity().node()) {
      return false;
    }
    // The WAL and the data can be moved or lost, but IoTDB's own list then still has the region.
    Path list = region.task().node.folders().systemDir().resolve("databases");
    Path entry =
        list.resolve(region.region().database()).resolve(Integer.toString(region.region().id()));
    try {
      return region.disk().stat(list) != null
          && region.disk().stat(entry) == null
          && region.folders().partitions().isEmpty();
    } catch (IOException e) {
      return false;
    }
  }

  /** The data regions of this region's model, or null if the user may not ask. */
  @Nullable List<ReplicaSet> regionsIn(Catalog reading) {
    return reading.regions(region.isTableModel());
  }

  private boolean lacksDatabase(Catalog reading) {
    return reading.database(region.region().database()) == null;
  }
}
