package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes with no ConfigNode beside them, whose inserts have no search index. */
class ConsensusTest {
  private static final String V2 = "iotdb-2.0.1-beta/consensus-v2";
  private static final String V2_SETTING =
      "data_region_consensus_protocol_class=org.apache.iotdb.consensus.iot.IoTConsensusV2\n";

  @TempDir Path home;
  private Path node;
  private TaskRig rig;

  @AfterEach
  void stop() {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"skip", "publish"})
  void v2IsRefusedByName(String replicated) {
    install(V2);
    rig.set("replicated.inserts", replicated);

    assertThatThrownBy(rig::start).hasMessageContaining("data regions use IoTConsensusV2");
  }

  @Test
  void v2ThatShowsOnlyAtTheFirstWriteFailsTheTaskBeforeAnInsertIsPassed() throws IOException {
    install(V2);
    hideV2Folders();
    RegionFolder.of(node, "root.plant-1").remove();
    rig.start().drain();

    Corpus.copy(V2, home.resolve("data"));

    assertThatThrownBy(() -> rig.run(6000)).hasMessageContaining("IoTConsensusV2");
    assertThat(rig.sent())
        .filteredOn(record -> record.sourceOffset().containsKey("entry"))
        .isNotEmpty()
        .allMatch(record -> record.sourceOffset().get("entry").equals(0L));
  }

  @Test
  void v2IsRefusedForWhatItHasReceived() throws IOException {
    install(V2);
    hideV2Folders();
    Files.createDirectories(
        node.resolve("system/pipe/consensus/receiver/__consensus.DataRegion[1]_2_1"));

    assertThatThrownBy(rig::start).hasMessageContaining("IoTConsensusV2");
  }

  @Test
  void v2IsRefusedForItsOwnSetting() throws IOException {
    install(V2);
    hideV2Folders();
    configureV2();

    assertThatThrownBy(rig::start).hasMessageContainingAll("IoTConsensusV2", "iotdb-system.prop");
  }

  @Test
  void whereV2CannotBeRuledOutSkippingWarnsAgainAndAgain() throws IOException {
    install(V2);
    hideV2Folders();

    rig.start().drain();
    assertThat(rig.warnings()).singleElement().asString().contains("IoTConsensusV2", "plant-1");

    rig.run(600_000);
    RegionFolder.of(node, "root.sg-2").add(0, 0, unindexedRow().live());
    assertThat(rig.run(6000).warnings()).hasSize(2);
  }

  @Test
  void publishingEveryInsertNeedsNoWarning() throws IOException {
    install(V2);
    hideV2Folders();

    rig.set("replicated.inserts", "publish").start().drain();

    assertThat(rig.times()).containsExactly(1L, 2L, 3L);
    assertThat(rig.warnings()).isEmpty();
  }

  @Test
  void aFollowerThatNeverLedIsNeitherRefusedNorWarnedOf() throws IOException {
    installFollower();
    // Every DataNode makes this folder, and none goes by its own setting.
    Files.createDirectories(node.resolve("system/pipe/consensus/receiver"));
    configureV2();

    rig.start().drain();

    assertThat(rig.records()).isEmpty();
    assertThat(rig.warnings()).isEmpty();
    rig.set("replicated.inserts", "publish").set("name", "all").stop().start().drain();
    assertThat(rig.times()).hasSize(33);
  }

  @Test
  void aFollowerWhoseFilesAreOnlyInTheSlotIsNotWarnedOf() throws IOException {
    installFollower();
    rig.withoutThreads().start();
    RegionFolder region = RegionFolder.of(node, "vat89-7");
    region.remove();
    rig.watchers.deleted(region.path());
    rig.jobs.turn(ManualThreads.LINK);

    assertThat(rig.drain().warnings()).noneMatch(line -> line.contains("IoTConsensusV2"));
    assertThat(rig.gauge("vat89-7", "BytesBehind")).isZero();
  }

  @Test
  void aFollowersFirstInsertIsNotWarnedOfBeforeItsSeparatorIsLogged() throws IOException {
    installFollower();
    RegionFolder.of(node, "vat89-7").remove();
    RegionFolder.of(node, "root.sg-1").add(0, 0, unindexedRow().live());
    Files.createFile(
        Files.createDirectories(node.resolve("consensus/data_region/1_1")).resolve("2-0"));

    assertThat(rig.start().drain().warnings()).isEmpty();
  }

  private void install(String name) {
    node = Corpus.copy(name, home.resolve("data"));
    rig = new TaskRig(node).set("replicated.inserts", "skip").set("timestamp.precision", "ms");
  }

  private void installFollower() throws IOException {
    install("iotdb-2.0.10/replicated-node2");
    for (String other : List.of("root.probe73-4", "root.winch39.pump40-5", "rotor60-6")) {
      RegionFolder.of(node, other).remove();
    }
    RegionFolder.of(node, "vat89-7").delete(0); // It is empty, and so unproven.
    assertThat(node.resolveSibling("confignode")).doesNotExist();
  }

  private void hideV2Folders() throws IOException {
    Files.move(node.resolve("system/pipe"), home.resolve("elsewhere"));
  }

  private void configureV2() throws IOException {
    Files.writeString(
        Files.createDirectory(home.resolve("conf")).resolve("iotdb-system.properties"), V2_SETTING);
  }

  private static WalWriter unindexedRow() {
    return new WalWriter().segment(Entries.row(Entries.NO_INDEX, 1));
  }
}
