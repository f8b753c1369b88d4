package io.iotdbwal.connection;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.ClusterNode;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.change.Column;
import io.iotdbwal.connection.ConnectionException.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iotdb.service.rpc.thrift.ServerProperties;
import org.jspecify.annotations.Nullable;

/** A session in each dialect with one DataNode. */
final class NodeConnection implements Connection {
  private final String user;
  private final Session tree;
  private final Session table;
  private final Server server;
  private @Nullable String databaseInUse;

  private NodeConnection(String user, Session tree, Session table) {
    this.user = user;
    this.tree = tree;
    this.table = table;
    server = describe(tree);
  }

  /** A refusal ends the search, since each wrong password counts towards locking the user out. */
  static Connection open(ConnectionSettings settings, @Nullable String expectedClusterId) {
    List<String> failures = new ArrayList<>();
    for (Address address : settings.nodes()) {
      try {
        return open(address, settings, expectedClusterId);
      } catch (ConnectionException e) {
        if (e.kind() == Kind.REFUSED) {
          throw e;
        }
        failures.add(e.getMessage());
      }
    }
    throw new ConnectionException(Kind.UNREACHABLE, String.join(". ", failures));
  }

  private static Connection open(
      Address address, ConnectionSettings settings, @Nullable String expectedClusterId) {
    Session tree = new Session(address, settings, Dialect.TREE);
    Session table = new Session(address, settings, Dialect.TABLE);
    try {
      NodeConnection connection = new NodeConnection(settings.user(), tree, table);
      String found = connection.server.clusterId();
      if (expectedClusterId != null && !expectedClusterId.equals(found)) {
        throw ConnectionException.refused(
            ConnectionException.Setting.NODES,
            "IoTDB at %s belongs to the cluster %s, but the DataNode's folder to %s"
                .formatted(address, found, expectedClusterId),
            "Set iotdb.node.urls to nodes of the folder's cluster");
      }
      if (connection.server.hasTableModel()) {
        table.properties(); // Logs in now, so that no later call can be refused a login.
      }
      connection.checkPrivileges();
      return connection;
    } catch (RuntimeException e) {
      tree.close();
      table.close();
      throw e;
    }
  }

  private static Server describe(Session tree) {
    ServerProperties properties = tree.properties();
    Map<String, String> facts = new HashMap<>();
    tree.query("SHOW CLUSTERID", row -> facts.put("ClusterId", Rows.text(row, "ClusterId")));
    tree.query("SHOW VARIABLES", row -> facts.put(Rows.text(row, "Variable"), row.text("Value")));
    return new Server(
        fact(facts, "ClusterId", ".+"),
        properties.getVersion(),
        properties.getTimestampPrecision(),
        Integer.parseInt(fact(facts, "DataReplicationFactor", "\\d{1,9}")),
        fact(facts, "ReadConsistencyLevel", "(?i)strong|weak").equalsIgnoreCase("weak"),
        !properties.getVersion().startsWith("1."));
  }

  private static String fact(Map<String, String> facts, String name, String form) {
    String value = facts.get(name);
    if (value == null || !value.matches(form)) {
      throw Rows.unexpected(name, value);
    }
    return value;
  }

  @Override
  public Server server() {
    return server;
  }

  /** A privilege can be granted or revoked meanwhile, so the check comes before and after. */
  @Override
  public Catalog catalog() {
    long startedAt = System.currentTimeMillis();
    checkPrivileges();
    List<Database> databases = CatalogReader.treeDatabases(tree);
    List<TreeTtl> ttls = CatalogReader.treeTtls(tree);
    List<ReplicaSet> treeRegions = ifPermitted(() -> CatalogReader.dataRegions(tree));
    List<ReplicaSet> tableRegions = List.of();
    List<Table> tables = List.of();
    if (server.hasTableModel()) {
      databases.addAll(CatalogReader.tableDatabases(table));
      tables = CatalogReader.tables(table);
      tableRegions = ifPermitted(() -> CatalogReader.dataRegions(table));
    }
    List<ClusterNode> dataNodes = dataNodes();
    checkPrivileges();
    return new Catalog(
        startedAt,
        System.currentTimeMillis(),
        List.copyOf(databases),
        tables,
        ttls,
        treeRegions,
        tableRegions,
        dataNodes);
  }

