package io.iotdbwal.connect.record.layout;

import java.util.function.Consumer;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** A value that begins with {@code op} and {@code database}, and ends with {@code source}. */
final class Envelope {
  private final Schema schema;
  private final Field op;
  private final Field database;
  private final Field source;

  /** {@code body} adds the fields that lie between. */
  Envelope(String name, Schema sourceSchema, Consumer<SchemaBuilder> body) {
    SchemaBuilder builder =
        SchemaBuilder.struct()
            .name(name)
            .field("op", Schema.STRING_SCHEMA)
            .field("database", Schema.STRING_SCHEMA);
    body.accept(builder);
    schema = builder.field("source", sourceSchema).build();
    op = schema.field("op");
    database = schema.field("database");
    source = schema.field("source");
  }

  Schema schema() {
    return schema;
  }

  Field field(String name) {
    return schema.field(name);
  }

  Struct newInsert(RecordContext context) {
    return newValue("insert", context);
  }

  Struct newDelete(RecordContext context) {
    return newValue("delete", context);
  }

  private Struct newValue(String operation, RecordContext context) {
    return new Struct(schema)
        .put(op, operation)
        .put(database, context.database())
        .put(source, context.source());
  }
}
