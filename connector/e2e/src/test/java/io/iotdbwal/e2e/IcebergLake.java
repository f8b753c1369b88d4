package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.TopicReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The sink and the view of {@code iceberg.md}, with the warehouse in a test's folder. */
final class IcebergLake {
  final RecipePage page;

  private final Path dir;
  private final TopicReader topics;
  private long published;

  IcebergLake(Scenario s, Path dir) {
    this.dir = dir;
    topics = s.closeAfter(s.broker.read(s.name + "\\..*"));
    page =
        RecipePage.read("iceberg.md")
            .with("regex=iotdb", "regex=" + s.name)
            .with("'plant'", "'" + s.name + "'")
            .with("control-lake", "control-" + s.name)
            .with("interval-ms=60000", "interval-ms=2000")
            .with("/srv/warehouse", dir.resolve("warehouse").toString())
            .with("localhost:9092", s.broker.address())
            .with("/path/to/kafka-clients-3.9.2.jar", oldKafkaClients());
  }

  /** Installs the sink as the page says for this release, and gives a folder for plugin.path. */
  Path install(KafkaRelease release) throws IOException, InterruptedException {
    Path built = Checkout.thirdParty("iceberg", "plugins");
    if (release == KafkaRelease.V3) {
      return built;
    }
    Path folder = Files.createDirectories(dir.resolve("plugins/iceberg"));
    for (Path jar : SandboxFiles.list(SandboxFiles.list(built).get(0))) {
      Files.copy(jar, folder.resolve(jar.getFileName()));
    }
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-ec", page.blocks("sh").get(0))
            .directory(folder.toFile())
            .redirectErrorStream(true);
    String jdk = Path.of(System.getProperty("java.home"), "bin").toString();
    shell.environment().merge("PATH", jdk, (path, first) -> first + File.pathSeparator + path);
    Process commands = shell.start();
    List<String> output = commands.inputReader().lines().toList();
    assertThat(commands.waitFor()).as("%s", output).isZero();
    return folder.getParent();
  }

  /** The page's {@code cells}. It fails unless Iceberg has committed every record, once. */
  Map<Cell, String> cells() throws IOException, SQLException {
    topics.drain(record -> published++);
    Path table = dir.resolve("warehouse/iotdb/changes");
    List<String> files = IcebergSnapshot.dataFiles(table);
    assertThat(files).as("committed files").isNotEmpty();
    RecipePage onSnapshot =
        page.with("'" + table + "/data/*.parquet'", "['" + String.join("', '", files) + "']");
    try (Connection committed = open(onSnapshot)) {
      assertThat(SqlRows.query(committed, "SELECT count(*) AS n FROM changes"))
          .containsExactly(Map.of("n", String.valueOf(published)));
      Map<Cell, String> cells = cells(committed);
      try (Connection folder = open(page)) {
        assertThat(cells(folder)).isEqualTo(cells);
      }
      return cells;
    }
  }

  /** A DuckDB in memory that has run a page's SQL. */
  static Connection open(RecipePage page) throws SQLException {
    Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duckdb.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false");
      statement.execute(page.sql(0));
    }
    return duckdb;
  }

  private static Map<Cell, String> cells(Connection duckdb) throws SQLException {
    Map<Cell, String> cells = new HashMap<>();
    String query = "SELECT *, tags['line'] AS line, tags['unit'] AS unit FROM cells";
    for (Map<String, String> row : SqlRows.query(duckdb, query)) {
      List<String> device =
          row.containsKey("device")
              ? List.of(row.get("device"))
              : Arrays.asList(row.get("line"), row.get("unit"));
      Cell cell = new Cell(device, Long.parseLong(row.get("time")), row.get("column"));
      row.keySet().removeIf(column -> !column.startsWith("value_"));
      assertThat(row).as("the values of %s", cell).hasSizeLessThan(2);
      String value = row.values().stream().findAny().orElse(RecipeData.NULL);
      assertThat(cells.put(cell, value)).as("%s twice", cell).isNull();
    }
    return cells;
  }

  private static String oldKafkaClients() {
    return Stream.of(KafkaRelease.V3.classPath().split(File.pathSeparator))
        .filter(jar -> jar.endsWith("kafka-clients-3.9.2.jar"))
        .findAny()
        .orElseThrow();
  }
}
