package io.iotdbwal.connect;

import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.FaultyDisk.version;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.ManualTime;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sealed files that were cut or overwritten. */
class DamagedFileTest extends ReplayScenario {
  private static final int SECOND_ROW = MAGIC + REQUEST + SEGMENT_HEADER;
  private static final int FOOTER = MAGIC + 3 * REQUEST + 6;

  @Test
  void theMiddleFileOfFiveGivesOneRetryOneGapAndThenTheNextFile() throws IOException {
    addFiles(0, 4);
    keep(2, MAGIC + REQUEST + 30);
    rig.start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 15, 8, 9));
    assertThat(gauge("Retries")).isEqualTo(1);
    assertThat(rig.sent().stream().map(SourceRecord::topic).filter(t -> !t.endsWith("heartbeat")))
        .element(7)
        .isEqualTo(TaskRig.GAPS);
    JsonNode gap = rig.gaps().get(0);
    assertThat(gap.toString())
        .startsWith(
            """
            {"id":"c/1/root.sg-1/0/2/2/0/0","severity":"critical","connector":"plant",\
            "cluster":"c","node":1,"region":"root.sg-1","database":"root.sg","detected_at":""");
    assertThat(gap.get("detected_at").asLong()).isEqualTo(ManualTime.START_WALL_MILLIS + 100);
    assertThat(gap.at("/files/0/path").asText()).isEqualTo(region.file(2).toString());
    assertThat(gap.at("/files/0/error").asText()).startsWith("EOFException: ");
    assertThat(rig.log())
        .filteredOn(event -> event.getFormattedMessage().startsWith("WAL gap"))
        .singleElement()
        .matches(event -> event.getThrowableProxy().getClassName().equals("java.io.EOFException"));
    assertOneGap("files=1 entries=0+? indexes=2", "truncated 2 (6,9] 2..?=?");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 58})
  void aCutFooterLosesNothing(int bytes) throws IOException {
    addFiles(0, 3);
    region.cut(1, bytes);

    assertOnlyTheFooterIsDamaged();
  }

  /** The entry count's last byte, and the first size's. */
  @ParameterizedTest
  @ValueSource(ints = {11, 15})
  void anOverwrittenFooterLosesNothing(int at) throws IOException {
    addFiles(0, 3);
    overwrite(1, FOOTER + at, 2);

    assertOnlyTheFooterIsDamaged();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCutInsideTheLastSegmentStillGivesEveryWholeEntry(boolean lz4) throws IOException {
    addFiles(0, 3);
    byte[][] entries = {row(4, 4), separator(), row(5, 5), separator(), row(6, 6)};
    region.write(1, new WalWriter().segments(1000, lz4, entries).live());
    region.cut(1, 3);
    rig.start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 12, 6));
    assertOneGap("files=1 entries=0+? indexes=1", "truncated 1 (3,6] 4..?=?");
  }

  @Test
  void aRestartAmongTheEntriesOfATornSegmentRepeatsNothing() throws IOException {
    addFiles(0, 2);
    byte[][] entries = {row(1, 1), separator(), row(2, 2), separator(), row(3, 3)};
    region.write(0, new WalWriter().segment(entries).live());
    region.cut(0, 1);
    rig.set("max.batch.size", 1).start();
    while (rig.times().isEmpty()) {
      rig.poll();
    }
    rig.restart().drain();

    assertThat(rig.times()).isEqualTo(times(1, 9, 3));
    assertOneGap("files=1 entries=0+? indexes=1", "truncated 0 (0,3] 4..?=?");
  }

  @Test
  void aGapDiscardsAndCountsTheFragmentsOfTheRequestThatItCuts() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 1).segment(row(2, 2), row(2, 3)).sealed());
    region.add(1, 2, new WalWriter().segment(row(2, 4), row(2, 5), row(2, 6)).live());
    region.cut(1, ROW + 10);
    addFiles(2, 3);
    rig.start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 12, 2, 3, 4, 5, 6));
    assertThat(rig.gaps().get(0).get("id").asText()).endsWith("/0/0/2/0/0");
    assertThat(rig.warnings()).anyMatch(line -> line.startsWith("Discarding 3 held fragments"));
    assertOneGap("files=1 entries=3+? indexes=5", "truncated 1 (2,6] 1..?=?");
  }

  @Test
  void aRequestIsKeptIfTheTornEntryIsVisiblyItsSeparator() throws IOException {
    addFiles(0, 2);
    keep(0, MAGIC + 2 * REQUEST - 5);
    rig.start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 9, 3));
    assertOneGap("files=1 entries=0+? indexes=1", "truncated 0 (0,3] 3..?=?");
  }

  @Test
  void aCorruptEntryIsPassedByTheFootersSizes() throws IOException {
    addFiles(0, 3);
    overwrite(1, SECOND_ROW, 99);
    rig.start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 12, 5));
    assertThat(gauge("Retries")).isEqualTo(1);
    assertThat(rig.gaps().get(0).at("/files/0/error").asText()).contains("unknown entry type 99");
    assertOneGap("files=1 entries=1 indexes=1", "corrupt 1 (3,6] 2..2=1");
  }

  @ParameterizedTest
  @ValueSource(ints = {MAGIC + SEGMENT_HEADER, SECOND_ROW})
  void aRestartAfterACorruptEntryDoesNotReportItAgain(int at) throws IOException {
    addFiles(0, 2);
    overwrite(0, at, 99);
    rig.set("max.batch.size", 1).start();
    while (!rig.times().contains(9L)) {
      rig.restart();
      for (int data = rig.times().size() + rig.gaps().size();
          data == rig.times().size() + rig.gaps().size(); ) {
        rig.poll();
      }
    }

    assertThat(rig.times()).isEqualTo(times(1, 9, at == SECOND_ROW ? 2 : 1));
    assertThat(rig.gaps()).hasSize(1);
    assertThat(counters(REGION)).containsExactly(1L, 1L, 1L);
  }

  @Test
  void theRestOfTheFileIsSkippedIfTheSizesDoNotAddUp() throws IOException {
    addFiles(0, 3);
    overwrite(1, SECOND_ROW, 99);
    overwrite(1, FOOTER + 12 + 5 * 4 + 3, 20);
    rig.start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 12, 5, 6));
    assertOneGap("files=1 entries=4 indexes=2", "corrupt 1 (3,6] 2..5=4");
  }

  @Test
  void corruptionWithNoFooterLeavesTheCountUnknown() throws IOException {
    addFiles(0, 3);
    overwrite(1, SECOND_ROW, 99);
    region.cut(1, 10);
    rig.start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 12, 5, 6));
    assertOneGap("files=1 entries=0+? indexes=2", "corrupt 1 (3,6] 2..?=?");
  }

  @Test
  void aSoundFooterThatCountsMoreEntriesThanTheFileHasIsAGap() throws IOException {
    addFiles(0, 3);
    byte[] whole = region.read(1);
    byte[] shorter = Arrays.copyOf(whole, whole.length - REQUEST);
    int third = MAGIC + 2 * REQUEST;
    System.arraycopy(whole, third + REQUEST, shorter, third, shorter.length - third);
    region.write(1, shorter);
    rig.start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 12, 6));
    assertOneGap("files=1 entries=2 indexes=1", "corrupt 1 (3,6] 4..5=2");
  }

  @Test
  void anUndecodableLz4SegmentCostsOnlyItsOwnEntries() throws IOException {
    addFiles(0, 2);
    WalWriter file = new WalWriter().requests(1, 1).segments(1000, true, row(2, 2), separator());
    region.write(0, file.segments(1000, true, row(3, 3), separator()).sealed());
    overwrite(0, MAGIC + REQUEST + 9, 0xff, 0xff, 0xff);
    rig.start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 9, 2));
    assertOneGap("files=1 entries=2 indexes=1", "corrupt 0 (0,3] 2..3=2");
  }

  @Test
  void corruptionInTheLiveFileWaitsAWhileForItsFooter() throws IOException {
    addFiles(0, 0);
    overwrite(0, SECOND_ROW, 99);
    rig.start().run(29_000);
    assertThat(rig.times()).containsExactly(1L);
    assertNoGap();

    addFiles(0, 2);
    overwrite(0, SECOND_ROW, 99);
    rig.drain();

    assertThat(rig.times()).isEqualTo(times(1, 9, 2));
    assertOneGap("files=1 entries=1 indexes=1", "corrupt 0 (0,3] 2..2=1");
  }

  @Test
  void tenDamagedFilesGiveTenLogLinesAndEightDetails() throws IOException {
    addFiles(0, 12);
    List<String> details = new ArrayList<>();
    for (int version = 1; version <= 10; version++) {
      keep(version, MAGIC + 30);
      details.add("truncated %d (%d,%d] 0..?=?".formatted(version, 3 * version, 3 * version + 3));
    }
    rig.start().run(450);
    assertThat(gapLines()).as("logged at once").isNotEmpty();
    assertThat(rig.gaps()).isEmpty();
    rig.drain();

    assertThat(rig.times()).containsExactly(1L, 2L, 3L, 34L, 35L, 36L, 37L, 38L, 39L);
    assertOneGap("files=10 entries=0+? indexes=30", details.subList(2, 10).toArray(String[]::new));
  }

  private void assertOnlyTheFooterIsDamaged() throws IOException {
    assertThat(rig.start().drain().times()).isEqualTo(times(1, 12));
    assertThat(rig.warnings()).singleElement().asString().contains("footer", "" + region.file(1));
    assertNoGap();
  }
}
