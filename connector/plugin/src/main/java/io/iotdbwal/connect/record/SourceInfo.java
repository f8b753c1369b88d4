package io.iotdbwal.connect.record;

import io.iotdbwal.source.Position;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SourceEvent;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** The {@code source} field, which identifies a change for consumers that remove duplicates. */
final class SourceInfo {
  static final SourceInfo OF_ROWS = new SourceInfo("io.iotdbwal.Source", false);
  static final SourceInfo OF_CELLS = new SourceInfo("io.iotdbwal.PointSource", true);

  private final Schema schema;
  private final boolean hasColumn;

  private SourceInfo(String name, boolean hasColumn) {
    this.hasColumn = hasColumn;
    SchemaBuilder builder =
        SchemaBuilder.struct()
            .name(name)
            .field("cluster", Schema.STRING_SCHEMA)
            .field("node", Schema.INT32_SCHEMA)
            .field("region", Schema.STRING_SCHEMA)
            .field("epoch", Schema.INT64_SCHEMA)
            .field("file", Schema.INT64_SCHEMA)
            .field("entry", Schema.INT64_SCHEMA)
            .field("row", Schema.INT32_SCHEMA);
    if (hasColumn) {
      builder.field("column", Schema.INT32_SCHEMA);
    }
    schema =
        builder
            .field("search_index", Schema.OPTIONAL_INT64_SCHEMA)
            .field("time_unit", Schema.OPTIONAL_STRING_SCHEMA)
            .field("snapshot", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
  }

  Schema schema() {
    return schema;
  }

  Struct value(RegionIdentity region, Position at, long searchIndex, @Nullable String snapshot) {
    Struct source =
        new Struct(schema)
            .put("cluster", region.cluster())
            .put("node", region.node())
            .put("region", region.region().folder())
            .put("epoch", at.epoch())
            .put("file", at.file())
            .put("entry", at.entry())
            .put("row", at.row())
            .put("search_index", searchIndex == SourceEvent.Changes.NO_INDEX ? null : searchIndex)
            .put("time_unit", region.timeUnit());
    if (snapshot != null) {
      source.put("snapshot", snapshot);
    }
    return hasColumn ? source.put("column", at.column()) : source;
  }
}
