package io.iotdbwal.connect.record;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.NameFilter;

/** Decides which of a database's changes are published. */
final class ChangeFilter {
  private static final int MAX_CACHED_TABLES = 1000;

  private final boolean skipsInserts;
  private final boolean skipsDeletes;
  private final boolean skipsReplicatedInserts;
  private final NameFilter devices;
  private final BoundedCache<String, Boolean> tables;

  ChangeFilter(ConnectorConfig config, String database) {
    skipsInserts = config.skipsInserts();
    skipsDeletes = config.skipsDeletes();
    skipsReplicatedInserts = config.skipsReplicatedInserts();
    devices = config.devices();
    NameFilter names = config.tables();
    tables = new BoundedCache<>(MAX_CACHED_TABLES, table -> names.accepts(database + "." + table));
  }

  /** {@code replicated} says that another node accepted the write. */
  boolean accepts(Change change, boolean replicated) {
    if (change instanceof Insert insert) {
      if (skipsInserts || (skipsReplicatedInserts && replicated)) {
        return false;
      }
      return insert.table() ? tables.get(insert.target()) : devices.accepts(insert.target());
    }
    // A tree delete names a pattern, which the device lists cannot be matched against.
    return !skipsDeletes && (!(change instanceof TableDelete delete) || tables.get(delete.table()));
  }
}
