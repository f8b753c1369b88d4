package io.iotdbwal.sink;

import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;

/**
 * Settles the rows of {@code iotdb_gaps} that a region's old owners left, and never will complete.
 * It keeps the owners' resyncs of whole regions in {@code iotdb_repairs}, since such a row can
 * arrive after the resync that settles it.
 */
final class RegionRepairs {
  /** {@code state} is what the rows become. */
  record Repair(int node, String state, long term, OffsetDateTime sentAt) {}

  private static final String OF_REGION = "cluster = ? AND region = ?";

  private final Database database;

  RegionRepairs(Database database) {
    this.database = database;
  }

  void add(String cluster, String region, Repair repair) throws SQLException {
    database.update(
        """
        INSERT INTO %s AS stored (cluster, region, node, state, term, sent_at) VALUES (?,?,?,?,?,?)
        ON CONFLICT (cluster, region, node, state)
        DO UPDATE SET term = greatest(stored.term, excluded.term),
        sent_at = greatest(stored.sent_at, excluded.sent_at)"""
            .formatted(database.table("iotdb_repairs")),
        cluster,
        region,
        repair.node(),
        repair.state(),
        repair.term(),
        repair.sentAt());
  }

  /** Call this whenever a region's rows or repairs have changed. */
  void settle(String cluster, String region) throws SQLException {
    List<Repair> repairs =
        database.query(
            "SELECT node, state, term, sent_at FROM %s WHERE %s ORDER BY term"
                .formatted(database.table("iotdb_repairs"), OF_REGION),
            row ->
                new Repair(
                    row.getInt(1),
                    row.getString(2),
                    row.getLong(3),
                    row.getObject(4, OffsetDateTime.class)),
            cluster,
            region);
    for (Repair repair : repairs) {
      settle(cluster, region, repair);
    }
  }

  /**
   * A repair settles other nodes' rows of lower terms. A restart raises the term too, so of its own
   * node's rows it settles only those from before a handover.
   */
  private void settle(String cluster, String region, Repair repair) throws SQLException {
    database.update(
        """
        UPDATE %1$s SET state = ?, repaired_at = ?
        WHERE %2$s AND state NOT IN ('repaired', 'acknowledged', ?) AND term < ? AND (node <> ? OR term <
          (SELECT max(term) FROM %1$s WHERE %2$s AND causes = 'handover' AND term <= ?))"""
            .formatted(database.table("iotdb_gaps"), OF_REGION),
        repair.state(),
        repair.sentAt(),
        cluster,
        region,
        repair.state(),
        repair.term(),
        repair.node(),
        cluster,
        region,
        repair.term());
  }
}
