package io.iotdbwal.format;

import static io.iotdbwal.format.MemoryFile.entries;
import static io.iotdbwal.testing.Entries.INT64;
import static io.iotdbwal.testing.Entries.NO_INDEX;
import static io.iotdbwal.testing.Entries.TEXT;
import static io.iotdbwal.testing.Entries.header;
import static io.iotdbwal.testing.Entries.last;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.tableDelete;
import static io.iotdbwal.testing.Entries.tablet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Column.Category;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.testing.WalWriter;
import io.iotdbwal.testing.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms of entry that the corpus lacks. */
class EntryFormsTest {
  private static final int OBJECT = 12;

  @Test
  void theSignBitMarksTheLastFragment() throws IOException {
    byte[][] rows = {row(7, 1), row(last(7), 1), row(NO_INDEX, 1), row(last(NO_INDEX), 1)};

    List<Entry> entries = entries(new WalWriter().segment(rows).live());

    assertThat(entries).map(Entry::searchIndex).containsExactly(7L, 7L, NO_INDEX, NO_INDEX);
    assertThat(entries).map(Entry::lastFragment).containsExactly(false, true, false, true);
  }

  @Test
  void aSingleTableRowWithBothKindsOfNullAndAnObject() throws IOException {
    Wire row = header(4, 2001, 1).i64(9).str("t").i32(5);
    row.schema("line", TEXT).schema("model", TEXT).schema("a", INT64).schema("b", INT64);
    row.schema("file", OBJECT).i8(TEXT).str("é").i8(-2).i8(-3, INT64).i8(INT64).i64(4);
    row.i8(OBJECT).bin(new byte[] {1, 2}).i8(1).i8(0, 1, 3, 3, 3);

    Insert insert = (Insert) decode(row.bytes()).get(0);

    assertThat(insert.table()).isTrue();
    assertThat(insert.target()).isEqualTo("t");
    assertThat(insert.time(0)).isEqualTo(9);
    assertThat(insert.columns())
        .containsExactly(
            new Column("line", DataType.TEXT, Category.TAG),
            new Column("model", DataType.TEXT, Category.ATTRIBUTE),
            new Column("a", DataType.INT64, Category.FIELD),
            new Column("b", DataType.INT64, Category.FIELD),
            new Column("file", DataType.OBJECT, Category.FIELD));
    assertThat(cells(insert, 0)).containsExactly("é", null, null, 4L, new byte[] {1, 2});
  }

  @Test
  void aTabletOfEightRowsHasBitmapsOfTwoBytes() throws IOException {
    Wire tablet = header(5, 2000, 1).str("t").i32(1).schema("file", OBJECT).i32(8);
    tablet.raw(new byte[8 * 8]).i8(1).i8(1, 0x80, 0);
    for (int row = 0; row < 8; row++) {
      tablet.bin(new byte[row]);
    }

    Insert insert = (Insert) decode(tablet.i8(1).i8(3).bytes()).get(0);

    assertThat(insert.value(6, 0)).isEqualTo(new byte[6]);
    assertThat(insert.value(7, 0)).isNull();
  }

  @Test
  void everyPredicateOfATableDelete() throws IOException {
    Wire equal = new Wire().i8(2).vstr("a").zvar(1);
    Wire isNull = new Wire().i8(2).vstr(null).zvar(2);
    Wire notNull = new Wire().i8(5).zvar(2);
    Wire devices = new Wire().i8(4).zvar(2).deviceId("t", "a").deviceId("t", null, "x");

    assertThat(alternatives(new Wire().i8(0))).containsExactly("[]");
    assertThat(alternatives(new Wire().i8(1).deviceId("t", "a", "b")))
        .containsExactly("[1 EQUAL a, 2 EQUAL b] and no more than 2");
    assertThat(alternatives(equal)).containsExactly("[1 EQUAL a]");
    assertThat(alternatives(allOf(equal, allOf(isNull))))
        .containsExactly("[1 EQUAL a, 2 NULL null]");
    assertThat(alternatives(notNull)).containsExactly("[2 NOT_NULL null]");
    assertThat(alternatives(devices))
        .containsExactly(
            "[1 EQUAL a] and no more than 1", "[1 NULL null, 2 EQUAL x] and no more than 2");
    assertThat(alternatives(allOf(devices, notNull)))
        .containsExactly("[1 NULL null, 2 EQUAL x] and no more than 2");
    assertThat(alternatives(allOf(devices, new Wire().i8(1).deviceId("t", "b")))).isEmpty();
  }

  @Test
  void nestingIsBounded() throws IOException {
    assertThat(alternatives(nested(32))).containsExactly("[]");
    assertThatThrownBy(() -> alternatives(nested(100_000)))
        .isInstanceOf(CorruptWalException.class)
        .hasMessageContaining("nested more than 32");
  }

  @Test
  void droppingColumnsNamesThem() throws IOException {
    assertThat(decode(tableDelete(1, new Wire().i8(0), "rpm", "温度")))
        .containsExactly(new TableDelete("t", 0, 5, List.of(), null, List.of("rpm", "温度")));
  }

