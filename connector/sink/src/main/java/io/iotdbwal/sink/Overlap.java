package io.iotdbwal.sink;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Unwritten rows, divided by whether PostgreSQL's table can have their keys. That holds until the
 * transaction ends, since {@link Bookkeeping#begin} keeps other writers out.
 */
record Overlap(List<SeriesRows> maybeStored, List<SeriesRows> absent) {
  /**
   * One look into the primary key for each series: its last row in the range of the new ones. With
   * a plain equality on the id, the planner could prefer a user's index on the time, and then read
   * all series' rows for each series.
   */
  private static final String LAST_STORED =
      """
      SELECT (
        SELECT stored."time" FROM %1$s AS stored
        WHERE stored.%2$s = ANY (ARRAY[CAST(written.id AS UUID)])
          AND stored."time" BETWEEN written.first AND written.last
          AND stored._origin = written.origin
        ORDER BY stored.%2$s DESC, stored."time" DESC LIMIT 1)
      FROM unnest(CAST(? AS text[]), CAST(? AS int4[]), CAST(? AS int8[]), CAST(? AS int8[]))
        WITH ORDINALITY AS written (id, origin, first, last, place)
      ORDER BY written.place""";

  static Overlap find(Database database, SqlTable table, List<SeriesRows> all) throws SQLException {
    List<OptionalLong> lastStored =
        database.query(
            LAST_STORED.formatted(database.table(table.name), table.subject.kind().idColumn),
            row ->
                row.getObject(1) == null ? OptionalLong.empty() : OptionalLong.of(row.getLong(1)),
            Database.Array.of(SqlType.UUID, all.stream().map(rows -> rows.id).toList()),
            Database.Array.of(SqlType.INT32, all.stream().map(rows -> rows.origin).toList()),
            Database.Array.of(SqlType.INT64, all.stream().map(SeriesRows::first).toList()),
            Database.Array.of(SqlType.INT64, all.stream().map(SeriesRows::last).toList()));
    Overlap overlap = new Overlap(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < all.size(); i++) {
      overlap.add(all.get(i), lastStored.get(i));
    }
    return overlap;
  }

  private void add(SeriesRows rows, OptionalLong lastStored) {
    if (lastStored.isEmpty()) {
      absent.add(rows);
    } else if (lastStored.getAsLong() == rows.last()) {
      maybeStored.add(rows);
    } else {
      maybeStored.add(rows.between(rows.first(), lastStored.getAsLong()));
      absent.add(rows.between(lastStored.getAsLong() + 1, rows.last()));
    }
  }
}
