package io.iotdbwal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TagCondition;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.format.DataFileFuzzer.DeletionReader;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.States;
import io.iotdbwal.testing.WalWriter;
import io.iotdbwal.testing.Wire;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeletionFileTest {
  private static final long MIN = Long.MIN_VALUE;
  private static final long MAX = Long.MAX_VALUE;

  @Test
  void treeDeletesAreThoseOfTheStatements() throws IOException {
    MemoryFile file = RealFiles.of("iotdb-2.0.1-beta/deletes", "078869-1-0-0.tsfile.mods2");

    assertThat(deletes(file))
        .containsExactly(
            new TreeDelete("root.dryer14.**", 1, 3),
            new TreeDelete("root.dryer14.d3.*", 7, 9),
            new TreeDelete("root.dryer14.d0.s1", 12, 14),
            new TreeDelete("root.dryer14.*.s1", 16, 18),
            new TreeDelete("root.dryer14.d1.*", 18, 604800003),
            new TreeDelete("root.dryer14.d0.s2", 0, 6),
            new TreeDelete("root.dryer14.d0.s2", MIN, MAX),
            new TreeDelete("root.dryer14.d2.s0", MIN, MAX));
    assertThat(DeletionFile.readBinary(file, 0).entries())
        .allMatch(entry -> entry.beforeOffset() == Deletion.WHOLE_FILE);
  }

  @Test
  void tableDeletesAreThoseOfTheStatements() throws IOException {
    long t = 1660176100000L;

    assertThat(deletes(RealFiles.of("iotdb-2.0.12/table", "-3-0-0.tsfile.mods2")))
        .containsExactly(
            rows("belt35", t + 2000, t + 3000, TagCondition.is(1, "s1")),
            rows("belt35", t + 6000, t + 8000, TagCondition.is(2, null)),
            rows("press47", t + 4000, t + 6000),
            rows("belt35", MIN, MAX, TagCondition.is(1, "s1"), TagCondition.is(2, "v2")),
            new TableDelete("belt35", MIN, MAX, List.of(), null, List.of("flue30")),
            rows("brake44", MIN, MAX),
            rows(
                "belt35",
                t + 4000,
                t + 4000,
                new TagCondition(1, TagCondition.Test.NOT_NULL, null)));
  }

  @Test
  void textDeletesAreThoseOfTheStatementsUpToTheTsFilesEnd() throws IOException {
    long size = RealFiles.of("iotdb-1.3.3/compacted", ".tsfile").size();
    long t = 1674086500000L;

    assertThat(DeletionFile.readText(RealFiles.of("iotdb-1.3.3/compacted", ".mods"), 0).entries())
        .containsExactly(
            new Deletion(new TreeDelete("root.gear35.tank36.tank38", t + 12000, t + 14000), size),
            new Deletion(new TreeDelete("root.gear35.hoist42.belt45", t + 12000, t + 14000), size),
            new Deletion(new TreeDelete("root.gear35.**", t, t + 2000), size));
  }

  @Test
  void aRealTableDeleteEqualsTheOneInTheWal() throws IOException {
    Path node = States.dataNode("iotdb-2.0.12/part-wal");
    List<Change> logged = new ArrayList<>();
    for (Path wal : RealFiles.under(node.resolve("wal/valve31-3"), ".wal")) {
      for (Entry entry : MemoryFile.entries(RealFiles.walReader(wal), Integer.MAX_VALUE)) {
        if (entry.type() == EntryType.TABLE_DELETE) {
          logged.addAll(new EntryDecoder().decode(entry));
        }
      }
    }
    List<Change> kept = new ArrayList<>();
    for (Path file : RealFiles.under(node.resolve("data/sequence/valve31"), ".mods2")) {
      kept.addAll(deletes(RealFiles.open(file)));
    }

    assertThat(kept).hasSize(2).hasSameElementsAs(logged);
  }

  @Test
  void aListOfDevicesGivesWhatItGivesInTheWal() throws IOException {
    Wire devices = new Wire().i8(4).zvar(2).deviceId("t", "a").deviceId("t", null, "b");
    byte[] wal = new WalWriter().segment(Entries.tableDelete(1, devices, "c")).sealed();
    List<Change> logged = new EntryDecoder().decode(MemoryFile.entries(wal).get(0));

    assertThat(logged)
        .hasSize(2)
        .isEqualTo(deletes(binary(tableEntry().raw(devices.bytes()).zvar(1).vstr("c"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {".mods", ".mods2"})
  void aFileCutAnywhereGoesOnFromItsLastWholeEntry(String ending) throws IOException {
    DeletionReader reader =
        ending.equals(".mods") ? DeletionFile::readText : DeletionFile::readBinary;
    for (Path path : RealFiles.under(States.ROOT, ending)) {
      MemoryFile file = RealFiles.open(path);
      int size = file.visible;
      List<Deletion> all = reader.read(file, 0).entries();
      for (int length = 0; length <= size; length++) {
        file.visible = length;
        DeletionFile first = reader.read(file, 0);
        file.visible = size;
        DeletionFile rest = reader.read(file, first.end());

        assertThat(first.end()).isLessThanOrEqualTo(length);
        assertThat(first.entries()).isEqualTo(all.subList(0, first.entries().size()));
        assertThat(rest)
            .isEqualTo(new DeletionFile(all.subList(first.entries().size(), all.size()), size));
      }
    }
  }

  @Test
  void aFileOfManyBlocksIsReadFromItsMiddle() throws IOException {
    Wire entries = new Wire();
    for (int i = 0; i < 50_000; i++) {
      entries.i8(1).i64(i).i64(i).vstr("root.a.b");
    }
    MemoryFile file = binary(entries);

    DeletionFile read = DeletionFile.readBinary(file, file.size() / 2);

    assertThat(read.entries()).hasSize(25_000);
    assertThat(read.entries().get(0).delete().from()).isEqualTo(25_000);
    assertThat(read.entries().get(24_999).delete())
        .isEqualTo(new TreeDelete("root.a.b", 49_999, 49_999));
  }

  @Test
  void aPatternCanHoldCommasAndALineCanEndAsOnWindows() throws IOException {
    assertThat(DeletionFile.readText(text("DELETION,root.车间.`a,1,2`,9,-5,7\r\n"), 0).entries())
        .containsExactly(new Deletion(new TreeDelete("root.车间.`a,1,2`", -5, 7), 9));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DELETION,root.a.b,9,1                       | is not DELETION
          UPDATE,root.a.b,9,1,2                       | is not DELETION
          DELETION,root.a.b,-9,1,2                    | is not DELETION
          DELETION,root.a.b,9,1,9223372036854775808   | more than 64 bits
          DELETION,root.a.b,9,2,1                     | from 2 back to 1
          """)
  void aWrongLineIsReportedWithItsPlace(String line, String problem) {
    assertThatIOException()
        .isThrownBy(() -> DeletionFile.readText(text("DELETION,root.a.b,9,1,2\n" + line + "\n"), 0))
        .withMessageContainingAll("at byte 24", problem);
  }

  @Test
  void aLineThatIsNotTextIsRefused() {
    assertThatIOException()
        .isThrownBy(() -> DeletionFile.readText(binary(new Wire().i8(0xff, '\n')), 0))
        .withMessageContaining("not UTF-8");
    assertThatIOException()
        .isThrownBy(() -> DeletionFile.readText(new MemoryFile(new byte[2 << 20]), 0))
        .withMessageContaining("longer than");
  }

  @Test
  void aWrongEntryIsReportedWithItsPlace() {
    assertRefused(new Wire().i8(2), "kind 2");
    assertRefused(new Wire().i8(1).i64(0).i64(5).vstr(null), "length is -1");
    assertRefused(new Wire().i8(1).i64(0).i64(5).vstr(""), "path is empty");
    assertRefused(new Wire().i8(1).i64(0).i64(5).zvar(1 << 30), "length is 1073741824");
    assertRefused(new Wire().i8(1).i64(5).i64(0).vstr("root.a"), "from 5 back to 0");
    assertRefused(tableEntry().i8(6), "unknown predicate 6");
  }

  @Test
  void aFileThatIsShorterThanAnEarlierReadIsRefused() {
    assertThatIOException()
        .isThrownBy(() -> DeletionFile.readText(text("D"), 2))
        .withMessageContaining("cannot be read from byte 2");
  }

  @Test
  void whatWouldNotFitInMemoryIsRefused() {
    MemoryFile large = new MemoryFile(new byte[0]);
    large.visible = (64 << 20) + 1;
    int columns = 4 << 20;
    Wire dense = tableEntry().i8(0).zvar(columns).raw(new byte[columns]);

    assertThatIOException()
        .isThrownBy(() -> DeletionFile.readBinary(large, 0))
        .withMessageContaining("the limit is 67108864");
    assertThatIOException()
        .isThrownBy(() -> DeletionFile.readBinary(binary(dense), 0))
        .withMessageContaining("more than 4194304");
  }

  private static void assertRefused(Wire entry, String problem) {
    MemoryFile file = binary(tableEntry().i8(0).zvar(0).raw(entry.bytes()));
    assertThatIOException()
        .isThrownBy(() -> DeletionFile.readBinary(file, 0))
        .withMessageContainingAll("at byte 21", problem);
  }

  /** Up to its predicate. */
  private static Wire tableEntry() {
    return new Wire().i8(0).i64(0).i64(5).vstr("t");
  }

  private static TableDelete rows(String table, long from, long to, TagCondition... match) {
    return new TableDelete(table, from, to, List.of(match), null, List.of());
  }

  private static List<Delete> deletes(MemoryFile file) throws IOException {
    return DeletionFile.readBinary(file, 0).entries().stream().map(Deletion::delete).toList();
  }

  private static MemoryFile binary(Wire bytes) {
    return new MemoryFile(bytes.bytes());
  }

  private static MemoryFile text(String text) {
    return new MemoryFile(text.getBytes(StandardCharsets.UTF_8));
  }
}
