package io.iotdbwal.sink;

import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;

/** Creates the sink's own tables, and keeps a writer with an outdated view of them from writing. */
final class Bookkeeping {
  /** The version of these tables and of the copy's layout. */
  private static final int FORMAT = 1;

  private static final Map<String, String> TABLES =
      Map.of(
          "iotdb_sink",
          "format INTEGER NOT NULL, commits BIGINT NOT NULL",
          "iotdb_offsets",
          """
          topic TEXT, kafka_partition INTEGER, last_offset BIGINT NOT NULL, last_timestamp BIGINT,
          has_markers BOOLEAN NOT NULL DEFAULT false, PRIMARY KEY (topic, kafka_partition)""",
          "iotdb_tables",
          """
          sql_table TEXT PRIMARY KEY, kind TEXT NOT NULL, database_name TEXT NOT NULL,
          table_name TEXT NOT NULL, time_unit TEXT,
          from_device_topic BOOLEAN NOT NULL DEFAULT false""",
          "iotdb_columns",
          """
          sql_table TEXT, sql_column TEXT, category TEXT NOT NULL, column_name TEXT NOT NULL,
          type TEXT NOT NULL, PRIMARY KEY (sql_table, sql_column)""",
          "iotdb_origins",
          "id INTEGER PRIMARY KEY, cluster TEXT NOT NULL, node INTEGER NOT NULL, region TEXT NOT NULL",
          "iotdb_series",
          """
          sql_table TEXT, origin INTEGER, id UUID, tags TEXT NOT NULL,
          PRIMARY KEY (sql_table, origin, id)""",
          "iotdb_tag_orders",
          """
          cluster TEXT NOT NULL, database_name TEXT NOT NULL, table_name TEXT NOT NULL,
          tags TEXT NOT NULL, read_at BIGINT NOT NULL""",
          "iotdb_gaps",
          """
          id TEXT PRIMARY KEY, state TEXT NOT NULL, cluster TEXT, database_name TEXT, node INTEGER,
          region TEXT, causes TEXT, detail TEXT, detected_at TIMESTAMPTZ, repaired_at TIMESTAMPTZ,
          term BIGINT NOT NULL DEFAULT 0""",
          "iotdb_repairs",
          """
          cluster TEXT, region TEXT, node INTEGER, state TEXT, term BIGINT NOT NULL,
          sent_at TIMESTAMPTZ NOT NULL, PRIMARY KEY (cluster, region, node, state)""",
          "iotdb_terms",
          """
          cluster TEXT, region TEXT, database_name TEXT, table_name TEXT, term BIGINT NOT NULL,
          node INTEGER NOT NULL, PRIMARY KEY (cluster, region, database_name, table_name)""");

  private final Database database;
  private long commits;

  /** Begins a transaction in which no other writer can commit, so that all it reads fits. */
  Bookkeeping(Database database) throws SQLException {
    this.database = database;
    database.begin();
    if (!database.relations().contains("iotdb_sink")) {
      for (Map.Entry<String, String> table : TABLES.entrySet()) {
        database.update(
            "CREATE TABLE %s (%s)".formatted(database.table(table.getKey()), table.getValue()));
      }
      database.update("INSERT INTO %s VALUES (?, 0)".formatted(table()), FORMAT);
    }
    List<Integer> formats = database.query("SELECT format FROM " + table(), row -> row.getInt(1));
    if (!formats.equals(List.of(FORMAT))) {
      throw new ConnectException(
          "The table iotdb_sink gives the format %s, but this release reads only %d. Run the release that wrote the copy"
              .formatted(formats, FORMAT));
    }
    if (database.dialect() == Dialect.POSTGRESQL) {
      AbandonedWriters.end(database, table());
    }
    database.update("UPDATE %s SET commits = commits".formatted(table()));
    commits = database.query("SELECT commits FROM " + table(), row -> row.getLong(1)).get(0);
  }

  /**
   * Begins a transaction that writes.
   *
   * @throws SQLTransientException if the target is not as this writer left it
   */
  void begin() throws SQLException {
    database.begin();
    String next = "UPDATE %s SET commits = commits + 1 WHERE commits = ?".formatted(table());
    if (database.update(next, commits++) != 1) {
      throw new SQLTransientException("Another task has written to the copy, or it was restored");
    }
  }

  private String table() {
    return database.table("iotdb_sink");
  }
}
