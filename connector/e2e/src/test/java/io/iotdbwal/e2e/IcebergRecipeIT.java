package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.testing.servers.KafkaRelease;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The view of {@code iceberg.md} equals SELECT, but for the values that the page names. */
@Tag("recipes")
@ExtendWith(EndToEnd.class)
class IcebergRecipeIT {
  @TempDir Path dir;

  @ParameterizedTest
  @EnumSource
  void viewEqualsSelect(KafkaRelease release, Scenario s) throws Exception {
    IcebergLake lake = new IcebergLake(s, dir);
    RecipeRun run =
        new RecipeRun(
            s, s.ownWorker().release(release).heap("1g").plugin(lake.install(release)).start());
    run.startSource(lake.page.properties(0));
    run.startSink(lake.page.properties(1));

    run.awaitSelect("the snapshot", lake::cells);
    run.data.write();
    run.awaitSelect("inserts", lake::cells);
    run.data.delete();
    run.awaitSelect("deletes", lake::cells);

    run.data.writeSpecialFloats();
    Map<Cell, String> expected = RecipeData.asJsonConverterReads(run.data.select());
    run.awaitCells("special floats", expected, lake::cells);

    try (Connection duckdb = IcebergLake.open(lake.page)) {
      duckdb.createStatement().execute("DELETE FROM tag_order");
      assertThatThrownBy(() -> SqlRows.query(duckdb, "FROM cells"))
          .hasMessageContaining("tag_order lacks pump");
    }
  }
}
