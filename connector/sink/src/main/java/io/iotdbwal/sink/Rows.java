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
import org.jspecify.annotations.Nullable;

/** Applies inserts and deletes, in their order, to the tables of points and rows. */
final class Rows {
  /** What a deletion removes of the series that it matches. Null columns mean whole rows. */
  private record Extent(long from, long to, @Nullable Set<String> columns) {}

  /** DuckDB holds a transaction's changes in memory, and a statement must end within a timeout. */
  private static final int MAX_DELETED_ROWS = 200_000;

  private final Database database;
  private final Bookkeeping bookkeeping;
  private final Tables tables;
  private final Origins origins;
  private final StoredSeries series;
  private final Map<SqlTable, PendingRows> pending = new HashMap<>();
  private int deletedRows;

  Rows(Database database, Bookkeeping bookkeeping, Tables tables) throws SQLException {
    this.bookkeeping = bookkeeping;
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

  /** Null if the origin has no row of the table, since IoTDB logs a delete in other regions too. */
  @Nullable Set<String> reachableTags(Delete delete) throws SQLException {
    Scope scope = scope(delete);
    return scope == null || series.isEmpty(scope) ? null : series.tagsInUse(scope);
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
    String name = database.table(table.name);
    String statement = "DELETE FROM " + name;
    String condition =
        StoredSeries.isAmongIds(table.subject.kind().idColumn)
            + " AND \"time\" BETWEEN ? AND ? AND _origin = ?";
    if (extent.columns() != null) {
      List<String> columns =
          extent.columns().stream()
              .flatMap(field -> table.columns(Category.FIELD, field).stream())
              .map(column -> SqlNames.quote(column.sqlName()))
              .toList();
      if (columns.isEmpty()) {
        return;
      }
      statement = "UPDATE " + name + " SET " + String.join(" = NULL, ", columns) + " = NULL";
      condition += " AND (" + String.join(" IS NOT NULL OR ", columns) + " IS NOT NULL)";
    }
    String slice =
        statement + " WHERE " + database.dialect().firstRows(name, condition, MAX_DELETED_ROWS);
    Database.Array ids = StoredSeries.idsOf(matched);
    int deleted;
    do {
      deleted = database.update(slice, ids, extent.from(), extent.to(), scope.origin());
      commitIfLarge(deleted);
    } while (deleted == MAX_DELETED_ROWS);
    if (extent.equals(new Extent(Long.MIN_VALUE, Long.MAX_VALUE, null))) {
      series.remove(scope, matched);
    }
  }

  /** The offsets stay before the batch, whose changes are harmless to repeat in their order. */
  private void commitIfLarge(int deleted) throws SQLException {
    deletedRows += deleted;
    if (deletedRows >= MAX_DELETED_ROWS) {
      flush();
      database.commit();
      bookkeeping.begin();
    }
  }

  void flush() throws SQLException {
    deletedRows = 0;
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
