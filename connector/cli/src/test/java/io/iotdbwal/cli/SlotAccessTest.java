package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotKeeper;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Links that fail for one region, and folders of other users, as doctor and pin see them. */
class SlotAccessTest {
  private static final String TABLES = "kiln43-3";
  private static final String TREE = "root.mast24.press25-1";
  private static final int OTHER_USER = 54_321;

  @TempDir Path home;
  private Path slot;
  private DataNode node;
  private ConnectorConfig config;

  @BeforeEach
  void install() throws IOException {
    Path dir = Corpus.copy("iotdb-2.0.10/fragments", home);
    config = new ConnectorConfig(Map.of("name", "plant", "iotdb.datanode.dir", dir.toString()));
    node = config.dataNode(Disk.LOCAL);
    slot = home.resolve("wal-slots/plant");
  }

  @Test
  void doctorNamesEachRegionWhoseNewestFileCannotBeLinked() throws IOException {
    for (Path folder : node.regions(Disk.LOCAL).values()) {
      String region = folder.getFileName().toString();
      Path newest = newest(folder);

      assertThat(failuresIfRefused((file, link) -> file.equals(newest)))
          .singleElement()
          .asString()
          .contains("Region \"" + region + "\"", newest.toString(), "Operation not permitted");
    }
  }

  @Test
  void doctorNamesARegionWhoseSlotFolderTakesNoLinkAndLeavesTheSlotAsItWas() throws Exception {
    fillSlot();
    List<String> before = Run.tree(home);
    Path generation = slot.resolve("regions/" + TABLES + "/0");

    assertThat(failuresIfRefused((file, link) -> link.startsWith(generation)))
        .singleElement()
        .asString()
        .contains("Region \"" + TABLES + "\"", "into the slot \"" + generation + "\"");
    assertThat(Run.tree(home)).isEqualTo(before);
  }

  @Test
  void doctorWarnsUnlessItRunsAsTheOwnerOfTheWal() throws IOException {
    Findings findings = new Findings();
    new SlotAccessChecks(findings, Disk.LOCAL, node, List.of(slot), Owners.of(home)).walOwner();
    assertThat(print(findings)).contains("Warnings: 0");

    new SlotAccessChecks(findings, Disk.LOCAL, node, List.of(slot), "guest").walOwner();
    assertThat(print(findings)).contains("Warnings: 1", "This is user \"guest\"", "next file");
  }

  @Test
  void doctorAsRootFindsAFolderThatRootMadeAndItsRemedyWorks() throws Exception {
    fillSlot();
    giveAway(home);
    Files.setAttribute(slot.resolve("regions/" + TREE), "unix:uid", 0);
    List<String> before = Run.tree(home);

    Run run = command("doctor");

    assertThat(run.rows())
        .anyMatch(row -> row.startsWith("WARN user"))
        .anyMatch(row -> row.startsWith("FAIL slot") && row.contains(TREE));
    assertThat(run.out()).doesNotContain("Set slot.dir");
    assertThat(Run.tree(home)).isEqualTo(before);

    String chown = run.out().replaceFirst("(?s).*As root: ([^\n]*).*", "$1");
    assertThat(new ProcessBuilder("sh", "-c", chown).inheritIO().start().waitFor()).isZero();
    assertThat(command("doctor").rows()).anyMatch(row -> row.startsWith("ok slot"));
  }

  @Test
  void doctorAsRootFindsResyncStateThatTheWorkerCannotWrite() throws Exception {
    fillSlot();
    giveAway(home);
    Files.createDirectory(slot.resolve("resync"));

    assertThat(command("doctor").rows())
        .anyMatch(row -> row.startsWith("FAIL slot") && row.contains("plant/resync"));
  }

  @Test
  void pinAsRootRefusesAnotherUsersSlot() throws Exception {
    fillSlot();
    giveAway(slot);
    List<String> before = Run.tree(home);

    command("pin").assertRefused("belongs to user \"" + OTHER_USER, "Run pin as");
    assertThat(Run.tree(home)).isEqualTo(before);
  }

  @Test
  void pinAsRootCreatesNoSlotBesideAnotherUsersDataNode() throws IOException {
    giveAway(node.dir());

    command("pin").assertRefused("The WAL belongs to user", "create the slot's folder first");
    assertThat(slot.getParent()).doesNotExist();

    Files.createDirectories(slot);
    assertRootMayPin();
  }

  @Test
  void pinAsRootCreatesNoSlotInAFolderThatWasMadeForAnotherUser() throws IOException {
    giveAway(Files.createDirectory(slot.getParent()));

    command("pin").assertRefused("wal-slots\" belongs to user");
    assertThat(slot).doesNotExist();
  }

  @Test
  void pinAsRootServesAnIotdbThatRunsAsRootOnAVolumeOfTheHostsUser() throws IOException {
    assumeRoot();
    for (Path volume : List.of(home, node.dir(), node.walDirs().get(0))) {
      Files.setAttribute(volume, "unix:uid", OTHER_USER);
    }

    assertRootMayPin();
  }

  private void assertRootMayPin() {
    assertThatCode(() -> Owners.requireSlotIsRoots(Disk.LOCAL, node, List.of(slot)))
        .doesNotThrowAnyException();
  }

  private List<String> failuresIfRefused(BiPredicate<Path, Path> fileAndLink) {
    FaultyDisk disk = new FaultyDisk();
    disk.pretendSpace(1L << 40, 1L << 39);
    disk.failLinks(fileAndLink, new FileSystemException(null, null, "Operation not permitted"));
    Findings findings = new Findings();
    SlotChecks.run(findings, disk, node, config, null);
    return print(findings).lines().filter(line -> line.startsWith("FAIL")).toList();
  }

  private Run command(String name) {
    return Run.of(name, "--set=name=plant", "--set=iotdb.datanode.dir=" + node.dir());
  }

  private void fillSlot() throws Exception {
    SlotKeeper.start(Slot.open(Disk.LOCAL, node, config.slot()), Platform.SYSTEM, Keeper.Kind.PIN)
        .close();
  }

  private static Path newest(Path folder) throws IOException {
    RegionFolder region = new RegionFolder(folder);
    return region.file(region.files().lastKey());
  }

  private static String print(Findings findings) {
    StringWriter text = new StringWriter();
    findings.print(new PrintWriter(text));
    return text.toString();
  }

  private static void giveAway(Path folder) throws IOException {
    assumeRoot();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.toList()) {
        Files.setAttribute(path, "unix:uid", OTHER_USER);
      }
    }
  }

  private static void assumeRoot() {
    assumeTrue(Owners.currentUser().equals(Owners.ROOT), "only root can give files away");
  }
}
