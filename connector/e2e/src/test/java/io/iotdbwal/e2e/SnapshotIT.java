package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.e2e.Delivery.RowId;
import io.iotdbwal.testing.servers.IotdbNode;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A connector's first start on an IoTDB that holds data already. */
@Tag("faults")
@ExtendWith(EndToEnd.class)
class SnapshotIT {
  @Test
  void syncMode(Scenario s) {
    ResyncRig rig = new ResyncRig(s);
    rig.writeHistory(600);
    snapshot(rig);
    rig.assertOverlappedWrites("initial");
    rig.assertResyncedOnlyFor("history");
    rig.report("initial");
  }

  /**
   * The writer never pauses for as long as IoTDB's fsync delay, so the log lags behind the files.
   */
  @Test
  void asyncModeUnderATrickle(Scenario s) {
    ResyncRig rig = new ResyncRig(s, s.ownNode("wal_mode", "ASYNC"), s.worker);
    rig.writeHistory(600);
    snapshot(rig);
    // A table's delete that the log lacks for 30 seconds counts as unlogged.
    rig.assertResyncedOnlyFor("history", "unlogged_delete");
    rig.report("initial", "new rows ahead of the log", rig.assertOvertookTheLog("initial"));
  }

  @Test
  void twoDataFolders(Scenario s) {
    List<Path> folders =
        Stream.of("-disk1", "-disk2")
            .map(s.name::concat)
            .map(s.servers.sandbox.dir()::resolve)
            .toList();
    String both = folders.get(0) + "," + folders.get(1);
    ResyncRig rig =
        new ResyncRig(s, s.ownNode("dn_data_dirs", both), s.worker, "iotdb.data.dirs", both);
    rig.writeHistory(600);
    for (Path folder : folders) {
      for (String database : List.of(rig.plant.treeDatabase, rig.plant.tableDatabase)) {
        assertThat(Stream.of(0, 1, 2).flatMap(p -> IotdbNode.tsFiles(folder, database, p).stream()))
            .as("files of %s in %s", database, folder)
            .isNotEmpty();
      }
    }
    snapshot(rig);
    rig.assertOverlappedWrites("initial");
    rig.assertResyncedOnlyFor("history");
    rig.report("initial");
  }

  private static void snapshot(ResyncRig rig) {
    rig.writer.start();
    rig.writer.awaitRounds(5);
    rig.pipeline.start();
    List<JsonNode> completed = rig.awaitCompleted("initial", Plant.REGIONS);
    rig.assertEqualsSelect();

    assertThat(rig.differenceOfLogAlone().missing()).isNotEmpty();
    List<RowId> sent = rig.mirror.resentRows("initial").stream().map(Delivery::row).toList();
    assertThat(new HashSet<>(sent).size()).as("distinct rows").isEqualTo(sent.size());
    assertThat(completed.stream().mapToLong(each -> each.required("rows").asLong()).sum())
        .as("rows in the notifications")
        .isEqualTo(sent.size());
  }
}