  @Override
  public void query(Dialect dialect, @Nullable String database, String sql, Consumer<Row> rows) {
    if (dialect == Dialect.TREE) {
      if (countRows(sql, rows) == 0) {
        checkPrivileges();
      }
      return;
    }
    if (!server.hasTableModel()) {
      throw new ConnectionException(
          Kind.QUERY_FAILED, "IoTDB " + server.version() + " has no table model");
    }
    if (database != null && !database.equals(databaseInUse)) {
      table.query("USE " + Sql.identifier(database), row -> {});
      databaseInUse = database;
    }
    table.query(sql, rows);
  }

  @Override
  public void devices(Table of, Consumer<TableDevice> devices) {
    List<String> tags = of.names(Column.Category.TAG);
    List<String> attributes = of.names(Column.Category.ATTRIBUTE);
    Set<String> expected = new HashSet<>(tags);
    expected.addAll(attributes);
    String name = Sql.identifier(of.database()) + "." + Sql.identifier(of.name());
    query(
        Dialect.TABLE,
        null,
        "SHOW DEVICES FROM " + name,
        row -> {
          // Without a tag that was added since, two devices would look like one.
          if (row.names().size() != expected.size() || !expected.containsAll(row.names())) {
            throw new ConnectionException(
                Kind.QUERY_FAILED,
                "The tags or attributes of %s have changed since the catalog was read"
                    .formatted(name));
          }
          devices.accept(new TableDevice(cells(row, tags), cells(row, attributes)));
        });
  }

  private static Map<String, String> cells(Row row, List<String> columns) {
    Map<String, String> cells = new LinkedHashMap<>();
    for (String column : columns) {
      String value = row.text(column);
      if (value != null) {
        cells.put(column, value);
      }
    }
    return Collections.unmodifiableMap(cells);
  }

  @Override
  public void series(String database, Consumer<Series> series) {
    String pattern = "TIMESERIES " + Sql.path(database) + ".**";
    long before = count(pattern);
    long listed =
        countRows(
            "SHOW " + pattern,
            row -> {
              if (Rows.text(row, "ViewType").equals("BASE")) {
                series.accept(seriesOf(row));
              }
            });
    // Series that are being deleted lower the count, and those being created raise it.
    if (listed < before && listed < count(pattern)) {
      throw new ConnectionException(
          Kind.QUERY_FAILED,
          "IoTDB listed only %d of the %d series of %s. Try again"
              .formatted(listed, before, database));
    }
    checkPrivileges();
  }

  private static Series seriesOf(Row row) {
    String path = Rows.text(row, "Timeseries");
    int dot = path.length() - 1;
    // A backquote inside a quoted name is doubled, so their number tells inside from outside.
    for (boolean quoted = false; quoted || path.charAt(dot) != '.'; dot--) {
      quoted ^= path.charAt(dot) == '`';
    }
    return new Series(
        path.substring(0, dot),
        path.substring(dot + 1),
        Rows.text(row, "DataType"),
        Rows.text(row, "Encoding"),
        "SDT".equalsIgnoreCase(row.text("Deadband")));
  }

  private long count(String pattern) {
    long[] count = {0};
    tree.query(
        "COUNT " + pattern, row -> count[0] = Rows.parse(row, "count(timeseries)", Long::valueOf));
    return count[0];
  }

  private long countRows(String treeSql, Consumer<Row> rows) {
    long[] count = {0};
    tree.query(treeSql, rows.andThen(row -> count[0]++));
    return count[0];
  }

  /** Release 2.0.1-beta lets anyone ask in the table dialect. */
  private @Nullable List<ClusterNode> dataNodes() {
    return ifPermitted(
        () -> {
          List<ClusterNode> nodes = new ArrayList<>();
          (server.hasTableModel() ? table : tree)
              .query(
                  "SHOW CLUSTER",
                  row -> {
                    if (Rows.text(row, "NodeType").equals("DataNode")) {
                      nodes.add(
                          new ClusterNode(
                              Rows.parse(row, "NodeID", Integer::valueOf),
                              Rows.text(row, "InternalAddress"),
                              Rows.text(row, "Status")));
                    }
                  });
          return nodes;
        });
  }

  private static <T> @Nullable T ifPermitted(Supplier<T> question) {
    try {
      return question.get();
    } catch (ConnectionException e) {
      if (e.kind() == Kind.REFUSED) {
        return null;
      }
      throw e;
    }
  }

  private void checkPrivileges() {
    Privileges.check(user, tree, table);
  }

  @Override
  public void close() {
    tree.close();
    table.close();
  }
}
