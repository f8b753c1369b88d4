package io.iotdbwal.connect.record;

import io.iotdbwal.format.Entry;
import io.iotdbwal.replay.Position;
import io.iotdbwal.replay.Step;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** The {@code source} field, which identifies a change for consumers that remove duplicates. */
final class Sources {
  static final Schema SCHEMA =
      SchemaBuilder.struct()
          .name("io.iotdbwal.Source")
          .field("cluster", Schema.STRING_SCHEMA)
          .field("node", Schema.INT32_SCHEMA)
          .field("region", Schema.STRING_SCHEMA)
          .field("epoch", Schema.INT64_SCHEMA)
          .field("file", Schema.INT64_SCHEMA)
          .field("entry", Schema.INT64_SCHEMA)
          .field("row", Schema.INT32_SCHEMA)
          .field("search_index", Schema.OPTIONAL_INT64_SCHEMA)
          .field("time_unit", Schema.OPTIONAL_STRING_SCHEMA)
          .build();

  private Sources() {}

  static Struct of(Origin origin, Step.Changes step, int row) {
    Position start = step.start();
    return new Struct(SCHEMA)
        .put("cluster", origin.cluster())
        .put("node", origin.node())
        .put("region", origin.region().folder())
        .put("epoch", start.epoch())
        .put("file", start.file())
        .put("entry", start.entry())
        .put("row", row)
        .put("search_index", step.searchIndex() == Entry.NO_INDEX ? null : step.searchIndex())
        .put("time_unit", origin.timeUnit());
  }
}
