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
  private final Schema schema;
  private final boolean hasColumn;

  /** {@code hasColumn} is for records of one cell, and {@code hasTerm} for those of an owner. */
  SourceInfo(boolean hasColumn, boolean hasTerm) {
    this.hasColumn = hasColumn;
    SchemaBuilder builder =
        SchemaBuilder.struct()
            .name(hasColumn ? "io.iotdbwal.PointSource" : "io.iotdbwal.Source")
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
    builder
        .field("search_index", Schema.OPTIONAL_INT64_SCHEMA)
        .field("time_unit", Schema.OPTIONAL_STRING_SCHEMA)
        .field("snapshot", Schema.OPTIONAL_STRING_SCHEMA);
    if (hasTerm) {
      builder.field("term", Schema.OPTIONAL_INT64_SCHEMA);
    }
    schema = builder.build();
  }

  Schema schema() {
    return schema;
  }

  Struct value(
      RegionIdentity region,
      Position at,
      long searchIndex,
      @Nullable String snapshot,
      @Nullable Long term) {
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
    if (term != null) {
      source.put("term", term);
    }
    return hasColumn ? source.put("column", at.column()) : source;
  }
}
