package io.iotdbwal.format;

import static io.iotdbwal.format.MemoryFile.entries;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.change.Insert;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rows of IoTDB 2.0.1-beta that state more columns than they hold. The corpus tests compare their
 * values with SELECT, and these tests vary where the file ends.
 */
class RefusedColumnTest {
  private static final String SEALED = "table-wrong-type-sealed/datanode/wal/quay-9/_0-0-1.wal";
  private static final String AMBIGUOUS = "table-ambiguous/datanode/wal/pier-13/_0-0-1.wal";

  /** The one row of its entry, whose only column is a BOOLEAN. */
  private static final List<Long> LONE_BOOLEAN = List.of(66L);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatGrowsByOneByteGivesEachEntryAsSoonAsItIsWhole(boolean separators)
      throws IOException {
    List<byte[]> logged = logged(SEALED);
    logged.removeIf(entry -> !separators && entry[0] == EntryCodes.SEPARATOR);
    byte[] bytes = new WalWriter().segments(1, false, logged.toArray(byte[][]::new)).live();
    List<Entry> expected = entries(read(SEALED));
    expected.removeIf(entry -> !separators && entry.type() == EntryType.SEPARATOR);
    MemoryFile file = new MemoryFile(bytes);
    WalFileReader reader = file.reader();

    List<Entry> found = new ArrayList<>();
    List<List<Long>> late = new ArrayList<>();
    int segmentBytes = 6;
    long end = Magic.LENGTH;
    for (file.visible = 0; file.visible <= bytes.length; file.visible++) {
      reader.refresh();
      for (Entry entry : entries(reader, Integer.MAX_VALUE)) {
        found.add(entry);
        end += segmentBytes * entry.size();
        if (file.visible != end) {
          assertThat(file.visible).isEqualTo(end + segmentBytes);
          late.add(times(entry));
        }
      }
    }

    assertThat(found)
        .map(RefusedColumnTest::rows)
        .isEqualTo(expected.stream().map(RefusedColumnTest::rows).toList());
    assertThat(late)
        .as("entries that need the next one's first byte")
        .containsExactly(LONE_BOOLEAN);
  }

  @Test
  void eachEntryCanBeTheOnlyOneOfASealedFile() throws IOException {
    List<Entry> expected = entries(read(SEALED));
    List<byte[]> logged = logged(SEALED);

    for (int i = 0; i < logged.size(); i++) {
      WalFileReader reader =
          new MemoryFile(new WalWriter().segment(logged.get(i)).sealed()).reader();

      assertThat(entries(reader, Integer.MAX_VALUE))
          .map(RefusedColumnTest::rows)
          .containsExactly(rows(expected.get(i)));
      assertThat(reader.footerFits()).isTrue();
    }
  }

  @Test
  void anEntryThatCanBeReadInTwoWaysIsCorruptAndTheNextIsRead() throws IOException {
    WalFileReader reader = new MemoryFile(read(AMBIGUOUS)).reader();
    assertThat(times(reader.next(Integer.MAX_VALUE))).containsExactly(1L);
    assertThat(reader.next(Integer.MAX_VALUE).type()).isEqualTo(EntryType.SEPARATOR);

    assertThatThrownBy(() -> reader.next(Integer.MAX_VALUE))
        .isInstanceOf(CorruptWalException.class)
        .hasMessage("a row that states 3 columns can be read with 2 or with more");

    assertThat(reader.skipDamaged()).isTrue();
    assertThat(entries(reader, Integer.MAX_VALUE))
        .flatMap(RefusedColumnTest::times)
        .containsExactly(4L, 5L);
  }

  @Test
  void aDamagedNameLengthIsNotTakenForTheEndOfARow() throws IOException {
    byte[] healthy = logged(SEALED).get(0);
    int firstSchema = Grammar.HEADER_BYTES + 4 + 8 + 4 + "crane".length() + 4;
    for (int value = 1; value < 256; value++) {
      byte[] damaged = healthy.clone();
      damaged[firstSchema] = (byte) value;

      assertThatThrownBy(() -> entries(new WalWriter().segment(damaged).live()))
          .isInstanceOf(CorruptWalException.class);
    }
  }

  private static byte[] read(String file) throws IOException {
    return Files.readAllBytes(Corpus.ROOT.resolve("iotdb-2.0.1-beta").resolve(file));
  }

  /** The entries' bytes as the server wrote them, cut by the sizes in its footer. */
  private static List<byte[]> logged(String name) throws IOException {
    byte[] bytes = read(name);
    Footer footer = Footer.read(new MemoryFile(bytes), bytes.length);
    ByteBuffer file = ByteBuffer.wrap(bytes).position(Magic.LENGTH);
    ByteBuffer stream = ByteBuffer.allocate(bytes.length);
    while (file.position() < footer.marker()) {
      assertThat(file.get()).isEqualTo(Segments.PLAIN);
      byte[] payload = new byte[file.getInt()];
      file.get(payload);
      stream.put(payload);
    }
    List<byte[]> entries = new ArrayList<>();
    for (int i = 0; i < footer.entries(); i++) {
      entries.add(
          Arrays.copyOfRange(stream.array(), (int) footer.start(i), (int) footer.start(i + 1)));
    }
    return entries;
  }

  private static List<Insert> inserts(Entry entry) {
    return entry.hasBody()
        ? new EntryDecoder().decode(entry).stream().map(Insert.class::cast).toList()
        : List.of();
  }

  private static List<Long> times(Entry entry) {
    return inserts(entry).stream().map(insert -> insert.time(0)).toList();
  }

  private static List<Object> rows(Entry entry) {
    List<Object> parts = new ArrayList<>();
    for (Insert insert : inserts(entry)) {
      parts.add(insert.columns());
      for (int row = 0; row < insert.rows(); row++) {
        parts.add(insert.time(row));
        for (int column = 0; column < insert.columns().size(); column++) {
          parts.add(insert.value(row, column));
        }
      }
    }
    return parts;
  }
}
