package io.iotdbwal.connect.record;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.source.RegionIdentity;

/** Makes the splitters of one task. They share a cache of schemas, and so must share a thread. */
public final class RecordFormats {
  private final ConnectorConfig config;
  private final RecordFormat format;

  public RecordFormats(ConnectorConfig config) {
    this.config = config;
    this.format = RecordFormat.of(config);
  }

  public RecordSplitter forRegion(RegionIdentity region) {
    return new RecordSplitter(config, format, region);
  }
}
