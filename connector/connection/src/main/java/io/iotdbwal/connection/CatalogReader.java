package io.iotdbwal.connection;

import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The queries of a catalog. Their number does not grow with it. */
final class CatalogReader {
  private CatalogReader() {}

  static List<Database> treeDatabases(Session tree) {
    List<Database> databases = new ArrayList<>();
    tree.query(
        "SHOW DATABASES",
        row -> databases.add(new Database(Rows.text(row, "Database"), false, null)));
    return databases;
  }

  static List<TreeTtl> treeTtls(Session tree) {
    List<TreeTtl> ttls = new ArrayList<>();
    tree.query(
        "SHOW ALL TTL",
        row -> ttls.add(new TreeTtl(Rows.text(row, "Device"), ttl(row, "TTL(ms)"))));
    return List.copyOf(ttls);
  }

  static List<Database> tableDatabases(Session table) {
    List<Database> databases = new ArrayList<>();
    select(
        table,
        "databases",
        row -> databases.add(new Database(Rows.text(row, "database"), true, ttl(row, "ttl(ms)"))));
    return databases;
  }

  /** Views are left out, and so is a table that is created or dropped between the two queries. */
  static List<Table> tables(Session table) {
    Map<List<String>, List<Column>> columns = new HashMap<>();
    select(
        table,
        "columns",
        row ->
            columns
                .computeIfAbsent(nameOf(row), name -> new ArrayList<>())
                .add(
                    new Column(
                        Rows.text(row, "column_name"),
                        constant(DataType.class, row, "datatype"),
                        constant(Column.Category.class, row, "category"))));
    List<Table> tables = new ArrayList<>();
    select(
        table,
        "tables",
        row -> {
          List<String> name = nameOf(row);
          List<Column> own = columns.get(name);
          if (own != null && !textOr(row, "table_type", "").contains("VIEW")) {
            tables.add(new Table(name.get(0), name.get(1), List.copyOf(own), ttl(row, "ttl(ms)")));
          }
        });
    return List.copyOf(tables);
  }

  /** Those of the session's dialect. IoTDB gives one row for each replica. */
  static List<ReplicaSet> dataRegions(Session session) {
    Map<Integer, String> databases = new TreeMap<>();
    Map<Integer, Map<Integer, String>> statuses = new HashMap<>();
    session.query(
        "SHOW REGIONS",
        row -> {
          if (Rows.text(row, "Type").equals("DataRegion")) {
            int id = Rows.parse(row, "RegionId", Integer::valueOf);
            databases.put(id, Rows.text(row, "Database"));
            statuses
                .computeIfAbsent(id, none -> new HashMap<>())
                .put(Rows.parse(row, "DataNodeId", Integer::valueOf), Rows.text(row, "Status"));
          }
        });
    List<ReplicaSet> regions = new ArrayList<>();
    databases.forEach(
        (id, database) ->
            regions.add(new ReplicaSet(id, database, statuses.getOrDefault(id, Map.of()))));
    return List.copyOf(regions);
  }

  /** Leaves out what IoTDB is still creating or already dropping, since no query can name that. */
  private static void select(Session table, String what, Consumer<Row> rows) {
    table.query(
        "SELECT * FROM information_schema." + what,
        row -> {
          if (!Rows.text(row, "database").equals("information_schema")
              && textOr(row, "status", "USING").equals("USING")) {
            rows.accept(row);
          }
        });
  }

  /** For a column that only some listings or releases have. */
  private static String textOr(Row row, String column, String absent) {
    return row.names().contains(column) ? Rows.text(row, column) : absent;
  }

  private static List<String> nameOf(Row row) {
    return List.of(Rows.text(row, "database"), Rows.text(row, "table_name"));
  }

  private static @Nullable Long ttl(Row row, String column) {
    if (Rows.text(row, column).equals("INF")) {
      return null;
    }
    long millis = Rows.parse(row, column, Long::valueOf);
    return millis == Long.MAX_VALUE ? null : millis;
  }

  private static <E extends Enum<E>> E constant(Class<E> type, Row row, String column) {
    return Rows.parse(row, column, name -> Enum.valueOf(type, name));
  }
}
