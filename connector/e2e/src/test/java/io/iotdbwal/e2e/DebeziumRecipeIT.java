package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.PostgresServer;
import io.iotdbwal.testing.servers.PostgresServer.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The tables of {@code debezium-jdbc.md} equal SELECT, and differ in the ways that it names. */
@Tag("recipes")
@ExtendWith(EndToEnd.class)
class DebeziumRecipeIT {
  private Connection postgres;
  private String treeTable;
  private String pumpTable;

  @Test
  void appliesInsertsButNoDeletes(Scenario s) throws SQLException {
    RecipeRun run = start(s);

    run.awaitSelect("the snapshot", this::cells);
    run.data.write();
    IotdbClient tree = s.closeAfter(s.node.tree());
    tree.execute("CREATE TIMESERIES " + s.database + ".fan.check INT32");
    tree.execute("INSERT INTO " + s.database + ".fan(time, check) VALUES (1, 20)");
    tree.execute("INSERT INTO " + s.database + ".fan(time, Check, `1`) VALUES (1, 30.5, 40.5)");
    run.awaitSelect("inserts, and new columns with awkward names", this::cells);
    assertThat(SqlRows.query(postgres, "SELECT time FROM " + pumpTable + " WHERE maker = 'acme'"))
        .containsExactly(Map.of("time", "8"));

    Map<Cell, String> expected = run.data.select();
    run.data.delete();
    run.data.writeSpecialFloats();
    tree.execute("INSERT INTO " + s.database + ".other(time, check) VALUES (1, 21.75)");
    expected.putAll(RecipeData.asJsonConverterReads(run.data.select()));
    expected.values().removeIf(RecipeData.NULL::equals);
    assertThat(expected.put(new Cell(List.of(s.database + ".other"), 1, "check"), "22"))
        .isEqualTo("21.75");
    run.awaitCells("deletes, special floats and another type", expected, this::cells);
  }

  private RecipeRun start(Scenario s) throws SQLException {
    PostgresServer server = s.servers.sandbox.postgres().start();
    s.closeAfter(server::kill);
    RecipeRun run =
        new RecipeRun(s, s.ownWorker().plugin(Checkout.thirdParty("debezium", "plugins")).start());
    Database database = server.awaitReady().createDatabase(s.name);
    postgres =
        s.closeAfter(
            DriverManager.getConnection(database.url(), database.user(), database.password()));
    RecipePage page =
        RecipePage.read("debezium-jdbc.md")
            .with("regex=iotdb", "regex=" + s.name)
            .with("jdbc:postgresql://localhost:5432/warehouse", database.url())
            .with("loader", database.user())
            .with("change-me", database.password());
    run.startSource(page.properties(0));
    run.startSink(page.properties(1));

    treeTable = s.name + "_root_" + s.name;
    pumpTable = s.name + "_" + s.name + "_pump";
    String tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'";
    await("the sink's tables")
        .untilAsserted(
            () -> {
              run.requireHealthy();
              assertThat(SqlRows.query(postgres, tables))
                  .extracting(row -> row.get("tablename"))
                  .containsExactlyInAnyOrder(treeTable, pumpTable);
            });
    return run;
  }

  private Map<Cell, String> cells() throws SQLException {
    Map<Cell, String> cells = new HashMap<>();
    for (Map<String, String> row : rows(treeTable)) {
      List<String> device = List.of(row.remove("device"));
      long time = Long.parseLong(row.remove("time"));
      row.forEach(
          (column, value) ->
              cells.put(new Cell(device, time, column.replace("_u0060", "`")), value));
    }
    for (Map<String, String> row : rows(pumpTable)) {
      row.keySet().removeAll(List.of("device", RecipeData.ATTRIBUTE));
      cells.putAll(RecipeData.pumpCells(row));
    }
    return cells;
  }

  private List<Map<String, String>> rows(String table) throws SQLException {
    List<Map<String, String>> rows = SqlRows.query(postgres, "SELECT * FROM " + table);
    rows.forEach(row -> row.keySet().removeIf(column -> column.startsWith("__")));
    return rows;
  }
}
