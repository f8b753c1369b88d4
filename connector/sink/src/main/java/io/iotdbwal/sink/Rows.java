package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Deletion;
import io.iotdbwal.client.apply.Insert;
import io.iotdbwal.sink.SqlTable.Category;
import io.iotdbwal.sink.SqlTable.Subject;
import io.iotdbwal.sink.StoredSeries.Scope;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies inserts and deletes, in their order, to the tables of points and rows. */
final class Rows {
  /** What a deletion removes of the series that it matches. Null columns mean whole rows. */
  private record Extent(long from, long to, @Nullable Set<String> columns) {}

  private final Database database;
  private final Tables tables;
  private final Origins origins;
  private final StoredSeries series;
  private final Map<SqlTable, PendingRows> pending = new HashMap<>();

  Rows(Database database, Tables tables) throws SQLException {
    this.database = database;
    this.tables = tables;
    origins = new Origins(database);
    series = new StoredSeries(database);
  }

  /** The tables must be {@link Tables#prepare(Insert) prepared}. */
  void insert(Insert insert) throws SQLException {
    SqlTable table = tables.get(Subject.dataOf(insert.database(), insert.table()));
    Scope scope = new Scope(table, origins.add(insert.source().origin()));
    PendingRows rows = pending.computeIfAbsent(table, PendingRows::new);
    for (int row = 0; row < insert.rows(); row++) {
      // A table's row exists even if it has no value. In the tree model, each value is a row.
      PendingRows.Row whole = insert.table() == null ? null : row(rows, scope, insert, row, null);
      for (int field = 0; field < insert.fields().size(); field++) {
        Object value = insert.value(row, field);
        if (value == null) {
          continue;
        }
        String name = insert.fields().get(field);
        SqlType type = SqlType.of(Objects.requireNonNull(insert.type(field)), value);
        if (whole != null) {
          whole.set(table.column(Category.FIELD, name, type), value);
        } else {
          row(rows, scope, insert, row, name)
              .set(table.column(Category.FIELD, SqlTable.VALUE, type), value);
        }
      }
      if (rows.isFull()) {
        rows.flush(database);
        series.flush();
      }
    }
  }

  private PendingRows.Row row(
      PendingRows rows, Scope scope, Insert insert, int row, @Nullable String measurement) {
    Series owner = new Series(insert.device(row), measurement);
    return rows.row(owner, series.add(scope, owner), scope.origin(), insert.time(row));
  }

  /** IoTDB also logs a delete in regions that have no row of its table. */
  boolean canBeReachedBy(Delete delete) throws SQLException {
    Scope scope = scope(delete);
    return scope != null && !series.isEmpty(scope);
  }

  void delete(Delete delete, List<String> tagOrder) throws SQLException {
    Scope scope = scope(delete);
    if (scope == null || series.isEmpty(scope)) {
      return;
    }
    Map<Extent, Set<Series>> matches = new LinkedHashMap<>();
    for (Deletion deletion : delete.alternatives()) {
      matches
          .computeIfAbsent(
              new Extent(deletion.from(), deletion.to(), deletion.columns()),
              extent -> new HashSet<>())
          .addAll(series.matching(scope, deletion, tagOrder));
    }
    for (Map.Entry<Extent, Set<Series>> match : matches.entrySet()) {
      if (!match.getValue().isEmpty()) {
        pending.computeIfAbsent(scope.table(), PendingRows::new).flush(database);
        delete(scope, match.getKey(), match.getValue());
      }
    }
  }

  private void delete(Scope scope, Extent extent, Set<Series> matched) throws SQLException {
    SqlTable table = scope.table();
    String statement = "DELETE FROM " + database.table(table.name);
    if (extent.columns() != null) {
      String assignments =
          extent.columns().stream()
              .flatMap(field -> table.columns(Category.FIELD, field).stream())
              .map(column -> SqlNames.quote(column.sqlName()) + " = NULL")
              .collect(Collectors.joining(", "));
      if (assignments.isEmpty()) {
        return;
      }
      statement = "UPDATE " + database.table(table.name) + " SET " + assignments;
    }
    database.update(
        "%s WHERE %s AND \"time\" BETWEEN ? AND ? AND _origin = ?"
            .formatted(statement, StoredSeries.isAmongIds(table.subject.kind().idColumn)),
        StoredSeries.idsOf(matched),
        extent.from(),
        extent.to(),
        scope.origin());
    if (extent.equals(new Extent(Long.MIN_VALUE, Long.MAX_VALUE, null))) {
      series.remove(scope, matched);
    }
  }

  void flush() throws SQLException {
    for (PendingRows rows : pending.values()) {
      rows.flush(database);
    }
    pending.clear();
    series.flush();
  }

  private @Nullable Scope scope(Delete delete) {
    SqlTable table = tables.find(Subject.dataOf(delete.database(), delete.table()));
    Integer origin = origins.find(delete.source().origin());
    return table == null || origin == null ? null : new Scope(table, origin);
  }
}
