package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.io.Text;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Offsets that an operator has changed, on a real server's log. */
class ChangedOffsetTest {
  private static final String CLUSTER = "cb75221c-b908-4d43-9c8e-de903fe1eba3";
  private static final String OTHER_CLUSTER = "00000000-b908-4d43-9c8e-de903fe1eba3";
  private static final String REGION = "kiln43-3";
  private static final String PARTITION = CLUSTER + "/1/" + REGION;

  @TempDir Path dir;
  private final Map<String, String> settings = new HashMap<>(Map.of("name", "plant"));
  private Path node;
  private RegionFolder folder;
  private TaskRig rig;

  @BeforeEach
  void copyLog() {
    node = Corpus.copy("iotdb-2.0.10/fragments", dir);
    folder = RegionFolder.of(node, REGION);
    settings.put("iotdb.datanode.dir", node.toString());
    rig = new TaskRig(node).withoutThreads();
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"CLUSTER_ID/1/" + REGION, OTHER_CLUSTER + "/1/" + REGION, CLUSTER + "/2/kiln43-4"})
  void anotherClusterOrNodeIsRefusedWhereTheSlotIs(String partition) {
    publishAll();

    assertRefused(partition, at(3, 0), "does not name DataNode", Text.quote(PARTITION));
  }

  @ParameterizedTest
  @ValueSource(strings = {"link", "off"})
  void withoutTheSlotOnlyWhatCanBeNoClustersIdIsRefused(String mode) {
    useSlot(mode);

    assertRefused("CLUSTER_ID/1/" + REGION, at(3, 0), Text.quote(PARTITION));
    alter(CLUSTER + "/2/root.elsewhere-7", at(900, 0));
    alter(OTHER_CLUSTER + "/1/" + REGION, at(900, 0));

    assertThat(rig.warnings())
        .hasSize(2)
        .allMatch(line -> line.contains("cannot check") && line.contains(CLUSTER + "/1\""));
    assertThat(dir.resolve("wal-slots")).doesNotExist();
  }

  @Test
  void aWorkerWithoutTheFolderWarns() {
    settings.put("iotdb.datanode.dir", dir.resolve("none").toString());

    alter(PARTITION, at(900, 0));

    assertThat(rig.warnings())
        .singleElement()
        .asString()
        .contains("cannot check", PARTITION, "does not exist on this machine");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kiln43-33", "kiln43-12345678901"})
  void anUnknownRegionIsRefusedWithTheNearest(String region) {
    assertRefused(
        CLUSTER + "/1/" + region,
        at(3, 0),
        "has no region " + Text.quote(region),
        Text.quote(PARTITION));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          link | 900 | 0  | Region "kiln43-3" has no file 900. Its files are 1, 3 to 10
          off  | 11  | 0  | Region "kiln43-3" has no file 11. Its files are 1, 3 to 10
          link | 0   | 0  | Region "kiln43-3" has no file 0. Its files are 1, 3 to 10
          off  | 2   | 0  | Region "kiln43-3" has no file 2. Its files are 1, 3 to 10
          link | 1   | 10 | File 1 of region "kiln43-3" has 9 entries, so entry must be from 0 to 9, not 10
          off  | 10  | 1  | File 10 of region "kiln43-3" has 0 entries, so entry must be from 0 to 0, not 1
          """)
  void aPlaceThatDoesNotExistIsRefusedAndElseFailsTheTask(
      String mode, long file, long entry, String problem) throws IOException {
    useSlot(mode);
    folder.delete(0, 2);

    assertRefused(PARTITION, at(file, entry), problem + ". ");

    rig.offsets.put(Map.of("wal", PARTITION), at(file, entry));
    assertThatThrownBy(rig::start).hasMessageContaining(problem + ". Stop the connector");
    rig.offsets.put(Map.of("wal", PARTITION), at(3, 0));
    rig.start().drain();
    assertThat(rig.gaps()).isEmpty();
    assertThat(CorpusCopy.byRegion(rig.records()).get(REGION))
        .isNotEmpty()
        .allMatch(record -> record.at("/source/epoch").asLong() == 0);
  }

  @Test
  void aStoredOffsetWhoseFileWasEditedIsChecked() {
    publishAll();
    Map<String, Object> edited = stored();
    edited.put("file", 900);

    assertRefused(PARTITION, edited, "has no file 900");
    rig.offsets.put(Map.of("wal", PARTITION), edited);
    assertThatThrownBy(rig::start).hasMessageContaining("has no file 900");
  }

  @Test
  void aStoredOffsetWhoseEntryWasEditedIsChecked() {
    publishAll();
    Map<String, Object> edited = stored();
    edited.put("entry", 99);

    assertRefused(PARTITION, edited, "not 99");
  }

  @Test
  void aFileMayBeEnteredAnywhereUpToItsEnd() throws IOException {
    alter(PARTITION, at(1, 0));
    alter(PARTITION, at(1, 9));
    alter(PARTITION, at(10, 0));
    folder.cut(1, 1); // With no footer, the entries must be counted.
    alter(PARTITION, at(1, 9));

    assertRefused(PARTITION, at(1, 10), "has 9 entries");
    assertThat(rig.warnings()).isEmpty();
  }

  @Test
  void aFileOrRegionThatOnlyTheSlotHasIsAccepted() throws IOException {
    publishAll();
    folder.remove();

    alter(PARTITION, at(1, 9));

    assertThat(rig.warnings()).isEmpty();
    assertRefused(PARTITION, at(11, 0), "Its files are 0 to 10");
  }

  @Test
  void anEvictedFileIsRefused() throws IOException {
    publishAll();
    folder.delete(0);
    Path link = dir.resolve("wal-slots/plant/regions/kiln43-3/0/_0-0-1.wal");
    Files.delete(link);
    Files.writeString(link.resolveSibling("_0-0-1.wal.note"), "entries=10\n");

    assertRefused(PARTITION, at(0, 0), "the slot has evicted it. Its files are 1 to 10");
  }

  @ParameterizedTest
  @ValueSource(strings = {"region removed", "file deleted", "file cut back", "node replaced"})
  void aStoredOffsetPassesWhateverHasHappenedSince(String event) throws IOException {
    useSlot("off");
    folder.delete(2, 3, 4, 5, 6, 7, 8, 9, 10);
    publishAll();
    Map<String, Object> offset = stored();
    assertThat(offset).containsEntry("file", 1L).containsEntry("entry", 9L);
    String partition = event.equals("node replaced") ? "old/1/" + REGION : PARTITION;
    switch (event) {
      case "region removed" -> folder.remove();
      case "file deleted" -> folder.delete(1);
      case "file cut back" -> folder.cut(1, 700);
      default -> assertThat(partition).isNotEqualTo(PARTITION);
    }

    alter(partition, offset);
    offset.keySet().removeAll(List.of("file_gap", "file_gap_entries", "wal_gap", "unproven_files"));
    alter(partition, offset);

    assertThat(rig.warnings()).hasSize(2).allMatch(line -> line.contains("is accepted"));
    assertRefused(partition, at(1, 9), "No offset was changed");
  }

  @Test
  void anyPartitionMayBeErased() {
    publishAll();

    alter("CLUSTER_ID/1/root.sg-1", null);
    alter(PARTITION, null);

    assertThat(rig.warnings()).isEmpty();
  }

  private void useSlot(String mode) {
    settings.put("slot.mode", mode);
    rig.set("slot.mode", mode);
  }

  private void publishAll() {
    rig.start().drain().commit().stop();
  }

  private Map<String, Object> stored() {
    return new HashMap<>(rig.offsets.offset(Map.of("wal", PARTITION)));
  }

  private static Map<String, ?> at(long file, long entry) {
    return Map.of("file", file, "entry", entry);
  }

  private void alter(String partition, Map<String, ?> offset) {
    Map<Map<String, ?>, Map<String, ?>> offsets =
        Collections.singletonMap(Map.of("wal", partition), offset);
    assertThat(new IoTDBWalSourceConnector().alterOffsets(settings, offsets)).isTrue();
  }

  private void assertRefused(String partition, Map<String, ?> offset, String... words) {
    assertThatThrownBy(() -> alter(partition, offset))
        .isInstanceOf(ConnectException.class)
        .hasMessageContainingAll(words);
  }
}
