package io.iotdbwal.sink;

import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * PostgreSQL's sessions whose sink has vanished in the middle of a statement, such as a COPY. They
 * are not idle, and no timeout interrupts their wait, so their locks would keep all successors out.
 */
final class AbandonedWriters {
  private static final String FIND =
      """
      SELECT pid FROM pg_catalog.pg_stat_activity JOIN pg_catalog.pg_locks USING (pid)
      WHERE datname = current_database() AND usename = session_user
        AND application_name = current_setting('application_name')
        AND relation = CAST(CAST(? AS text) AS regclass) AND mode = 'RowExclusiveLock'
        AND state = 'active' AND wait_event_type = 'Client'
        AND query_start < clock_timestamp() - ? * INTERVAL '1 millisecond'""";

  private static final Logger LOG = LoggerFactory.getLogger(AbandonedWriters.class);

  private AbandonedWriters() {}

  /** Ends those that have written to a table, once their statement is past the socket's timeout. */
  static void end(Database database, String table) throws SQLException {
    int timeoutMillis = database.connect().getNetworkTimeout();
    if (timeoutMillis == 0) {
      return;
    }
    for (int pid : database.query(FIND, row -> row.getInt(1), table, timeoutMillis)) {
      LOG.warn("Ending PostgreSQL's process {}, which waits for an earlier task of this sink", pid);
      database.query("SELECT pg_terminate_backend(?)", row -> row.getBoolean(1), pid);
    }
  }
}
