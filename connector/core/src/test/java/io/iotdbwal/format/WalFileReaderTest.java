package io.iotdbwal.format;

import static io.iotdbwal.format.MemoryFile.entries;
import static io.iotdbwal.testing.Entries.blobRow;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.snapshot;
import static io.iotdbwal.testing.Entries.tableDelete;
import static io.iotdbwal.testing.Entries.tablet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.iotdbwal.change.Change;
import io.iotdbwal.change.Insert;
import io.iotdbwal.testing.WalWriter;
import io.iotdbwal.testing.Wire;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are large, of another format, or wrong about their own lengths. */
class WalFileReaderTest {
  private static final int MIB = 1 << 20;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEntryAboveTheWindowSpansManySegmentsOfAGrowingFile(boolean lz4) throws IOException {
    byte[] blob = new byte[9 * MIB];
    Random random = new Random(1);
    random.ints(10_000, 0, blob.length).forEach(at -> blob[at] = (byte) at);
    byte[][] written = {tablet(1, 0, 5000), blobRow(2, 2, blob), tablet(3, 0, 600_000), row(4, 4)};
    byte[] bytes = new WalWriter().segments(100_000, lz4, written).sealed();
    MemoryFile file = new MemoryFile(bytes);
    WalFileReader reader = file.reader();

    List<Change> changes = new ArrayList<>();
    for (int part = 1; part <= 7; part++) {
      file.visible = (int) ((long) bytes.length * part / 7);
      reader.refresh();
      entries(reader, 16 * MIB).forEach(entry -> changes.addAll(new EntryDecoder().decode(entry)));
      reader.park();
    }

    assertThat(changes).map(Change::rows).containsExactly(5000, 1, 600_000, 1);
    assertThat(Arrays.mismatch((byte[]) ((Insert) changes.get(1)).value(0, 0), blob)).isEqualTo(-1);
    assertThat(((Insert) changes.get(2)).value(599_999, 0)).isEqualTo(599_999L);
    assertThat(reader.ended()).isTrue();
  }

