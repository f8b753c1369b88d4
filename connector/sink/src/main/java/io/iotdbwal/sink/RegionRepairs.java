package io.iotdbwal.sink;

import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Settles the rows of {@code iotdb_gaps} that a region's old owners left, and never will complete.
 * It keeps the owners' resyncs of whole regions in {@code iotdb_repairs}, since such a row can
 * arrive after the resync that settles it.
 *
 * <p>Gap events and notifications have no term, so only their times tell whose are older.
 */
final class RegionRepairs {
  /** {@code state} is what the rows become. */
  record Repair(int node, String state, OffsetDateTime sentAt) {}

  private static final String OF_REGION = "cluster = ? AND region = ?";
  private static final String IS_HANDOVER = "causes LIKE '%handover%'";

  private final Database database;

  RegionRepairs(Database database) {
    this.database = database;
  }

  void add(String cluster, String region, Repair repair) throws SQLException {
    database.update(
        """
        INSERT INTO %s AS stored (cluster, region, node, state, sent_at) VALUES (?,?,?,?,?)
        ON CONFLICT (cluster, region, node, state)
        DO UPDATE SET sent_at = greatest(stored.sent_at, excluded.sent_at)"""
            .formatted(database.table("iotdb_repairs")),
        cluster,
        region,
        repair.node(),
        repair.state(),
        repair.sentAt());
  }

  /** Call this whenever a region's rows or repairs have changed. */
  void settle(String cluster, String region) throws SQLException {
    List<Repair> repairs =
        database.query(
            "SELECT node, state, sent_at FROM %s WHERE %s ORDER BY sent_at"
                .formatted(database.table("iotdb_repairs"), OF_REGION),
            row ->
                new Repair(row.getInt(1), row.getString(2), row.getObject(3, OffsetDateTime.class)),
            cluster,
            region);
    for (Repair repair : repairs) {
      settle(cluster, region, repair);
    }
  }

  /**
   * A repair settles other nodes' rows from before its end, but not the handover to its node's own
   * successor. Of its own node's rows, it settles those from before that node became the owner.
   */
  private void settle(String cluster, String region, Repair repair) throws SQLException {
    OffsetDateTime handover = handoverBefore(cluster, region, repair);
    database.update(
        """
        UPDATE %s SET state = ?, repaired_at = ? WHERE %s AND state NOT IN ('repaired', ?)
        AND (detected_at < CAST(? AS TIMESTAMPTZ)
          OR (node <> ? AND detected_at <= ? AND NOT (? AND %s)))"""
            .formatted(database.table("iotdb_gaps"), OF_REGION, IS_HANDOVER),
        repair.state(),
        repair.sentAt(),
        cluster,
        region,
        repair.state(),
        handover,
        repair.node(),
        repair.sentAt(),
        handover != null);
  }

  /**
   * When a repair's node became the owner. Null if its gap event has not come, or there is none.
   */
  private @Nullable OffsetDateTime handoverBefore(String cluster, String region, Repair repair)
      throws SQLException {
    List<OffsetDateTime> times =
        database.query(
            """
            SELECT detected_at FROM %s WHERE %s AND node = ? AND %s AND repaired_at IS NOT NULL
            AND detected_at <= ? ORDER BY detected_at DESC LIMIT 1"""
                .formatted(database.table("iotdb_gaps"), OF_REGION, IS_HANDOVER),
            row -> row.getObject(1, OffsetDateTime.class),
            cluster,
            region,
            repair.node(),
            repair.sentAt());
    return times.isEmpty() ? null : times.get(0);
  }
}
