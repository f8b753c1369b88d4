package io.iotdbwal.connect.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.DataType;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.connect.catalog.FakeIotdb;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a region waits for the catalog under {@code record.columns=table}, in simulated time. */
class ColumnWaitTest {
  private static final String WHOLE = "{\"f0\":1,\"f1\":null}";
  private static final String SPARSE = "{\"f0\":1}";

  @TempDir Path temp;

  private final FakeIotdb iotdb = new FakeIotdb();
  private Path node;
  private TaskRig rig;

  @BeforeEach
  void connect() throws IOException {
    node = RegionFolder.emptyDataNode(temp);
    rig = new TaskRig(node).withoutThreads().connectWith((settings, cluster) -> iotdb.open());
    rig.set("record.columns", "table").set("catalog.topics", "none");
    rig.set("heartbeat.interval.ms", 100).set("poll.interval.ms", 100);
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void aBacklogWaitsForTheFirstReading() throws IOException {
    iotdb.table("pump", null, "f0", "f1");
    write("plant-1", insert("pump"));
    assertThat(values(rig.start().run(1000))).isEmpty();

    assertThat(values(read().run(200))).containsExactly(WHOLE);
  }

  @Test
  void aNewTableHoldsBackOnlyItsRegionWhichIsNotCompleteMeanwhile() throws IOException {
    iotdb.table("old", null, "f0");
    rig.start();
    read();
    iotdb.table("pump", null, "f0", "f1");
    write("plant-1", insert("pump"));
    write("plant-2", insert("old"));

    assertThat(values(rig.run(500).acknowledge().run(500))).containsExactly(SPARSE);
    assertThat(rig.heartbeats())
        .filteredOn(heartbeat -> heartbeat.toString().contains("plant-1"))
        .hasSizeGreaterThan(2)
        .noneMatch(heartbeat -> heartbeat.hasNonNull("complete_at"));
    assertThat(values(read().run(200))).containsExactly(SPARSE, WHOLE);
  }

  @Test
  void aRestartDuringAWaitLosesNothing() throws IOException {
    rig.start();
    read();
    iotdb.table("pump", null, "f0", "f1");
    write("plant-1", insert("pump"));
    assertThat(values(rig.run(1000).restart())).isEmpty();

    assertThat(values(read().run(400))).containsExactly(WHOLE);
  }

  @Test
  void aBacklogOfDroppedTablesWaitsOnce() throws IOException {
    rig.start();
    read();
    write("plant-1", insert("a"), insert("b"), insert("c"));

    assertThat(values(rig.run(1600))).isEmpty();
    assertThat(values(rig.run(1000))).containsExactly(SPARSE, SPARSE, SPARSE);
  }

  @Test
  void nothingWaitsWhilePollsFail() throws IOException {
    write("plant-1", insert("pump"));
    rig.connectWith(
        (settings, cluster) -> {
          throw new IllegalStateException("IoTDB is down");
        });
    assertThat(values(rig.start().run(400))).isEmpty();

    assertThat(values(read().run(200))).containsExactly(SPARSE);
  }

  @Test
  void onlyTwoRegionsWaitWithMuchMemory() throws IOException {
    rig.start();
    read();
    for (int region = 1; region <= 5; region++) {
      write("plant-" + region, insert("pump").tag("line", "x".repeat(100_000)));
    }

    assertThat(values(rig.run(1000))).hasSize(3);
    assertThat(values(rig.drain())).hasSize(5);
  }

  @ParameterizedTest
  @CsvSource({"record.columns,insert", "record.format,point", "table.exclude.list,plant.pump"})
  void recordsThatNeedNoCatalogDoNotWait(String key, String value) throws IOException {
    iotdb.table("old", null, "f0");
    rig.set(key, value).start();
    read();
    write("plant-1", insert("pump"), insert("old"));

    assertThat(rig.run(400).records()).anyMatch(row -> row.get("table").asText().equals("old"));
  }

  private TaskRig read() {
    rig.jobs.turn(ManualThreads.CATALOG);
    return rig;
  }

  private static TabletEntry insert(String table) {
    return new TabletEntry(table).field("f0", DataType.INT32, 1);
  }

  private void write(String region, TabletEntry... inserts) throws IOException {
    WalWriter file = new WalWriter();
    for (int i = 0; i < inserts.length; i++) {
      file.segment(inserts[i].bytes(i + 1), Entries.separator());
    }
    RegionFolder.of(node, region).add(0, 0, file.live());
  }

  private static List<String> values(TaskRig rig) {
    return rig.records().stream().map(record -> record.get("values").toString()).toList();
  }
}
