package io.iotdbwal.demo;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Wait;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Starts the SQL sink, and queries its copy once that has as many points as IoTDB. */
final class SqlCopy {
  private static final String CONNECTOR = "copy";
  private static final String POINTS =
      "SELECT device, measurement, count(*) FROM root_factory GROUP BY 1, 2 ORDER BY 1, 2";
  private static final String GAPS = "SELECT state, causes, region FROM iotdb_gaps";

  private final Stage stage;
  private final String url;

  SqlCopy(Stage stage) {
    this.stage = stage;
    url = "jdbc:duckdb:" + stage.dir().resolve("copy.duckdb");
  }

  void show() {
    Map<String, String> settings =
        new TreeMap<>(
            Map.of(
                "connector.class", "io.iotdbwal.sink.IoTDBJdbcSinkConnector",
                "topics.regex", "iotdb([.].*|-gaps|-notifications|-schema|-devices)",
                "connection.url", url));
    settings.forEach((key, value) -> System.out.println("    " + key + "=" + value));
    stage.worker().rest().put(CONNECTOR, settings);
    stage.worker().rest().awaitRunning(CONNECTOR);
    Map<String, String> expected = countsInIotdb();
    List<List<String>> points = new ArrayList<>();
    List<List<String>> gaps = new ArrayList<>();
    Wait.until(
        "the copy to have IoTDB's points, and its gap to be repaired",
        () -> {
          stage.worker().requireHealthy(CONNECTOR);
          if (!read(points, gaps)) {
            return false;
          }
          Map<String, String> counts = new TreeMap<>();
          points.forEach(
              row -> counts.put("count(" + row.get(0) + "." + row.get(1) + ")", row.get(2)));
          return counts.equals(expected)
              && gaps.stream()
                  .map(row -> row.get(0))
                  .distinct()
                  .toList()
                  .equals(List.of("repaired"));
        });
    print(POINTS, points);
    print(GAPS, gaps);
  }

  private Map<String, String> countsInIotdb() {
    try (IotdbClient tree = stage.node().tree()) {
      return tree.query("SELECT count(*) FROM " + Tour.TREE_DATABASE + ".**").get(0);
    }
  }

  /** Returns false while the sink has the file open, or has not created the tables. */
  private boolean read(List<List<String>> points, List<List<String>> gaps) {
    try (Connection copy = DriverManager.getConnection(url + ";access_mode=READ_ONLY")) {
      query(copy, POINTS, points);
      query(copy, GAPS, gaps);
      return true;
    } catch (SQLException e) {
      if (String.valueOf(e.getMessage()).matches("(?s).*(Could not set lock|does not exist).*")) {
        return false;
      }
      throw new SandboxException("Cannot read " + url, e);
    }
  }

  private static void query(Connection copy, String sql, List<List<String>> rows)
      throws SQLException {
    rows.clear();
    try (Statement statement = copy.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row);
      }
    }
  }

  private static void print(String sql, List<List<String>> rows) {
    System.out.println("DuckDB> " + sql);
    rows.forEach(row -> System.out.printf("  %-20s %-12s %s%n", row.toArray()));
  }
}
