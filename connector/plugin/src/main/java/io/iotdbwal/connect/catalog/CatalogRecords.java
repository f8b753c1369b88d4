package io.iotdbwal.connect.catalog;

import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.change.Column;
import io.iotdbwal.connect.catalog.Subject.Kind;
import io.iotdbwal.connection.TableDevice;
import io.iotdbwal.io.Text;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** The values on the schema and device topics. Their {@link #READ_AT} is 0 until they are sent. */
record CatalogRecords(String connector, String cluster, int node) {
  static final String READ_AT = "read_at";

  private static final Schema COLUMN =
      SchemaBuilder.struct()
          .name("io.iotdbwal.Column")
          .field("name", Schema.STRING_SCHEMA)
          .field("type", Schema.STRING_SCHEMA)
          .field("category", Schema.STRING_SCHEMA)
          .build();
  private static final Schema SCHEMA_CHANGE =
      withOrigin(
          SchemaBuilder.struct()
              .name("io.iotdbwal.SchemaChange")
              .field("op", Schema.STRING_SCHEMA)
              .field("kind", Schema.STRING_SCHEMA)
              .field("database", Schema.OPTIONAL_STRING_SCHEMA)
              .field("table", Schema.OPTIONAL_STRING_SCHEMA)
              .field("path", Schema.OPTIONAL_STRING_SCHEMA)
              .field("model", Schema.OPTIONAL_STRING_SCHEMA)
              .field("columns", SchemaBuilder.array(COLUMN).optional().build())
              .field("ttl_ms", Schema.OPTIONAL_INT64_SCHEMA));
  private static final Schema DEVICE_CHANGE =
      withOrigin(
          SchemaBuilder.struct()
              .name("io.iotdbwal.DeviceChange")
              .field("op", Schema.STRING_SCHEMA)
              .field("kind", Schema.STRING_SCHEMA)
              .field("database", Schema.STRING_SCHEMA)
              .field("table", Schema.STRING_SCHEMA)
              .field("tags", texts().build())
              .field("attributes", texts().optional().build()));

  /** The state of one subject. */
  record Upsert(Subject subject, Struct value) {}

  Upsert of(Database database) {
    Upsert upsert = upsert(Subject.of(Kind.DATABASE, database.name()));
    upsert.value.put("model", database.tableModel() ? "table" : "tree");
    upsert.value.put("ttl_ms", database.ttlMillis());
    return upsert;
  }

  Upsert of(Table table) {
    Upsert upsert = upsert(Subject.of(Kind.TABLE, table.database(), table.name()));
    upsert.value.put("columns", table.columns().stream().map(CatalogRecords::column).toList());
    upsert.value.put("ttl_ms", table.ttlMillis());
    return upsert;
  }

  Upsert of(TreeTtl rule) {
    Upsert upsert = upsert(Subject.of(Kind.TREE_TTL, rule.path()));
    upsert.value.put("ttl_ms", rule.ttlMillis());
    return upsert;
  }

  Upsert of(Table table, TableDevice device) {
    List<String> names = List.of(table.database(), table.name());
    Upsert upsert = upsert(new Subject(Kind.DEVICE, names, device.tags()));
    upsert.value.put("attributes", device.attributes());
    return upsert;
  }

  Struct drop(Subject subject) {
    return value("drop", subject);
  }

  /**
   * Takes out a device's attributes, or all of a table's columns but the tags that deletes need.
   */
  static void truncate(Upsert upsert) {
    Struct value = upsert.value.put("truncated", true);
    if (upsert.subject.kind() == Kind.DEVICE) {
      value.put("attributes", null);
    } else if (upsert.subject.kind() == Kind.TABLE) {
      String tag = Text.label(Column.Category.TAG);
      List<Struct> columns = value.getArray("columns");
      value.put(
          "columns", columns.stream().filter(each -> tag.equals(each.get("category"))).toList());
    }
  }

  private Upsert upsert(Subject subject) {
    return new Upsert(subject, value("upsert", subject));
  }

  private Struct value(String op, Subject subject) {
    Kind kind = subject.kind();
    Struct value =
        kind == Kind.DEVICE
            ? new Struct(DEVICE_CHANGE).put("tags", subject.tags())
            : new Struct(SCHEMA_CHANGE);
    for (int i = 0; i < kind.fields.size(); i++) {
      value.put(kind.fields.get(i), subject.names().get(i));
    }
    return value
        .put("op", op)
        .put("kind", Text.label(kind))
        .put("truncated", false)
        .put("connector", connector)
        .put("cluster", cluster)
        .put("node", node)
        .put(READ_AT, 0L);
  }

  private static Struct column(Column column) {
    return new Struct(COLUMN)
        .put("name", column.name())
        .put("type", column.type().name())
        .put("category", Text.label(column.category()));
  }

  private static SchemaBuilder texts() {
    return SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA);
  }

  private static Schema withOrigin(SchemaBuilder fields) {
    return fields
        .field("truncated", Schema.BOOLEAN_SCHEMA)
        .field("connector", Schema.STRING_SCHEMA)
        .field("cluster", Schema.STRING_SCHEMA)
        .field("node", Schema.INT32_SCHEMA)
        .field(READ_AT, Schema.INT64_SCHEMA)
        .build();
  }
}
