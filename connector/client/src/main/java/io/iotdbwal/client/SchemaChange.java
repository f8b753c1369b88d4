package io.iotdbwal.client;

import static io.iotdbwal.client.JsonFields.number;
import static io.iotdbwal.client.JsonFields.requiredText;
import static io.iotdbwal.client.JsonFields.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of the schema topic: the whole definition of a database, a table or a TTL rule, or its
 * drop. Kinds, types and categories are text, so that a newer connector can add values.
 *
 * @param dropped whether it is gone. Then only its kind and names are given
 * @param kind {@code database}, {@code table} or {@code tree_ttl}
 * @param path of a TTL rule of the tree model
 * @param model of a database: {@code tree} or {@code table}
 * @param columns of a table, in its order
 * @param ttlMillis null if rows never expire
 * @param truncated whether the columns are only the tags, since all would not fit in a record
 * @param readAt when the poll began. Null for a tombstone
 */
public record SchemaChange(
    boolean dropped,
    String kind,
    String cluster,
    @Nullable String database,
    @Nullable String table,
    @Nullable String path,
    @Nullable String model,
    List<Column> columns,
    @Nullable Long ttlMillis,
    boolean truncated,
    @Nullable Instant readAt) {

  /**
   * A column of a table.
   *
   * @param type IoTDB's name for it, such as {@code INT32}
   * @param category {@code time}, {@code tag}, {@code attribute} or {@code field}
   */
  public record Column(String name, String type, String category) {}

  public SchemaChange {
    columns = List.copyOf(columns);
  }

  /** As {@link #parse(String, String)}, for a key and a value in UTF-8. */
  public static SchemaChange parse(byte[] key, byte @Nullable [] value) {
    return of(KeyedRecord.parse(key, value));
  }

  /**
   * Parses a record in JSON, with or without {@code JsonConverter}'s schema envelope. A null value
   * is a tombstone, and gives a drop. Unknown fields are ignored.
   *
   * @throws IllegalArgumentException if it is not a record of the schema topic
   */
  public static SchemaChange parse(String key, @Nullable String value) {
    return of(KeyedRecord.parse(key, value));
  }

  /** The names of a table's tags. A delete's tag 1 is the first of them. */
  public List<String> tags() {
    return columns.stream().filter(each -> each.category.equals("tag")).map(Column::name).toList();
  }

  private static SchemaChange of(KeyedRecord record) {
    JsonNode json = record.fields();
    String kind = requiredText(json, "kind");
    if (kind.equals("device")) {
      throw new IllegalArgumentException("a record of the device topic");
    }
    if (kind.equals("table") && !record.dropped() && !json.path("columns").isArray()) {
      throw new IllegalArgumentException("no list in field 'columns'");
    }
    List<Column> columns = new ArrayList<>();
    for (JsonNode column : json.path("columns")) {
      columns.add(
          new Column(
              requiredText(column, "name"),
              requiredText(column, "type"),
              requiredText(column, "category")));
    }
    return new SchemaChange(
        record.dropped(),
        kind,
        requiredText(json, "cluster"),
        text(json, "database"),
        text(json, "table"),
        text(json, "path"),
        text(json, "model"),
        columns,
        number(json, "ttl_ms"),
        record.truncated(),
        record.readAt());
  }
}
