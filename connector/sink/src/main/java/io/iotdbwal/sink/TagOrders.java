package io.iotdbwal.sink;

import com.fasterxml.jackson.core.type.TypeReference;
import io.iotdbwal.client.SchemaChange;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each table's last order of tags from the schema topic, in {@code iotdb_tag_orders}. It
 * outlasts a drop, since deletes of the table can still be on their way.
 */
final class TagOrders {
  /** {@code readAt} is when the source polled the table, in milliseconds. */
  record Polled(List<String> tags, long readAt) {}

  private static final String OF_TABLE =
      " WHERE cluster = ? AND database_name = ? AND table_name = ?";

  private final Database database;

  TagOrders(Database database) {
    this.database = database;
  }

  void apply(SchemaChange change) throws SQLException {
    if (change.dropped() || change.database() == null || change.table() == null) {
      return;
    }
    String name = SqlText.escape(change.database());
    String table = SqlText.escape(change.table());
    database.update("DELETE FROM " + table() + OF_TABLE, change.cluster(), name, table);
    database.update(
        "INSERT INTO %s (cluster, database_name, table_name, tags, read_at) VALUES (?,?,?,?,?)"
            .formatted(table()),
        change.cluster(),
        name,
        table,
        Json.text(change.tags()),
        change.readAt() == null ? 0L : change.readAt().toEpochMilli());
  }

  @Nullable Polled find(String cluster, String name, String table) throws SQLException {
    List<Polled> found =
        database.query(
            "SELECT tags, read_at FROM " + table() + OF_TABLE,
            row ->
                new Polled(
                    Json.parse(SqlText.bytes(row.getString(1)), new TypeReference<>() {}),
                    row.getLong(2)),
            cluster,
            SqlText.escape(name),
            SqlText.escape(table));
    return found.isEmpty() ? null : found.get(0);
  }

  private String table() {
    return database.table("iotdb_tag_orders");
  }
}
