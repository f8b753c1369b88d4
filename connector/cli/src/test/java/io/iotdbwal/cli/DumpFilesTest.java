package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.Epoch;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotKeeper;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code dump} of a slot, a folder of WAL files and one file. */
class DumpFilesTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String CASE = "iotdb-2.0.10/fragments";
  private static final String REGION = "kiln43-3";
  private static final String LINKS = "regions/" + REGION + "/0";
  private static final Path FOLDER = Corpus.dataNode(CASE).resolve("wal").resolve(REGION);

  @TempDir Path temp;

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.Corpus#cases")
  void aSlotGivesTheRecordsOfItsNodeAndIsNotChanged(String name) throws Exception {
    Path node = Corpus.copy(name, temp);
    Path slot = fillSlot(node).roots().get(0);
    List<String> before = Run.tree(temp);

    Run run = Run.of("dump", slot);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err()).isEmpty();
    assertThat(run.out().lines())
        .containsExactlyInAnyOrderElementsOf(
            Run.of("dump", node, "--set=name=plant").out().lines().toList());
    assertThat(Run.tree(temp)).isEqualTo(before);
  }

  @Test
  void eachFolderOfARegionAndItsFilesOneByOneGiveTheSameRecords() throws Exception {
    Path slot = fillSlot(Corpus.copy(CASE, temp)).roots().get(0);
    List<String> expected = ofRegion(dump(Corpus.dataNode(CASE)));

    assertThat(dump(FOLDER)).isNotEmpty().isEqualTo(expected);
    assertThat(dump(slot.resolve(LINKS))).isEqualTo(expected);
    assertThat(dump(slot.resolve(LINKS).getParent())).isEqualTo(expected);
    List<String> oneByOne = new ArrayList<>();
    for (long version : new RegionFolder(FOLDER).files().keySet()) {
      oneByOne.addAll(dump(new RegionFolder(FOLDER).file(version)));
    }
    assertThat(oneByOne).isEqualTo(withoutTagNames(expected));
  }

  @Test
  void theLogIsPrintedWhateverTheSettingsSayOfSnapshots() {
    Path config = Path.of(System.getProperty("iotdbwal.root"), "config/connector.json");

    Run run = Run.of("dump", FOLDER, "--config", config, "--set=start.position=latest");

    assertThat(run.status()).as(run.err()).isZero();
    Run log =
        Run.of("dump", Corpus.dataNode(CASE), "--config", config, "--set=snapshot.mode=no_data");
    assertThat(run.out().lines())
        .isNotEmpty()
        .containsExactlyElementsOf(ofRegion(log.out().lines().toList()));
  }

  @Test
  void aSlotNeedsNoNodeAndBeginsAtItsOldestFile() throws Exception {
    Path slot = fillSlot(Corpus.copy(CASE, temp.resolve("host"))).roots().get(0);
    Path moved = Files.move(slot, temp.resolve("moved"));
    new RegionFolder(moved.resolve(LINKS)).delete(0, 1, 2, 3, 4);

    Run run = Run.of("dump", moved.resolve(LINKS), "--set=timestamp.precision=ms");

    assertThat(run.status()).isZero();
    assertThat(run.out().lines()).containsExactlyElementsOf(ofFiles("5|6|7|8"));
  }

  @Test
  void aHoleInASlotIsAGapUnlessTheConnectorHasPassedIt() throws Exception {
    Slot slot = fillSlot(Corpus.copy(CASE, temp));
    Path links = slot.roots().get(0).resolve(LINKS);
    new RegionFolder(links).delete(1, 2, 7);
    slot.store(Region.parse(REGION)).epochs().write(null, new Epoch(0, 0, 0, -1, 5, 1));

    Run run = Run.of("dump", links);

    assertThat(run.status()).isEqualTo(3);
    assertThat(gaps(run)).singleElement().asString().contains("\"version\":7", "\"missing\"");
    assertThat(run.err()).contains("the files between 0 and 3, which the connector has passed");
    assertThat(records(run)).isEqualTo(withoutTagNames(ofFiles("0|3|4|5|6|8")));
  }

  @Test
  void anEvictedFileIsAGap() throws Exception {
    DataNode node = DataNode.open(Disk.LOCAL, Corpus.copy(CASE, temp), List.of());
    Slot slot = Slot.open(Disk.LOCAL, node, new SlotSettings("plant", List.of(), 0, 0, 100));
    Path links = slot.roots().get(0).resolve(LINKS);
    try (SlotKeeper keeper = SlotKeeper.start(slot, Platform.SYSTEM, Keeper.Kind.PIN)) {
      RegionFolder.of(node.dir(), REGION).delete(0);
      Awaitility.await().until(() -> Files.notExists(links.resolve("_0-0-1.wal")));
    }

    Run folder = Run.of("dump", links);
    Run note = Run.of("dump", links.resolve("_0-0-1.wal.note"));

    for (Run run : List.of(folder, note)) {
      assertThat(run.status()).isEqualTo(3);
      assertThat(gaps(run))
          .singleElement()
          .asString()
          .contains("\"slot_limit\"", "\"known_entries\":10");
    }
    assertThat(records(folder)).isEqualTo(ofFiles("[1-9]"));
  }

  @Test
  void evidenceIsReadFileByFileAndOnlyWhenItIsNamed() throws Exception {
    Path slot = fillSlot(Corpus.copy(CASE, temp)).roots().get(0);
    List<String> withoutEvidence = dump(slot);
    Path evidence = Files.createDirectories(slot.resolve("evidence/" + REGION + "/0"));
    for (String name : List.of("_1-4-1.wal", "_6-12-1.wal")) {
      Files.createLink(evidence.resolve(name), slot.resolve(LINKS).resolve(name));
    }

    assertThat(dump(slot.resolve("evidence"))).isEqualTo(ofFiles("1|6"));
    Run whole = Run.of("dump", slot);
    assertThat(whole.out().lines()).containsExactlyElementsOf(withoutEvidence);
    assertThat(whole.err()).contains("evidence is left out");
  }

  @Test
  void aCopiedFileNeedsItsRegionAndItsName() throws Exception {
    Path copy = Files.copy(FOLDER.resolve("_1-4-1.wal"), temp.resolve("_1-4-1.wal"));
    Path file = Files.move(copy, Files.createDirectory(temp.resolve("in")).resolve("_1-4-1.wal"));

    Run.of("dump", file).assertRefused("its database's name", "--region root.plant-1");
    Run.of("dump", file, "--region=kiln43").assertRefused("\"kiln43\" is not the name");
    Run run =
        Run.of(
            "dump", file, "--region", REGION, "--set=timestamp.precision=ms", "--set=name=plant");

    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("cluster \"unknown\" and node 0", REGION);
    String cluster = JSON.readTree(ofFiles("1").get(0)).at("/value/source/cluster").asText();
    assertThat(run.out().lines())
        .containsExactlyElementsOf(
            ofFiles("1").stream()
                .map(line -> line.replace(cluster + "/1", "unknown/0").replace(cluster, "unknown"))
                .map(line -> line.replace("\"node\":1", "\"node\":0"))
                .toList());
    Run.of("dump", Files.move(file, temp.resolve("copy.wal"))).assertRefused("original name");
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 700, 1000})
  void aTruncatedFileIsPrintedAsFarAsItGoes(int length) throws Exception {
    Path file = Corpus.copy(CASE, temp).resolve("wal/" + REGION + "/_0-0-1.wal");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));

    Run run = Run.of("dump", file, "--set=name=plant");

    assertThat(run.status()).isEqualTo(3);
    assertThat(run.err()).contains("_0-0-1.wal\" is truncated", "it ends inside entry");
    assertThat(gaps(run)).singleElement().asString().contains("\"truncated\"");
    int whole = Integer.parseInt(run.err().replaceFirst("(?s).*inside entry (\\d+).*", "$1"));
    assertThat(records(run))
        .isNotEmpty()
        .isEqualTo(
            ofFiles("0").stream()
                .filter(
                    line ->
                        Integer.parseInt(line.replaceFirst(".*\"entry\":(\\d+).*", "$1")) < whole)
                .toList());
  }

  @Test
  void aCopyOfALiveFileIsPrintedWithAWarning() throws Exception {
    Path wal = Corpus.dataNode("iotdb-2.0.10/live").resolve("wal");
    RegionFolder region =
        new RegionFolder(wal.resolve(Disk.LOCAL.list(wal).stream().sorted().toList().get(0)));
    Path live = region.file(region.files().lastKey());
    Path copy = Files.createDirectory(temp.resolve(region.name())).resolve(live.getFileName());

    Run run = Run.of("dump", Files.copy(live, copy));

    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("it has no end marker");
    assertThat(run.out().lines()).isNotEmpty().hasSameSizeAs(dump(live));
  }

  @Test
  void whatWouldPrintNothingOrTheWrongRegionIsRefused() throws Exception {
    Path node = RegionFolder.emptyDataNode(temp);

    Run.of("dump", fillSlot(node).roots().get(0)).assertRefused("holds no WAL file");
    Run.of("dump", FOLDER, "--set=database.exclude.list=kiln43").assertRefused("leave out");
    Run.of("dump", FOLDER, "--region=other-1").assertRefused("are of region \"kiln43-3\"");
    Run.of("dump", node, "--region", REGION).assertRefused("name its folder under wal/");
    Run.of("dump", FOLDER.resolve("_0.checkpoint")).assertRefused("is not a WAL file");
  }

  private static Slot fillSlot(Path dataNode) throws Exception {
    DataNode node = DataNode.open(Disk.LOCAL, dataNode, List.of());
    Slot slot = Slot.open(Disk.LOCAL, node, new SlotSettings("plant", List.of(), 1 << 30, 0, 100));
    SlotKeeper.start(slot, Platform.SYSTEM, Keeper.Kind.PIN).close();
    return slot;
  }

  private static List<String> dump(Path path) {
    Run run = Run.of("dump", path, "--set=name=plant");
    assertThat(run.err()).isEmpty();
    assertThat(run.status()).as(run.out()).isZero();
    return run.out().lines().toList();
  }

  /** The region's records from the files whose version ids match. */
  private static List<String> ofFiles(String versions) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String line : dump(Corpus.dataNode(CASE))) {
      JsonNode source = JSON.readTree(line).at("/value/source");
      if (source.get("region").asText().equals(REGION)
          && source.get("file").asText().matches(versions)) {
        lines.add(line);
      }
    }
    assertThat(lines).isNotEmpty();
    return lines;
  }

  /** Only the inserts in earlier files prove the tag names of the deletes in files 7 and 8. */
  private static List<String> withoutTagNames(List<String> lines) {
    return lines.stream()
        .map(
            line ->
                line.matches(".*\"file\":[78],.*")
                    ? line.replaceAll("\"name\":\"\\w+\"", "\"name\":null")
                    : line)
        .toList();
  }

  private static List<String> ofRegion(List<String> lines) {
    return lines.stream().filter(line -> line.contains(REGION)).toList();
  }

  private static List<String> gaps(Run run) {
    return run.out().lines().filter(line -> line.contains("\"iotdb-gaps\"")).toList();
  }

  private static List<String> records(Run run) {
    return run.out().lines().filter(line -> !line.contains("\"iotdb-gaps\"")).toList();
  }
}
