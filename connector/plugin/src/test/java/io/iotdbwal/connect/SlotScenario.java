package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.REGION;
import static io.iotdbwal.connect.ReplayScenario.usual;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.tablet;

import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A task on one region whose slot's jobs take a turn only when the test says so. */
abstract class SlotScenario {
  @TempDir Path dir;
  Path node;
  Path slot;
  RegionFolder region;
  TaskRig rig;

  @BeforeEach
  void makeNode() throws IOException {
    node = RegionFolder.emptyDataNode(dir);
    slot = dir.resolve("wal-slots/plant");
    region = RegionFolder.of(node, REGION);
    region.add(0, 0, usual(0).live());
    rig = new TaskRig(node).withoutThreads();
  }

  @AfterEach
  void stopTask() {
    rig.close();
  }

  /** Seals the version before this one and adds this one, as {@link ReplayScenario} has them. */
  void rollTo(long version) throws IOException {
    region.write(version - 1, usual(version - 1).sealed());
    rig.watchers.created(region.add(version, 3 * version, usual(version).live()));
    link();
  }

  /** Lets the keeper handle its events, and retry what has failed. */
  void link() {
    rig.jobs.turn(ManualThreads.LINK);
    rig.time.advance(1000);
    rig.jobs.turn(ManualThreads.LINK);
  }

  /** Removes the folder, and brings it back with one row. The keeper sees both. */
  void recreateWith(long time) throws IOException {
    region.remove();
    rig.watchers.deleted(region.path());
    link();
    region.add(0, 0, new WalWriter().segment(tablet(1, time, 1), separator()).live());
    rig.watchers.created(region.path());
    link();
  }

  /** Fails each call that needs room, as a full disk does, until the disk is healed. */
  void refuseWrites() {
    IOException full = new FileSystemException("slot", null, "No space left on device");
    for (Call call : List.of(Call.CREATE, Call.CREATE_FOLDERS, Call.WRITE_DURABLY, Call.LINK)) {
      rig.disk.fail(call, FaultyDisk.ANY, full);
    }
  }

  void resetOffsets() {
    rig.offsets.put(Partitions.NODE, null);
    rig.offsets.put(Map.of("wal", "c/1/" + REGION), null);
  }

  /** Each row in Kafka as {@code time@epoch}. */
  List<String> rows() {
    return rig.records().stream()
        .map(row -> row.get("time") + "@" + row.at("/source/epoch"))
        .toList();
  }

  List<String> gapDetails() {
    return rig.gaps().stream()
        .flatMap(gap -> gap.get("files").valueStream())
        .map(ReplayScenario::detail)
        .toList();
  }
}
