package io.iotdbwal.sink;

import io.iotdbwal.sink.SqlTable.Category;
import io.iotdbwal.sink.SqlTable.Column;
import io.iotdbwal.sink.StoredSeries.Scope;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Moves one origin's rows of a table to another origin. Where both have a cell, the latter's stays,
 * since Kafka had no order between the two.
 */
final class OriginMerge {
  private final Database database;
  private final int origin;
  private final String copy;
  private final String remove;

  /** One {@link #move} takes at most {@code limit} rows. */
  OriginMerge(Database database, Scope from, int toOrigin, int limit) {
    this.database = database;
    origin = from.origin();
    SqlTable table = from.table();
    String name = database.table(table.name);
    String id = table.subject.kind().idColumn;
    String key = id + ", \"time\"";
    // The order makes both statements take the same rows.
    String slice =
        "FROM %s WHERE %s AND _origin = %d ORDER BY %s LIMIT %d"
            .formatted(name, StoredSeries.isAmongIds(id), origin, key, limit);
    StringJoiner columns = new StringJoiner(", ").add(key);
    table.columns().forEach(column -> columns.add(SqlNames.quote(column.sqlName())));
    copy =
        "INSERT INTO %s AS stored (%s, _origin) SELECT %s, %d %s ON CONFLICT %s %s"
            .formatted(
                name, columns, columns, toOrigin, slice, Tables.rowKey(table), fillNulls(table));
    remove =
        "DELETE FROM %s WHERE _origin = ? AND (%s) IN (SELECT %s %s)"
            .formatted(name, key, key, slice);
  }

  /** Moves the next rows of some series, and gives their number. */
  int move(List<Series> series) throws SQLException {
    Database.Array ids = StoredSeries.idsOf(series);
    database.update(copy, ids);
    return database.update(remove, origin, ids);
  }

  /** A field has a value if any of its columns has. */
  private static String fillNulls(SqlTable table) {
    StringJoiner assignments = new StringJoiner(", ", "DO UPDATE SET ", "");
    for (Column column : table.columns()) {
      if (column.category() == Category.FIELD) {
        String hasNoValue =
            table.columns(Category.FIELD, column.name()).stream()
                .map(each -> "stored." + SqlNames.quote(each.sqlName()) + " IS NULL")
                .collect(Collectors.joining(" AND "));
        assignments.add(
            "%1$s = CASE WHEN %2$s THEN excluded.%1$s ELSE stored.%1$s END"
                .formatted(SqlNames.quote(column.sqlName()), hasNoValue));
      }
    }
    return assignments.setEmptyValue("DO NOTHING").toString();
  }
}