  @Test
  void skippingDamageCanLandInsideAnLz4SegmentThatIsLargerThanTheWindow() throws IOException {
    byte[] broken = tablet(1, 0, 5000);
    broken[0] = 99;
    WalWriter file = new WalWriter().segments(50_000, true, broken, tablet(2, 0, 5000));
    WalFileReader reader = new MemoryFile(file.sealed()).reader();
    assertThatThrownBy(() -> reader.next(MIB)).isInstanceOf(CorruptWalException.class);
    reader.recycle();

    assertThat(reader.skipDamaged()).isTrue();

    assertThat(entries(reader, MIB)).map(Entry::searchIndex).containsExactly(2L);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void anOversizedEntryIsPassedWithoutAllocatingForIt(boolean sealed, boolean lz4)
      throws IOException {
    WalWriter file =
        new WalWriter().segments(100_000, lz4, blobRow(1, 1, new byte[12 * MIB]), row(2, 2));
    WalFileReader reader = new MemoryFile(sealed ? file.sealed() : file.live()).reader();

    long before = allocated();
    List<Entry> entries = entries(reader, MIB);

    assertThat(allocated() - before).isLessThan(2 * MIB);
    assertThat(entries).map(Entry::hasBody).containsExactly(false, true);
    assertThat(entries.get(0).size()).isGreaterThan(12 * MIB);
  }

  @Test
  void aHugeLengthAnywhereInAFileAllocatesNothing() throws IOException {
    Wire devices = new Wire().i8(4).zvar(1).deviceId("t", "a");
    WalWriter writer = new WalWriter().segment(blobRow(1, 1, new byte[3]), tablet(2, 0, 2));
    writer.segment(tableDelete(3, devices, "c"), snapshot(1)).segments(1000, true, row(4, 4));
    byte[][] lengths = {new Wire().i32(0x3fffffff).bytes(), new Wire().zvar(0x3fffffff).bytes()};

    for (byte[] whole : List.of(writer.live(), writer.sealed())) {
      assertThat(DecoderFuzzer.read(whole)).isEqualTo(5);
      for (byte[] length : lengths) {
        for (int at = 0; at + length.length <= whole.length; at++) {
          byte[] damaged = whole.clone();
          System.arraycopy(length, 0, damaged, at, length.length);
          long before = allocated();
          DecoderFuzzer.read(damaged);
          assertThat(allocated() - before).as("with a length at byte %d", at).isLessThan(2 * MIB);
        }
      }
    }
  }

  @Test
  void aLargeOriginalLengthIsCheckedAgainstItsLz4Block() throws IOException {
    byte[] noise = new byte[MIB];
    new Random(1).nextBytes(noise);
    byte[] file = new WalWriter().segments(2 * MIB, true, blobRow(1, 1, noise)).live();
    ByteBuffer.wrap(file).putInt(6 + 5, 200 * MIB);

    long before = allocated();
    assertThatThrownBy(() -> entries(file)).hasMessageContaining("does not hold 209715200 bytes");
    assertThat(allocated() - before).isLessThan(20 * MIB);
  }

  @Test
  void aStoredLengthThatNoLz4BlockHasIsCorruptionAndAllocatesNothing() {
    WalWriter writer = new WalWriter().segments(MIB, true, row(1, 1));
    byte[] file = writer.segment(blobRow(2, 2, new byte[9 * MIB])).live();
    ByteBuffer.wrap(file).putInt(6 + 1, 8 * MIB);

    long before = allocated();
    assertThatThrownBy(() -> entries(file))
        .isInstanceOf(CorruptWalException.class)
        .hasMessageContaining("a length of 8388608 for 68 bytes");
    assertThat(allocated() - before).isLessThan(4 * MIB);
  }

  @Test
  void aTornLz4SegmentGivesItsWholeEntriesOnlyWhenSalvaged() throws IOException {
    byte[] repeats = new byte[700];
    Arrays.fill(repeats, (byte) 7);
    byte[][] rows = new byte[6][];
    Arrays.setAll(rows, i -> blobRow(i, i, repeats));
    byte[] bytes = new WalWriter().segments(MIB, true, rows).live();
    int found = 0;
    for (int length = 0; length < bytes.length; length++) {
      WalFileReader reader = new MemoryFile(Arrays.copyOf(bytes, length)).reader();
      assertThat(reader.next(MIB)).isNull();

      reader.salvage();
      List<Entry> entries = entries(reader, MIB);

      assertThat(entries.size()).isBetween(found, found + 1);
      found = entries.size();
      for (int i = 0; i < found; i++) {
        assertThat(entries.get(i).body().array).isEqualTo(rows[i]);
      }
    }
    assertThat(found).isEqualTo(rows.length - 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"V1-WAL", "V4-WAL", "V10-WAL"})
  void anUnknownMagicIsRefusedByName(String magic) {
    byte[] file = new Wire().raw(ascii(magic), row(1, 1)).bytes();

    assertThatThrownBy(() -> entries(file))
        .isInstanceOf(UnsupportedWalException.class)
        .hasMessageContaining("its format is " + magic);
  }

  @Test
  void aV1FileIsRefusedByNameWhetherLiveSealedOrEmpty() {
    byte[] footer = new Wire().i8(0x82).i64(-1).i32(0).i32(12).raw(ascii("WAL")).bytes();

    for (byte[] file : List.of(row(1, 1), new Wire().raw(row(1, 1), footer).bytes(), footer)) {
      assertThatThrownBy(() -> entries(file))
          .isInstanceOf(UnsupportedWalException.class)
          .hasMessageContaining("its format is V1");
    }
  }

  @Test
  void aDamagedHeadMagicIsCorruptionUnlessTheFooterNamesTheFormat() throws IOException {
    WalWriter writer = new WalWriter().requests(1, 1);
    byte[] live = writer.live();
    byte[] sealed = writer.sealed();
    live[0] = sealed[0] = 0;

    assertThatThrownBy(() -> entries(live)).isInstanceOf(CorruptWalException.class);
    assertThat(entries(sealed)).hasSize(2);
  }

  @Test
  void aValueThatLooksLikeAFooterDoesNotSealALiveFile() throws IOException {
    byte[] entry = blobRow(1, 1, new WalWriter().sealed());
    byte[] bytes = new WalWriter().segments(entry.length - 1, false, entry, row(2, 2)).live();
    MemoryFile file = new MemoryFile(bytes);
    WalFileReader reader = file.reader();
    file.visible = 6 + 5 + entry.length - 1;
    assertThat(reader.next(MIB)).isNull();

    file.visible = bytes.length;
    reader.refresh();

    assertThat(entries(reader, MIB)).map(Entry::searchIndex).containsExactly(1L, 2L);
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }

  private static long allocated() {
    return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }
}
