package io.iotdbwal.tsfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.iotdbwal.change.DataType;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.io.Text;
import io.iotdbwal.testing.State;
import io.iotdbwal.testing.TsFileBuilder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that cannot be read fails by name, and never passes for one with fewer rows. */
class DamagedFilesTest {
  private static final int FLIPS = Integer.getInteger("damage.flips", 150);
  private static final DataFileName NAME = Region.name(true, 1);

  static Stream<String> cases() {
    return Stream.of(
        "iotdb-1.3.3/tree-2",
        "iotdb-2.0.1-beta/types",
        "iotdb-2.0.1-beta/compacted",
        "iotdb-2.0.12/table");
  }

  private static Region holding(String database, byte[] bytes) {
    Region region = new Region(database);
    region.files.add(Region.sealed(NAME, bytes, List.of()));
    return region;
  }

  private static byte[] largestFile(Region region) {
    return region.files.stream()
        .map(file -> ((MemoryFile) file.content()).copy())
        .max(Comparator.comparingInt(bytes -> bytes.length))
        .orElseThrow();
  }

  /** Rows and cells. With no checksum in the format, their names and values can change unseen. */
  private static List<Long> count(Region region) throws IOException {
    long rows = 0;
    long cells = 0;
    for (Insert insert : region.inserts()) {
      rows += insert.rows();
      for (int column = Rows.tagNames(insert).size(); column < insert.columns().size(); column++) {
        for (int row = 0; row < insert.rows(); row++) {
          cells += insert.value(row, column) == null ? 0 : 1;
        }
      }
    }
    return List.of(region.selection.table() ? rows : 0, cells);
  }

  private static void assertRefused(Region region, String cause) {
    for (Throwable refusal :
        Arrays.asList(
            catchThrowable(region::inserts),
            catchThrowable(() -> region.check(region.files.get(0))))) {
      assertThat(refusal)
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll(Text.quote(NAME), cause);
    }
  }

  private static TsFileBuilder oneSeries() throws IOException {
    return new TsFileBuilder().row("root.sg.d", 1, Map.of("speed", 1.5));
  }

