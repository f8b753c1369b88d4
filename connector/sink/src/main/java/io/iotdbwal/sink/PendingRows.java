package io.iotdbwal.sink;

import io.iotdbwal.sink.SqlTable.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows for a table's next write. They are merged, since it may change each row only once. */
final class PendingRows {
  private static final int MAX_ROWS = 20_000;

  /** The statement has an element for each row and column, however sparse the rows are. */
  private static final int MAX_ELEMENTS = 1_000_000;

  /** With fewer rows, the round trips of a COPY cost more than it saves. */
  private static final int MIN_COPIED_ROWS = 200;

  /** Finding a series' {@link Overlap} costs about what a COPY saves on one row. */
  private static final int MIN_COPIED_ROWS_PER_SERIES = 2;

  private record Key(String id, int origin) {}

  final FieldSlots slots;
  private final SqlTable table;
  private final Map<Key, SeriesRows> bySeries = new LinkedHashMap<>();
  private int rows;

  PendingRows(SqlTable table) {
    this.table = table;
    slots = new FieldSlots(table);
  }

  /** A series' rows until the next {@link #flush}. The caller must ask for a {@link #row} of it. */
  SeriesRows of(Series series, String id, int origin) {
    return bySeries.computeIfAbsent(new Key(id, origin), key -> new SeriesRows(series, id, origin));
  }

  SeriesRows.Row row(SeriesRows series, long time) {
    SeriesRows.Row row = series.find(time);
    if (row == null) {
      rows++;
      row = series.add(time, slots.columns().size());
    }
    return row;
  }

  boolean isFull() {
    return rows >= Math.min(MAX_ROWS, MAX_ELEMENTS / (table.width() + 1));
  }

  /** Loads the rows that PostgreSQL cannot have yet with COPY, and upserts the others. */
  void flush(Database database) throws SQLException {
    List<SeriesRows> all = new ArrayList<>(bySeries.values());
    List<Column> fields = slots.columns();
    if (database.dialect() == Dialect.POSTGRESQL
        && rows >= Math.max(MIN_COPIED_ROWS, MIN_COPIED_ROWS_PER_SERIES * all.size())
        && RowCopy.suits(database, table)) {
      Overlap overlap = Overlap.find(database, table, all);
      RowCopy.write(database, table, fields, overlap.absent());
      RowUpsert.write(database, table, fields, overlap.maybeStored());
    } else {
      RowUpsert.write(database, table, fields, all);
    }
    bySeries.clear();
    rows = 0;
  }
}
