package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Change;
import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Deletion;
import io.iotdbwal.client.apply.Insert;
import io.iotdbwal.sink.SqlTable.Category;
import io.iotdbwal.sink.SqlTable.Subject;
import io.iotdbwal.sink.StoredSeries.Scope;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Applies inserts and deletes, in their order, to the tables of points and rows. */
final class Rows {
  /** What a deletion removes of the series that it matches. Null columns mean whole rows. */
  private record Extent(long from, long to, @Nullable Set<String> columns) {}

  /** DuckDB holds a transaction's changes in memory, and a statement must end within a timeout. */
  private static final int MAX_DELETED_ROWS = 200_000;

  /** A merge sorts the rows of so many series at a time. */
  private static final int MAX_MERGED_SERIES = 1_000;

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
    Scope scope = new Scope(table, origins.add(insert.source()));
    mergeOrigins(insert);
    PendingRows rows = pending.computeIfAbsent(table, PendingRows::new);
    InsertedRows inserted = new InsertedRows(insert, scope, series, rows);
    for (int row = 0; row < insert.rows(); row++) {
      inserted.add(row);
      if (rows.isFull()) {
        rows.flush(database);
        series.flush();
        inserted = new InsertedRows(insert, scope, series, rows);
      }
    }
  }

  /** Null if it reaches no row of the table, since IoTDB logs a delete in other regions too. */
  @Nullable Set<String> reachableTags(Delete delete) throws SQLException {
    List<Scope> scopes = scopesWithRows(delete);
    Set<String> tags = new TreeSet<>();
    for (Scope scope : scopes) {
      tags.addAll(series.tagsInUse(scope));
    }
    return scopes.isEmpty() ? null : tags;
  }

  void delete(Delete delete, List<String> tagOrder) throws SQLException {
    for (Scope scope : scopesWithRows(delete)) {
      delete(scope, delete, tagOrder);
    }
    mergeOrigins(delete);
  }

  private void delete(Scope scope, Delete delete, List<String> tagOrder) throws SQLException {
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

  /** Leaves an owned region's rows of a table under one origin, whichever nodes sent them. */
  private void mergeOrigins(Change change) throws SQLException {
    if (origins.reachedBy(change.source()).size() < 2) {
      return;
    }
    List<Scope> scopes = scopes(change);
    for (int i = 1; i < scopes.size(); i++) {
      if (!series.isEmpty(scopes.get(i))) {
        merge(scopes.get(i), scopes.get(0));
      }
    }
  }

  private void merge(Scope from, Scope to) throws SQLException {
    pending.computeIfAbsent(from.table(), PendingRows::new).flush(database);
    OriginMerge merge = new OriginMerge(database, from, to.origin(), MAX_DELETED_ROWS);
    List<Series> all = series.all(from);
    for (int start = 0; start < all.size(); start += MAX_MERGED_SERIES) {
      List<Series> some = all.subList(start, Math.min(all.size(), start + MAX_MERGED_SERIES));
      some.forEach(each -> series.add(to, each));
      int moved;
      do {
        moved = merge.move(some);
        commitIfLarge(moved);
      } while (moved == MAX_DELETED_ROWS);
      series.remove(from, some);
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

  private List<Scope> scopesWithRows(Delete delete) throws SQLException {
    List<Scope> found = new ArrayList<>();
    for (Scope scope : scopes(delete)) {
      if (!series.isEmpty(scope)) {
        found.add(scope);
      }
    }
    return found;
  }

  /** There are several only for a change with a term. The first is where its owner writes. */
  private List<Scope> scopes(Change change) {
    SqlTable table = tables.find(Subject.dataOf(change.database(), change.table()));
    return table == null
        ? List.of()
        : origins.reachedBy(change.source()).stream()
            .map(origin -> new Scope(table, origin))
            .toList();
  }
}
