package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotKeeper;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class InspectTest {
  private static final String CASE = "iotdb-2.0.10/fragments";
  private static final String ROW = "kiln43-3 _1-4-1.wal V2 1419 (4,6] 9 7 sealed";

  @TempDir Path temp;

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.Corpus#cases")
  void healthyFilesHaveNoProblem(String name) throws IOException {
    long files =
        Pattern.compile("(?m)^\\S+/_\\S+\\.wal ")
            .matcher(Files.readString(Corpus.ROOT.resolve(name + "/entries.txt")))
            .results()
            .count();

    Run run = Run.of("inspect", Corpus.dataNode(name));

    assertThat(run.rows()).endsWith("Files: " + files + ". With a problem: 0.");
    assertThat(run.out()).contains(name.matches(".*(-v3-|-2\\.0\\.12/).*") ? " V3 " : " V2 ");
  }

  @Test
  void everyKindOfPathGivesTheSameRow() {
    Path node = Corpus.dataNode(CASE);
    for (String path : List.of("..", ".", "wal", "wal/kiln43-3", "wal/kiln43-3/_1-4-1.wal")) {
      assertThat(Run.of("inspect", node.resolve(path)).rows()).as(path).contains(ROW);
    }
    assertThat(Run.of("inspect", node.resolve("wal/kiln43-3")).rows())
        .startsWith("REGION FILE FORMAT BYTES INDEXES ENTRIES CHANGES STATE")
        .containsSequence(
            "kiln43-3 _9-22-0.wal V2 74 (22,22] 1 0 sealed",
            "kiln43-3 _10-22-1.wal V2 6 (22,?] 0 0 live");
  }

  @Test
  void badFilesAreRows() throws IOException {
    Path region = Corpus.copy(CASE, temp).resolve("wal/kiln43-3");
    cut(region.resolve("_0-0-1.wal"), 700);
    cut(region.resolve("_1-4-1.wal"), 1409);
    cut(region.resolve("_2-6-1.wal"), 0);
    Files.writeString(region.resolve("_3-9-1.wal"), "V9-WAL and more");
    Files.writeString(region.resolve("_4-9-1.wal"), "just some text");
    Files.delete(region.resolve("_5-10-1.wal"));
    Files.delete(region.resolve("_6-12-1.wal"));
    Files.delete(region.resolve("_7-15-1.wal"));
    Files.createDirectory(region.resolve("_7-15-1.wal"));
    Files.createDirectory(region.resolveSibling("new\nline-9"));

    Run run = Run.of("inspect", region.getParent());

    assertThat(run.status()).isZero();
    List<String> rows = run.rows();
    assertThat(rows.get(1)).contains("_0-0-1.wal V2 700 (0,4]", "truncated: it ends inside entry");
    assertThat(rows.get(2)).endsWith("9 7 sealed: its entries are whole, but not its footer");
    assertThat(rows.get(3)).endsWith("_2-6-1.wal - 0 (6,9] 0 0 empty");
    assertThat(rows.get(4)).contains("- - unsupported: its format is V9-WAL");
    assertThat(rows.get(5)).contains("(9,?] 0 0 damaged: at entry 0");
    assertThat(rows.get(6)).endsWith("absent: versions 5 to 6");
    assertThat(rows.get(7)).contains("_7-15-1.wal", "unreadable");
    assertThat(rows)
        .contains("\"new\\u000aline-9\" - - - - - - no files")
        .endsWith("Files: 20. With a problem: 4.");
  }

  @Test
  void slotShowsLinksAndEvictedFiles() throws Exception {
    DataNode node = DataNode.open(Disk.LOCAL, Corpus.copy(CASE, temp), List.of());
    Slot slot = Slot.open(Disk.LOCAL, node, new SlotSettings("plant", List.of(), 0, 0, 100));
    Path root = slot.roots().get(0);
    try (SlotKeeper keeper = SlotKeeper.start(slot, Platform.SYSTEM, Keeper.Kind.PIN)) {
      Files.delete(node.dir().resolve("wal/kiln43-3/_0-0-1.wal"));
      Awaitility.await()
          .until(() -> Files.notExists(root.resolve("regions/kiln43-3/0/_0-0-1.wal")));
    }

    assertThat(Run.of("inspect", root).rows())
        .containsSequence(
            "kiln43-3/0 _0-0-1.wal - - (0,4] 10 - evicted: the slot was at its limit",
            ROW.replace("kiln43-3", "kiln43-3/0"));
  }

  @Test
  void whatHoldsNoWalIsRefused() {
    Run.of("inspect", temp).assertRefused("holds no WAL file");
    Run.of("inspect", temp.resolve("none")).assertRefused("does not exist");
    Run.of(
            "inspect",
            Corpus.dataNode("iotdb-2.0.10/table-types").resolve("wal/coil19-3/_0.checkpoint"))
        .assertRefused("is not a WAL file");
  }

  private static void cut(Path file, int length) throws IOException {
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));
  }
}
