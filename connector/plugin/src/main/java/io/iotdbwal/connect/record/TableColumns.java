package io.iotdbwal.connect.record;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Column.Category;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import io.iotdbwal.connect.record.layout.CellSchemas;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tags and fields that a table's records have under {@code record.columns=table}. The log
 * overrules the catalog, which can be older or newer than an insert.
 */
final class TableColumns {
  /** Bounds the memory of each cache. */
  private static final int MAX_COLUMNS = 100_000;

  private static final int MAX_TABLES = 1000;

  private record Name(String database, String table) {}

  private record Key(Name name, Columns columns) {}

  /** {@code listed} says that the catalog has the table, with all of the insert's columns. */
  private record Found(Columns columns, boolean listed) {}

  private final @Nullable CatalogFeed feed;
  private final Map<Name, Table> tables = new HashMap<>();
  private List<Table> adopted = List.of();
  private @Nullable Catalog catalog;
  private BoundedCache<Key, Found> byInsert = newByInsert();

  /** The table's columns, with those of the inserts that did not fit them. */
  private BoundedCache<Name, Map<String, Column>> widened = newWidened();

  TableColumns(@Nullable CatalogFeed feed, List<Table> remembered) {
    this.feed = feed;
    adopt(remembered);
  }

  /** The tags and fields for an insert into a table. They include all of its own. */
  Columns of(String database, Insert insert) {
    return lookUp(database, insert).columns();
  }

  /** Whether the catalog has the insert's table, with all of the insert's tags and fields. */
  boolean lists(String database, Insert insert) {
    return lookUp(database, insert).listed();
  }

  private Found lookUp(String database, Insert insert) {
    Catalog latest = feed == null ? null : feed.latest();
    if (latest != null && isNew(latest)) {
      catalog = latest;
      adopt(latest.tables());
    }
    return byInsert.get(new Key(new Name(database, insert.target()), insert.columns()));
  }

  @SuppressWarnings("ReferenceEquality") // This runs for every row.
  private boolean isNew(Catalog latest) {
    return latest != catalog;
  }

  private void adopt(List<Table> latest) {
    if (!latest.equals(adopted)) {
      adopted = latest;
      tables.clear();
      latest.forEach(each -> tables.put(new Name(each.database(), each.name()), each));
      byInsert = newByInsert();
      widened = newWidened();
    }
  }

  private Found find(Key key) {
    Map<String, Column> columns = listed(key.name());
    boolean listed = !overrule(columns, key.columns()) && tables.containsKey(key.name());
    if (!listed) {
      // Sharing these gives a new schema for each new column, not for each subset.
      columns = widened.get(key.name());
      overrule(columns, key.columns());
      if (feed != null) {
        feed.requestReading();
      }
    }
    return new Found(new Columns(columns.values().toArray(Column[]::new)), listed);
  }

  private Map<String, Column> listed(Name name) {
    Table table = tables.get(name);
    Map<String, Column> columns = new LinkedHashMap<>();
    for (Column column : table == null ? List.<Column>of() : table.columns()) {
      if (isTagOrField(column)) {
        columns.put(column.name(), column);
      }
    }
    return columns;
  }

  /** Adds or replaces the columns that an insert has otherwise, and returns whether it had any. */
  private static boolean overrule(Map<String, Column> columns, Columns logged) {
    boolean differs = false;
    Set<String> seen = new HashSet<>();
    for (Column column : logged) {
      if (isTagOrField(column) && seen.add(column.name())) {
        Column known = columns.get(column.name());
        if (known == null
            || known.category() != column.category()
            || !CellSchemas.of(known.type()).equals(CellSchemas.of(column.type()))) {
          columns.put(column.name(), column);
          differs = true;
        }
      }
    }
    return differs;
  }

  private static boolean isTagOrField(Column column) {
    return column.category() == Category.TAG || column.category() == Category.FIELD;
  }

  private BoundedCache<Key, Found> newByInsert() {
    return new BoundedCache<>(
        MAX_COLUMNS, (key, found) -> 1 + key.columns().size() + found.columns().size(), this::find);
  }

  private BoundedCache<Name, Map<String, Column>> newWidened() {
    return new BoundedCache<>(MAX_TABLES, this::listed);
  }
}
