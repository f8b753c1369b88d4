package io.iotdbwal.connect.record;

import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.source.RegionIdentity;
import org.jspecify.annotations.Nullable;

/** Makes the splitters of one task. They share a cache of schemas, and so must share a thread. */
public final class RecordFormats {
  private final ConnectorConfig config;
  private final RecordFormat format;
  private final @Nullable TableColumns tables;

  /** {@code catalog} is null without a connection. */
  public RecordFormats(ConnectorConfig config, @Nullable CatalogFeed catalog) {
    this.config = config;
    this.format = RecordFormat.of(config);
    this.tables = config.hasTableColumns() ? new TableColumns(catalog) : null;
  }

  public RecordSplitter forRegion(RegionIdentity region) {
    return new RecordSplitter(config, format, tables, region);
  }
}
