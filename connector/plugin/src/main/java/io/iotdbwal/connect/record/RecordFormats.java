package io.iotdbwal.connect.record;

import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.source.RegionIdentity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes the splitters of one task. They share a cache of schemas, and so must share a thread. */
public final class RecordFormats {
  private final ConnectorConfig config;
  private final @Nullable TableColumns tables;
  private final RecordBuilder builder;

  /** By whether the time unit is known. */
  private final Map<Boolean, RecordFormat> formats = new HashMap<>();

  /**
   * Makes the formats.
   *
   * @param catalog null without a connection
   * @param remembered the tables to assume until the catalog's first reading
   */
  public RecordFormats(
      ConnectorConfig config, @Nullable CatalogFeed catalog, List<Table> remembered) {
    this.config = config;
    this.tables = config.hasTableColumns() ? new TableColumns(catalog, remembered) : null;
    this.builder = new RecordBuilder(config);
  }

  /** {@code term} gives that of the next record, or null if the region has no owner. */
  public RecordSplitter forRegion(RegionIdentity region, Supplier<@Nullable Long> term) {
    RecordFormat format =
        formats.computeIfAbsent(region.timeUnit() != null, known -> RecordFormat.of(config, known));
    return new RecordSplitter(config, format, tables, builder, region, term);
  }
}