  /** Segments of one byte cut the name everywhere, and the file grows by a byte at a time. */
  @ParameterizedTest
  @NullSource
  @ValueSource(strings = MemoryFile.DATABASE)
  void theDatabaseNameAfterATableDeleteIsPassed(String name) throws IOException {
    byte[] bare = tableDelete(1, new Wire().i8(0));
    byte[] named = new Wire().raw(bare).vstr(name).bytes();
    for (int segment : new int[] {1, 1000}) {
      byte[] bytes =
          new WalWriter().segments(segment, false, named, bare, named, row(2, 2), named).sealed();
      MemoryFile file = new MemoryFile(bytes);
      WalFileReader reader = file.reader();
      List<Entry> grown = new ArrayList<>();
      for (file.visible = 0; file.visible <= bytes.length; file.visible++) {
        reader.refresh();
        grown.addAll(entries(reader, 1000));
      }

      WalFileReader sealed = new MemoryFile(bytes).reader();
      for (List<Entry> entries : List.of(grown, entries(sealed, 1000))) {
        assertThat(entries).map(Entry::searchIndex).containsExactly(1L, 1L, 1L, 2L, 1L);
      }
      assertThat(reader.ended()).isTrue();
      assertThat(sealed.footerFits()).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 0", "3, -1", "3, 1", "10, 0", "10, -1", "10, 1"})
  void everyFormOfSnapshotIsPassedWhateverItsSize(int type, int marker) throws IOException {
    byte[] snapshot = snapshot(type, marker);
    byte[] file = new WalWriter().segments(7, false, snapshot, row(1, 1)).live();

    List<Entry> entries = entries(new MemoryFile(file).reader(), 100);

    assertThat(entries).map(Entry::type).containsExactly(EntryType.SNAPSHOT, EntryType.ROW);
    assertThat(entries.get(0).size()).isEqualTo(snapshot.length);
  }

  @ParameterizedTest
  @CsvSource({"12, 2004, entry type 12", "7, 0, entry type 7", "4, 2005, node type 2005"})
  void anUnknownTypeIsNotGuessedAt(int type, int node, String message) {
    assertThatThrownBy(() -> decode(header(type, node, 1).bytes()))
        .isInstanceOf(CorruptWalException.class)
        .hasMessageContaining(message);
  }

  /** A plain device with a TEXT series, and an aligned one with deleted rows. */
  private static byte[] snapshot(int type, int marker) {
    Wire out = new Wire().i8(type).i64(1).i8(marker);
    if (marker == 1) {
      return out.bytes();
    }
    boolean multi = marker == -1;
    byte[] device = (type == 3 ? new Wire().str("root.sg.d") : new Wire().deviceId("t")).bytes();
    Wire plain = new Wire().i8(TEXT).i32(1).i64(1).str("x").raw(new byte[multi ? 1 : 0]);
    Wire aligned =
        new Wire().i8(6).i32(2).i8(INT64, TEXT).i32(1).i64(1).i64(5).i8(0).str("y").i8(0);
    if (type == 10) {
      aligned.i8(1).bin(new byte[] {1});
    }
    out.raw(new byte[52]).i32(2).raw(device).i8(0).i32(1).str("s").schema("s", TEXT);
    out.raw(lists(plain, multi)).raw(device).i8(1).i32(2).schema("a", INT64).schema("b", TEXT);
    return out.raw(lists(aligned, multi)).bytes();
  }

  private static byte[] lists(Wire list, boolean multi) {
    return multi ? new Wire().i32(1).raw(list.bytes(), list.bytes()).bytes() : list.bytes();
  }

  private static Wire allOf(Wire... predicates) {
    Wire all = new Wire().i8(3).zvar(predicates.length);
    Arrays.stream(predicates).forEach(predicate -> all.raw(predicate.bytes()));
    return all;
  }

  private static Wire nested(int depth) {
    Wire predicate = new Wire();
    for (int i = 0; i < depth; i++) {
      predicate.i8(3).zvar(1);
    }
    return predicate.i8(0);
  }

  private static List<String> alternatives(Wire predicate) throws IOException {
    return decode(tableDelete(1, predicate)).stream()
        .map(TableDelete.class::cast)
        .map(
            delete ->
                delete.match().stream()
                        .map(c -> c.tag() + " " + c.test() + " " + c.value())
                        .toList()
                    + (delete.lastTag() == null ? "" : " and no more than " + delete.lastTag()))
        .toList();
  }

  private static List<Object> cells(Insert insert, int row) {
    Object[] cells = new Object[insert.columns().size()];
    Arrays.setAll(cells, column -> insert.value(row, column));
    return Arrays.asList(cells);
  }

  /** The footer and the separator show that the entry's end was found. */
  private static List<Change> decode(byte[] entry) throws IOException {
    List<Entry> entries = entries(new WalWriter().segment(entry, separator()).sealed());
    assertThat(entries).map(Entry::size).containsExactly((long) entry.length, 19L);
    return new EntryDecoder().decode(entries.get(0));
  }
}
