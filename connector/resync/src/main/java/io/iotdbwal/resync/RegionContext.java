package io.iotdbwal.resync;

import io.iotdbwal.change.DeviceId;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.source.RegionIdentity;
import java.util.function.Predicate;

/** One region, with its WAL files and its data folders. */
record RegionContext(
    ResyncContext task, RegionIdentity identity, WalStore wal, DataFolders folders) {

  RegionContext(ResyncContext task, RegionIdentity identity, WalStore wal) {
    this(
        task,
        identity,
        wal,
        new DataFolders(task.disk(), task.settings.dataDirs(), identity.region()));
  }

  Region region() {
    return identity.region();
  }

  ResyncSettings settings() {
    return task.settings;
  }

  Disk disk() {
    return task.disk();
  }

  long now() {
    return task.now();
  }

  boolean isTableModel() {
    return region().isTableModel();
  }

  boolean publishesTable(String table) {
    return settings().filters().tables().test(region().database() + "." + table);
  }

  boolean publishes(DeviceId device) {
    Predicate<String> devices = settings().filters().devices();
    return device.table()
        ? publishesTable(device.target())
        : devices == null || devices.test(device.target());
  }

  /** Whether deletion files are compared with the log. See {@link DeleteCheck}. */
  boolean tracksDeletes() {
    return settings().filters().deletes() && (isTableModel() || settings().repairs());
  }

  /** Whether a delete must name devices one by one, so as to leave the others out. */
  boolean filtersDevices() {
    return !isTableModel() && settings().filters().devices() != null;
  }
}
