package io.iotdbwal.connect.record.layout;

import java.util.function.Consumer;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/**
 * What inserts and deletes share: a value begins with {@code op} and {@code database}, and ends
 * with {@code source}, which identifies a change for consumers that remove duplicates.
 */
public final class Envelope {
  private static final Part<Object> INSERT = Part.constant(Schema.STRING_SCHEMA, "insert");
  private static final Part<Object> DATABASE =
      Part.of(Schema.STRING_SCHEMA, (content, at) -> at.database());

  private final Part<Object> source;

  /** {@code hasColumn} is for records of one cell, and {@code hasTerm} for those of an owner. */
  public Envelope(boolean hasColumn, boolean hasTerm) {
    StructPart.Builder<Object> fields =
        StructPart.named(hasColumn ? "io.iotdbwal.PointSource" : "io.iotdbwal.Source")
            .field("cluster", Schema.STRING_SCHEMA, (content, at) -> at.cluster())
            .field("node", Schema.INT32_SCHEMA, (content, at) -> at.node())
            .field("region", Schema.STRING_SCHEMA, (content, at) -> at.region())
            .field("epoch", Schema.INT64_SCHEMA, (content, at) -> at.epoch())
            .field("file", Schema.INT64_SCHEMA, (content, at) -> at.file())
            .field("entry", Schema.INT64_SCHEMA, (content, at) -> at.entry())
            .field("row", Schema.INT32_SCHEMA, (content, at) -> at.row());
    if (hasColumn) {
      fields.field("column", Schema.INT32_SCHEMA, (content, at) -> at.column());
    }
    fields
        .field("search_index", Schema.OPTIONAL_INT64_SCHEMA, (content, at) -> at.searchIndex())
        .field("time_unit", Schema.OPTIONAL_STRING_SCHEMA, (content, at) -> at.timeUnit())
        .field("snapshot", Schema.OPTIONAL_STRING_SCHEMA, (content, at) -> at.snapshot());
    if (hasTerm) {
      fields.field("term", Schema.OPTIONAL_INT64_SCHEMA, (content, at) -> at.term());
    }
    source = fields.build();
  }

  /** The value of an insert. {@code body} adds the fields that lie between. */
  <T> Part<T> insert(String name, Consumer<StructPart.Builder<T>> body) {
    StructPart.Builder<T> fields = StructPart.named(name);
    body.accept(fields.field("op", INSERT).field("database", DATABASE));
    return fields.field("source", source).build();
  }

  /** Begins a delete that has a schema from {@link #insert}. */
  Struct newDelete(Schema schema, Deletes deletes, RecordContext context) {
    return new Struct(schema)
        .put("op", "delete")
        .put("database", context.database())
        .put("source", source.value(deletes, context));
  }
}
