package io.iotdbwal.connect.record;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.NameFilter;
import io.iotdbwal.source.RegionIdentity;

/** Filters changes and cuts them into records. Keeps schema caches, so each task has its own. */
public final class RecordFormats {
  final String prefix;
  final boolean skipsInserts;
  final boolean skipsDeletes;
  final boolean skipsReplicated;
  final NameFilter tables;
  final NameFilter devices;
  final InsertFormat inserts;
  final DeleteFormat deletes;

  public RecordFormats(ConnectorConfig config) {
    prefix = config.topicPrefix();
    skipsInserts = config.skipsInserts();
    skipsDeletes = config.skipsDeletes();
    skipsReplicated = config.skipsReplicatedInserts();
    tables = config.tables();
    devices = config.devices();
    RecordSettings settings = RecordSettings.of(config);
    inserts =
        switch (config.format()) {
          case ROW -> new RowFormat(settings);
          case POINT -> new PointFormat(settings);
          case TABLET -> new TabletFormat(settings);
        };
    deletes = inserts.deletes();
  }

  public RecordSplitter forRegion(RegionIdentity origin) {
    return new RecordSplitter(this, origin);
  }
}
