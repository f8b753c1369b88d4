package io.iotdbwal.connect.record.layout;

import org.apache.kafka.connect.data.Schema;

/** A layout whose key is a struct, and whose value has no cells. */
public final class KeyedByLine {
  public static final RecordLayout<Rows> LAYOUT =
      new RecordLayout<>(
          StructPart.<Rows>named(
                  "a.Name.that.takes.more.room.than.the.framing.has.to.spare".repeat(5))
              .field("line", Schema.STRING_SCHEMA, (row, at) -> row.device().tags().get("line"))
              .field("time", RowPart.time(Schema.INT64_SCHEMA))
              .build(),
          StructPart.<Rows>named("Value")
              .field("database", Schema.STRING_SCHEMA, (row, at) -> at.database())
              .build());

  private KeyedByLine() {}
}
