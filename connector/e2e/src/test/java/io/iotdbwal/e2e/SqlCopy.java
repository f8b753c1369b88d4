package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.testing.servers.ConnectWorker;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The sink of {@code docs/recipes/postgresql.md}, and what its database holds. */
final class SqlCopy {
  private final ConnectWorker worker;
  private final String connector;
  private final Map<String, String> config;
  private Connection connection;

  /** Starts the sink, with the test's own connection and any further settings. */
  SqlCopy(ConnectWorker worker, String prefix, List<Map<String, String>> own) {
    this.worker = worker;
    connector = prefix + "-copy";
    config =
        RecipePage.read("postgresql.md")
            .with("topics.regex=iotdb", "topics.regex=" + prefix)
            .properties(0);
    assertThat(config).hasSizeLessThanOrEqualTo(6);
    config.keySet().removeIf(key -> key.equals("name") || key.startsWith("connection."));
    own.forEach(config::putAll);
    worker.rest().put(connector, config);
    worker.rest().awaitRunning(connector);
  }

  /** Tries assertions on the copy until they hold. DuckDB's file is locked at times. */
  void eventually(String what, Consumer<SqlCopy> assertions) {
    await(connector + " " + what)
        .pollInterval(Duration.ofMillis(300))
        .untilAsserted(
            () -> {
              worker.requireHealthy(connector);
              try (Connection open = connect()) {
                connection = open;
                assertions.accept(this);
              } catch (SQLException e) {
                throw new AssertionError(e.getMessage(), e);
              }
            });
  }

  List<Map<String, String>> query(String sql) {
    try {
      return SqlRows.query(connection, sql);
    } catch (SQLException e) {
      throw new AssertionError(e.getMessage(), e);
    }
  }

  /** The cells of the tree database and of the table {@code pump}, without attributes. */
  Map<Cell, String> cells(String name) {
    Map<Cell, String> cells = new HashMap<>();
    for (Map<String, String> point : query("SELECT * FROM root_" + name)) {
      List<String> values =
          point.keySet().stream().filter(key -> key.startsWith("value_")).map(point::get).toList();
      assertThat(values).hasSize(1);
      long time = Long.parseLong(point.get("time"));
      Cell cell = new Cell(List.of(point.get("device")), time, point.get("measurement"));
      assertThat(cells.put(cell, values.get(0))).as("a second value of %s", cell).isNull();
    }
    for (Map<String, String> row : rows(name + "_pump")) {
      RecipeData.pumpCells(row)
          .forEach((cell, value) -> assertThat(cells.put(cell, value)).as("%s", cell).isNull());
    }
    return cells;
  }

  /** A table's rows, with IoTDB's names for the columns and without the sink's own. */
  List<Map<String, String>> rows(String table) {
    Map<String, String> names = new HashMap<>(Map.of("time", "time"));
    query("SELECT * FROM iotdb_columns WHERE sql_table = '" + table + "'")
        .forEach(column -> names.put(column.get("sql_column"), column.get("column_name")));
    List<Map<String, String>> rows = new ArrayList<>();
    for (Map<String, String> stored : query("SELECT * FROM " + table)) {
      Map<String, String> row = new HashMap<>();
      stored.keySet().stream()
          .filter(names::containsKey)
          .forEach(column -> assertThat(row.put(names.get(column), stored.get(column))).isNull());
      rows.add(row);
    }
    return rows;
  }

  private Connection connect() throws SQLException {
    String url = config.get("connection.url");
    return url.startsWith("jdbc:duckdb:")
        ? DriverManager.getConnection(url + ";access_mode=READ_ONLY")
        : DriverManager.getConnection(
            url, config.get("connection.user"), config.get("connection.password"));
  }
}