  private static int indexOf(byte[] bytes, String text) {
    return new String(bytes, StandardCharsets.ISO_8859_1).indexOf(text);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void flippedByteFailsOrLosesNothing(String name) throws IOException {
    Random random = new Random(name.hashCode());
    for (Region real : RealRegions.of(name)) {
      byte[] whole = largestFile(real);
      List<Long> expected = count(holding(real.database, whole));
      int refused = 0;
      for (int flip = 0; flip < FLIPS; flip++) {
        byte[] bytes = whole.clone();
        int at = random.nextInt(bytes.length);
        bytes[at] ^=
            (byte) (random.nextBoolean() ? 1 << random.nextInt(8) : 1 + random.nextInt(255));
        Region region = holding(real.database, bytes);
        try {
          region.check(region.files.get(0));
          assertThat(count(region))
              .as("%s: byte %d as %d", real.database, at, bytes[at])
              .isEqualTo(expected);
        } catch (IOException e) {
          assertThat(e).hasMessageContaining(Text.quote(NAME));
          refused++;
        }
      }
      assertThat(refused).isPositive();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void truncatedFileFails(String name) throws IOException {
    Random random = new Random(name.hashCode());
    for (Region real : RealRegions.of(name)) {
      byte[] whole = largestFile(real);
      IntStream.concat(IntStream.of(0, 6, 7, whole.length - 1), random.ints(30, 0, whole.length))
          .forEach(
              size ->
                  assertRefused(holding(real.database, Arrays.copyOf(whole, size)), "truncated"));
    }
  }

  @ParameterizedTest
  @ValueSource(bytes = {2, 5})
  void unknownVersionFails(byte version) throws IOException {
    byte[] bytes = oneSeries().seal();
    bytes["TsFile".length()] = version;

    assertRefused(holding("root.sg", bytes), "unknown format version " + version);
  }

  /** The footer's properties are texts, each after a byte of twice its length. */
  @ParameterizedTest
  @CsvSource({"1, 7", "2, 7", "2, ''", "3, 7"})
  void encryptedFileFails(String level, String key) throws IOException {
    byte[] bytes =
        new String(oneSeries().seal(), StandardCharsets.ISO_8859_1)
            .replaceFirst("(encryptLevel.)0", "$1" + level)
            .replaceFirst("(encryptKey).", "$1" + (char) (2 * key.length()) + key)
            .getBytes(StandardCharsets.ISO_8859_1);
    bytes[bytes.length - "TsFile".length() - 1] += (byte) key.length();

    assertRefused(holding("root.sg", bytes), "it is encrypted");
  }

  /** After the name come the chunk's size, type, compression and encoding. */
  @ParameterizedTest
  @CsvSource({"1, 99", "2, 99", "3, 99", "3, 9"})
  void unknownTypeCompressionOrEncodingFails(int field, byte code) throws IOException {
    byte[] bytes = oneSeries().seal();
    bytes[indexOf(bytes, "speed") + "speed".length() + field] = code;

    assertRefused(holding("root.sg", bytes), "the series \"root.sg.d.speed\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UNCOMPRESSED", "SNAPPY", "LZ4", "GZIP", "ZSTD", "LZMA2"})
  void pageThatIsLongerThanStatedFails(String compression) throws IOException {
    byte[] bytes = oneSeries().compression(compression).seal();
    bytes[indexOf(bytes, "speed") + "speed".length() + 4]--;

    assertRefused(holding("root.sg", bytes), "the series \"root.sg.d.speed\"");
  }

  @Test
  void fileOfTheOtherModelFails() throws IOException {
    DeviceId pump = new DeviceId(true, "pump", List.of("a"));
    byte[] table = new TsFileBuilder().table("pump", "line").row(pump, 1, Map.of("s", 1)).seal();

    assertRefused(holding("root.sg", table), "pump.a");
    assertRefused(holding("db", oneSeries().seal()), "root.sg.d");
  }

  @Test
  void refusedSeriesStopsNothingOnceItIsDeleted() throws IOException {
    TsFileBuilder file = new TsFileBuilder().encoding(DataType.DOUBLE, "RLBE");
    file.row("root.sg.d", 1, Map.of("bad", 1.5, "good", 2));
    Region region =
        new Region("root.sg")
            .add(file, new TreeDelete("root.sg.d.bad", Long.MIN_VALUE, Long.MAX_VALUE));

    assertThat(region.check(region.files.get(0))).containsExactly(DeviceId.ofPath("root.sg.d"));
    assertThat(region.cells()).map(State.Cell::column).containsExactly("good");
  }

  @Test
  void mergeResumesExactlyAfterAnyFailedRead() throws IOException {
    TsFileBuilder builder = new TsFileBuilder().pageRows(700);
    for (long time = 0; time < 4500; time++) {
      builder.row("root.sg.d" + time % 3, time, Map.of("a", time * 1.1, "b", time));
    }
    byte[] bytes = builder.seal();
    Region healthy = holding("root.sg", bytes);
    List<State.Cell> expected = healthy.cells();

    for (int reads = 0; ; reads++) {
      Region region = new Region("root.sg");
      region.files.add(
          new SealedFile(NAME, Path.of("file"), failingAfter(reads, bytes), List.of()));
      MergedRows rows = region.merge(null);
      List<Insert> inserts = new ArrayList<>();
      Throwable failure =
          catchThrowable(
              () -> {
                while (!rows.isDone()) {
                  Optional.ofNullable(rows.next()).ifPresent(inserts::add);
                }
              });
      if (failure == null) {
        assertThat(reads).isGreaterThan(10);
        return;
      }
      assertThat(failure)
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll("\"file\"", "bad sector");
      assertThatThrownBy(rows::next).isSameAs(failure);
      inserts.addAll(Region.drain(healthy.merge(rows.resumeAt())));
      assertThat(region.cells(inserts)).isEqualTo(expected);
    }
  }

  private static OpenFile failingAfter(int reads, byte[] bytes) {
    return new OpenFile() {
      private int left = reads;

      @Override
      public long size() {
        return bytes.length;
      }

      @Override
      public int read(long position, byte[] into, int offset, int length) throws IOException {
        if (left-- == 0) {
          throw new IOException("bad sector");
        }
        return new MemoryFile(bytes).read(position, into, offset, Math.min(length, 3000));
      }

      @Override
      public void close() {}
    };
  }
}
