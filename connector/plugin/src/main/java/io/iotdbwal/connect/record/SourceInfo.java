package io.iotdbwal.connect.record;

import io.iotdbwal.format.Entry;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.RegionIdentity;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** The {@code source} field, which identifies a change for consumers that remove duplicates. */
final class SourceInfo {
  static final SourceInfo OF_ROWS = new SourceInfo(false);
  static final SourceInfo OF_CELLS = new SourceInfo(true);

  final Schema schema;
  private final Field[] fields;
  private final boolean hasColumn;

  private SourceInfo(boolean hasColumn) {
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
    schema =
        builder
            .field("search_index", Schema.OPTIONAL_INT64_SCHEMA)
            .field("time_unit", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    fields = schema.fields().toArray(new Field[0]);
  }

  /** The source of what the walk stands at. */
  Struct at(RowCursor walk) {
    RegionIdentity origin = walk.origin;
    Position start = walk.step.start();
    long searchIndex = walk.step.searchIndex();
    Struct source = new Struct(schema);
    int next = 0;
    Structs.set(source, fields[next++], origin.cluster());
    Structs.set(source, fields[next++], origin.node());
    Structs.set(source, fields[next++], origin.region().folder());
    Structs.set(source, fields[next++], start.epoch());
    Structs.set(source, fields[next++], start.file());
    Structs.set(source, fields[next++], start.entry());
    Structs.set(source, fields[next++], walk.entryRow());
    if (hasColumn) {
      Structs.set(source, fields[next++], walk.column);
    }
    Structs.set(source, fields[next++], searchIndex == Entry.NO_INDEX ? null : searchIndex);
    Structs.set(source, fields[next], origin.timeUnit());
    return source;
  }
}
