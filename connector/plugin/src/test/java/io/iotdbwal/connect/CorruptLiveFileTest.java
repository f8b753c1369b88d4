package io.iotdbwal.connect;

import static io.iotdbwal.testing.Entries.blobRow;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** An idle region never seals its file, so corruption in it must not wait for the footer. */
class CorruptLiveFileTest extends ReplayScenario {
  private static final long WAIT = 31_000;

  @Test
  void aRealEntryThatCanBeReadInTwoWaysIsAGapAndTheNextRowsArrive() throws IOException {
    byte[] sealed =
        Files.readAllBytes(
            Corpus.ROOT.resolve(
                "iotdb-2.0.1-beta/table-ambiguous/datanode/wal/pier-13/_0-0-1.wal"));
    int footer = ByteBuffer.wrap(sealed).getInt(sealed.length - MAGIC - Integer.BYTES);
    int endMarker = sealed.length - MAGIC - Integer.BYTES - footer - SEGMENT_HEADER - 1;
    region.add(0, 0, Arrays.copyOf(sealed, endMarker));

    assertThat(rig.start().run(WAIT).times()).containsExactly(1L, 4L, 5L);
    assertThat(gauge("SecondsStalled")).isZero();
    assertThat(rig.gaps()).map(gap -> gap.at("/files/0/cause").asText()).containsExactly("corrupt");
  }

  @ParameterizedTest
  @EnumSource(Task.class)
  void readingGoesOnAtTheNextSegmentAndThroughTheRoll(Task task) throws IOException {
    WalWriter log = firstThen(unknown(row(2, 2)), separator()).requests(3, 3);
    region.add(0, 0, log.live());

    assertThat(rig.start().run(WAIT).times()).containsExactly(1L, 3L);
    assertOneGap("files=1 entries=0+? indexes=1", "corrupt 0 (0,?] 2..?=?");
    meanwhile(task, () -> region.write(0, log.requests(4, 4).live()));
    assertThat(rig.times()).containsExactly(1L, 3L, 4L);
    meanwhile(task, () -> roll(log.requests(5, 6)));

    assertThat(rig.times()).isEqualTo(times(1, 9, 2));
    assertThat(rig.gaps()).hasSize(1);
  }

  @Test
  void aTrickleOfWritesDoesNotProlongTheWait() throws IOException {
    WalWriter log = firstThen(unknown(row(2, 2)), separator());
    region.add(0, 0, log.live());
    rig.start();
    for (int index = 3; index <= 35; index++) {
      region.write(0, log.requests(index, index).live());
      rig.run(1000);
    }

    assertThat(rig.times()).isEqualTo(times(1, 35, 2));
    assertThat(rig.gaps()).hasSize(1);
  }

  @Test
  void damageAtTheVeryEndIsReportedBeforeAnyFurtherWrite() throws IOException {
    byte[] spanning = unknown(blobRow(2, 2, new byte[100]));
    WalWriter log = firstThen(Arrays.copyOf(spanning, 50));
    region.add(0, 0, log.live());

    assertThat(rig.start().run(WAIT).gaps()).hasSize(1);
    assertThat(gauge("SecondsStalled")).isZero();
    log.segment(Arrays.copyOfRange(spanning, 50, spanning.length), separator());
    region.write(0, log.requests(3, 3).live());

    assertThat(rig.drain().times()).containsExactly(1L, 3L);
    assertThat(rig.gaps()).hasSize(1);
  }

  @Test
  void aValueThatLooksLikeAnEntryIsNotPublished() throws IOException {
    region.add(0, 0, firstThen(unknown(blobRow(2, 2, row(2, 666)))).requests(3, 3).live());

    assertThat(rig.start().run(WAIT).times()).containsExactly(1L, 3L);
  }

  @Test
  void theFootersNumberingRepeatsEntriesAndSkipsNone() throws IOException {
    WalWriter log = firstThen(unknown(row(2, 2)), separator(), row(3, 3), separator());
    region.add(0, 0, log.requests(4, 5).live());
    assertThat(rig.start().run(WAIT).times()).containsExactly(1L, 4L, 5L);

    roll(log.requests(6, 6));

    assertThat(rig.drain().times()).containsExactly(1L, 4L, 5L, 5L, 6L, 7L, 8L, 9L);
    assertThat(rig.gaps()).hasSize(1);
  }

  @Test
  void theTailOfAnEntryWithADamagedLengthIsNotCountedAsAnEntry() throws IOException {
    byte[] tooShort = Arrays.copyOf(row(2, 2), ROW + 3);
    WalWriter log = firstThen(tooShort).segment(separator()).segment(row(3, 3)).segment(row(4, 4));
    region.add(0, 0, log.live());
    assertThat(rig.start().run(2 * WAIT).times()).containsExactly(1L, 3L, 4L);

    roll(log.requests(5, 6));

    assertThat(rig.drain().times()).isEqualTo(times(1, 9, 2));
  }

  @Test
  void zerosAfterAPowerFailureWaitForTheRepairAndAreNoGap() throws IOException {
    byte[] live = usual(0).live();
    region.add(0, 0, Arrays.copyOf(live, live.length + 100));
    assertThat(rig.start().run(2 * WAIT).times()).isEqualTo(times(1, 3));
    assertThat(gauge("SecondsStalled")).isGreaterThan(55);

    addFiles(0, 1);

    assertThat(rig.drain().times()).isEqualTo(times(1, 6));
    assertNoGap();
  }

  /** A gap can take the held row before the damage, its batch, and the entry after that. */
  @ParameterizedTest
  @MethodSource("seeds")
  void noRowIsLeftOutAfterReadingHasGoneOn(int seed) throws IOException {
    Random random = new Random(seed);
    List<byte[]> entries = new ArrayList<>();
    List<Long> rowOfEntry = new ArrayList<>();
    for (long index = 1; index <= 30; index++) {
      entries.add(row(index, index));
      rowOfEntry.add(index);
      if (random.nextBoolean()) {
        entries.add(separator());
        rowOfEntry.add(0L);
      }
    }
    int damaged = 1 + random.nextInt(10);
    unknown(entries.get(damaged));
    List<Long> mayBeLost = List.of();
    WalWriter log = new WalWriter();
    rig.start();
    for (int from = 0, to; from < entries.size(); from = to) {
      to = Math.min(entries.size(), from + 1 + random.nextInt(5));
      mayBeLost =
          from <= damaged && damaged < to ? rowOfEntry.subList(damaged - 1, to + 1) : mayBeLost;
      byte[][] batch = entries.subList(from, to).toArray(byte[][]::new);
      log.segments(60 + random.nextInt(300), random.nextBoolean(), batch);
      region.add(0, 0, log.live());
      rig.run(random.nextInt(20_000));
      if (random.nextInt(8) == 0) {
        rig.restart();
      }
    }
    region.write(0, log.sealed());
    region.add(1, 30, usual(10).live());

    List<Long> missing = new ArrayList<>(times(1, 33));
    missing.removeAll(rig.drain().times());

    assertThat(rig.gaps()).isNotEmpty();
    assertThat(missing).isSubsetOf(mayBeLost);
    assertThat(rig.times()).isSubsetOf(times(1, 33));
  }

  static IntStream seeds() {
    return IntStream.range(0, 100);
  }

  private static WalWriter firstThen(byte[]... entries) {
    return new WalWriter().requests(1, 1).segment(entries);
  }

  private static byte[] unknown(byte[] entry) {
    entry[0] = 99;
    return entry;
  }

  private void roll(WalWriter log) throws IOException {
    region.write(0, log.sealed());
    region.add(1, 6, usual(2).live());
  }
}
