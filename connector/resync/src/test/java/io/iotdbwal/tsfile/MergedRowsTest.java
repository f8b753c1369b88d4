package io.iotdbwal.tsfile;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.testing.TsFileBuilder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergedRowsTest {
  private static final String DEVICE = "root.sg.d";

  private final Region tree = new Region("root.sg");

  private static long bytesRead(Region region, int file) {
    return ((MemoryFile) region.files.get(file).content()).bytesRead;
  }

  private static TsFileBuilder series(long from, long to) throws IOException {
    TsFileBuilder file = new TsFileBuilder().compression("UNCOMPRESSED").pageRows(5000);
    LongStream.range(from, to).forEach(time -> file.row(DEVICE, time, Map.of("s", time)));
    return file;
  }

  @Test
  void smallPagesAndFilesAreJoinedIntoFullBatchesThatShareTheirColumns() throws IOException {
    for (int file = 0; file < 25; file++) {
      tree.add(series(file * 100, file * 100 + 100).pageRows(7));
    }

    List<Insert> inserts = tree.inserts();

    assertThat(inserts).map(Insert::rows).containsExactly(1024, 1024, 452);
    assertThat(inserts.get(2).columns()).isSameAs(inserts.get(0).columns());
  }

  @Test
  void batchHoldsAboutAMegabyteButAtLeastOneRow() throws IOException {
    TsFileBuilder file = new TsFileBuilder();
    for (long time = 0; time < 5; time++) {
      file.row(DEVICE, time, Map.of("s", new byte[time == 2 ? 2_000_000 : 400_000]));
    }

    assertThat(tree.add(file).inserts()).map(Insert::rows).containsExactly(2, 1, 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void wideDeviceComesInWholeRows(boolean aligned) throws IOException {
    Map<String, Long> row =
        LongStream.range(0, 1500).boxed().collect(Collectors.toMap(i -> "s" + i, i -> i));
    for (int part = 0; part < 4; part++) {
      TsFileBuilder file = new TsFileBuilder().aligned(aligned);
      LongStream.range(part * 30, part * 30 + 30).forEach(time -> file.row(DEVICE, time, row));
      tree.add(file);
    }

    List<Insert> inserts = tree.inserts();

    assertThat(inserts.stream().mapToInt(Insert::rows).sum()).isEqualTo(120);
    for (Insert insert : inserts) {
      assertThat(insert.columns()).hasSize(1500);
      assertThat(insert.rows() * 1500 * Long.BYTES).isLessThanOrEqualTo(1 << 20);
    }
    assertThat(tree.cells(inserts))
        .hasSize(120 * 1500)
        .allMatch(cell -> cell.column().equals("s" + cell.value()));
  }

  @Test
  void batchEndsWhereATypeChanges() throws IOException {
    tree.add(series(0, 5)).add(new TsFileBuilder().row(DEVICE, 2, Map.of("s", 2.5)));

    List<Insert> inserts = tree.inserts();

    assertThat(inserts).map(Insert::rows).containsExactly(2, 1, 2);
    assertThat(inserts.get(1).bits(0, 0)).isEqualTo(Double.doubleToRawLongBits(2.5));
    assertThat(inserts.get(2).value(0, 0)).isEqualTo(3L);
  }

  @Test
  void textKeepsItsBytes() throws IOException {
    byte[] invalid = {0x41, (byte) 0xc3};
    Map<String, TsFileBuilder.Value> text =
        Map.of("s", new TsFileBuilder.Value(DataType.TEXT, invalid));
    tree.add(new TsFileBuilder().row(DEVICE, 1, text))
        .log(1, Rows.of(DeviceId.ofPath(DEVICE), List.of(), 2, text));

    Insert insert = tree.inserts().get(0);

    for (int row = 0; row < 2; row++) {
      assertThat(insert.textBytes(row, 0)).isEqualTo(invalid);
      assertThat(insert.length(row, 0)).isEqualTo(2);
      assertThat(insert.value(row, 0)).isEqualTo(new String(invalid, StandardCharsets.UTF_8));
    }
  }

  @Test
  void tagsAreNamedByTheSourcesThatHaveTheRows() throws IOException {
    DeviceId device = new DeviceId(true, "t", List.of("x"));
    Delete drop = new TableDelete("t", Long.MIN_VALUE, 1, List.of(), null, List.of());
    Region region =
        new Region("db")
            .add(new TsFileBuilder().table("t", "a").row(device, 2, Map.of("s", 1)))
            .add(
                new TsFileBuilder().table("t", "dropped", "too").row(device, 1, Map.of("s", 1)),
                drop)
            .add(new TsFileBuilder().table("t", "a", "added").row(device, 3, Map.of("s", 1)))
            .log(1, Rows.of(device, List.of("other"), 4, Map.of()));

    List<Insert> inserts = region.inserts();

    assertThat(inserts)
        .map(Rows::tagNames)
        .containsExactly(List.of("a", "added"), List.of("other"));
    assertThat(inserts).map(Insert::rows).containsExactly(2, 1);
    assertThat(inserts).map(Rows::device).containsOnly(device);
  }

  @Test
  void pagesAreReadOnlyIfWantedAndWhenDue() throws IOException {
    tree.add(series(0, 50_000)).add(series(50_000, 100_000));
    MergedRows rows = tree.merge(new RowKey(DeviceId.ofPath(DEVICE), 45_000));
    assertThat(bytesRead(tree, 0)).isZero();

    Insert first = null;
    while (first == null) {
      first = rows.next();
    }

    assertThat(first.time(0)).isEqualTo(45_000);
    assertThat(bytesRead(tree, 0)).isLessThan(tree.files.get(0).content().size() / 3);
    assertThat(bytesRead(tree, 1)).isLessThan(10_000);
  }

  /** With a level after the device's number, each device has a root node of its own. */
  @ParameterizedTest
  @ValueSource(strings = {"root.sg.d%04d", "root.sg.d%04d.x"})
  void resumingDescendsTheIndex(String form) throws IOException {
    TsFileBuilder file = new TsFileBuilder();
    IntStream.range(0, 2000).forEach(i -> file.row(form.formatted(i), 1, Map.of("s", i)));
    tree.add(file);

    for (int first : new int[] {0, 255, 256, 257, 1999}) {
      MergedRows rows = tree.merge(new RowKey(DeviceId.ofPath(form.formatted(first)), 1));
      Insert insert = null;
      for (int step = 0; step < 10 && insert == null; step++) {
        insert = rows.next();
      }

      assertThat(insert.value(0, 0)).isEqualTo(first);
      assertThat(Region.drain(rows)).hasSize(1999 - first);
    }
  }

  @Test
  void resumePointMovesOverWorkThatGivesNoRows() throws IOException {
    TsFileBuilder file =
        series(0, 3000).row("root.sg.a", 1, Map.of("s", 1)).row("root.sg.b", 1, Map.of("s", 1));
    tree.add(file, new TreeDelete(DEVICE + ".s", 0, 2998), new TreeDelete("root.sg.b.*", 0, 5));
    tree.selection = new Selection(false, TimeRange.ALL, device -> !device.target().endsWith("a"));
    MergedRows rows = tree.merge(null);
    Set<RowKey> passed = new LinkedHashSet<>();

    while (rows.next() == null) {
      passed.add(rows.resumeAt());
    }

    assertThat(passed)
        .containsSubsequence(
            new RowKey(DeviceId.ofPath("root.sg.a"), Long.MIN_VALUE),
            new RowKey(DeviceId.ofPath("root.sg.b"), Long.MIN_VALUE),
            new RowKey(DeviceId.ofPath(DEVICE), 1024),
            new RowKey(DeviceId.ofPath(DEVICE), 2048));
  }

  @Test
  void checkGoesOnAfterTheLastDeviceAndFindsThoseWithAChunkInTheRange() throws IOException {
    TsFileBuilder file = new TsFileBuilder();
    Stream.of("a", "b", "c", "d", "e")
        .forEach(name -> file.row("root.sg." + name, name.equals("c") ? 9 : 1, Map.of("s", 1)));
    tree.add(file, new TreeDelete("root.sg.b.s", 0, 5));
    Selection selection =
        new Selection(false, new TimeRange(0, 5), device -> !device.target().endsWith("e"));
    List<String> found = new ArrayList<>();
    FileCheck check =
        new FileCheck(
            selection,
            tree.files.get(0),
            tree.tagNames,
            DeviceId.ofPath("root.sg.a"),
            device -> found.add(device.target()));

    while (!check.isDone()) {
      check.step();
    }

    assertThat(found).containsExactly("root.sg.b", "root.sg.d");
    assertThat(check.lastChecked()).isEqualTo(DeviceId.ofPath("root.sg.e"));
  }
}
