package io.iotdbwal.connect;

import static io.iotdbwal.testing.Entries.NO_INDEX;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.tablet;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import org.apache.kafka.connect.connector.Task;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are gone or empty. */
class MissingFileTest extends ReplayScenario {
  @ParameterizedTest
  @EnumSource
  void filesThatCameAndWentUnseenAreOneGap(Task task) throws IOException {
    addFiles(0, 0);
    rig.start().drain();

    meanwhile(
        task,
        () -> {
          region.write(0, usual(0).sealed());
          addFiles(3, 3);
        });

    assertThat(rig.times()).containsExactly(1L, 2L, 3L, 10L, 11L, 12L);
    assertOneGap(
        "files=2 entries=0+? indexes=6", "missing 1 (3,?] 0..?=?", "missing 2 (?,9] 0..?=?");
  }

  @Test
  void theRestOfTheOffsetsFileIsAGapUnlessTheSlotHasIt() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 1).live());
    rig.start().drain();

    meanwhile(
        Task.STOPPED,
        () -> {
          addFiles(0, 1);
          region.delete(0);
        });

    if (slotMode.equals("link")) {
      assertThat(rig.times()).isEqualTo(times(1, 6));
      assertSilence();
    } else {
      assertThat(rig.times()).isEqualTo(times(1, 6, 2, 3));
      assertOneGap("files=1 entries=0+? indexes=2", "missing 0 (0,3] 2..?=?");
    }
  }

  @Test
  void theRestOfAHalfPublishedTabletIsAGapThoughTheIndexesAgree() throws IOException {
    rig.set("slot.mode", "off");
    region.add(0, 0, new WalWriter().segment(tablet(1, 1, 10), separator()).sealed());
    region.add(1, 1, new WalWriter().live());
    rig.start().drain().commitFirst(2 + 4).stop();

    region.delete(0);
    rig.start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 4));
    assertThat(rig.gaps().get(0).get("id").asText()).endsWith("/0/0/0/4/0");
    assertOneGap("files=1 entries=0+? indexes=1", "missing 0 (0,1] 0..?=?");
  }

  @Test
  void aRegionCreatedDuringDowntimeMustHaveItsFirstFiles() throws IOException {
    rig.start().drain();

    meanwhile(Task.STOPPED, () -> addFiles(1, 1));

    assertThat(rig.times()).isEqualTo(times(4, 6));
    assertOneGap("files=1 entries=0+? indexes=3", "missing 0 (0,3] 0..?=?");
  }

  @Test
  void whatWentBeforeTheVeryFirstStartIsNoGap() throws IOException {
    addFiles(7, 8);

    assertThat(rig.start().drain().times()).isEqualTo(times(22, 27));
    assertSilence();
  }

  @Test
  void filesAcrossWhichTheIndexStandsStillAreUnprovenAndPublishHeldFragments() throws IOException {
    region.add(0, 0, new WalWriter().segment(row(1, 1)).sealed());
    region.add(3, 1, new WalWriter().requests(2, 2).live());
    rig.start().drain().restart().drain();

    assertThat(rig.times()).isEqualTo(times(1, 2));
    assertThat(gauge("UnprovenFiles")).isEqualTo(2);
    assertThat(rig.warnings())
        .singleElement()
        .asString()
        .contains(
            "2 unproven", "version 1", "deleted before they were read, but probably held no data");
    assertNoGap();
  }

  @Test
  void aRegionWithUnindexedChangesHasAGapForEveryVanishedFile() throws IOException {
    WalWriter file = new WalWriter().segment(row(NO_INDEX, 0), separator()).requests(1, 1);
    region.add(0, 0, file.sealed());
    region.add(1, 1, new WalWriter().sealed());
    rig.start().drain();

    meanwhile(Task.STOPPED, () -> region.add(3, 1, new WalWriter().requests(2, 2).live()));

    assertThat(rig.times()).isEqualTo(times(0, 2));
    assertOneGap("files=1 entries=0+? indexes=0", "missing 2 (1,1] 0..?=?");
  }

  @Test
  void aVeryLongRunOfVersionsIsCountedButNotLoggedOneByOne() throws IOException {
    region.add(0, 0, usual(0).sealed());
    region.add(1_000_000_001, 50, new WalWriter().live());
    rig.start().drain();

    assertThat(counters(REGION)).containsExactly(1_000_000_000L, 0L, 47L);
    assertThat(gapLines()).hasSize(9);
  }

  @Test
  void aZeroByteAndAHeaderOnlyFileBetweenGoodOnesAreNoGap() throws IOException {
    region.add(0, 0, usual(0).sealed());
    region.add(1, 3, new byte[0]);
    region.add(2, 3, new WalWriter().live());
    region.add(3, 3, usual(1).live());

    assertThat(rig.start().drain().times()).isEqualTo(times(1, 6));
    assertSilence();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, MAGIC})
  void anEmptyFileAcrossWhichTheIndexesJumpIsAGap(int bytes) throws IOException {
    addFiles(0, 3);
    keep(1, bytes);

    assertThat(rig.start().drain().times()).isEqualTo(times(1, 12, 4, 5, 6));
    assertOneGap("files=1 entries=0+? indexes=3", "missing 1 (3,6] 0..?=?");
  }

  @Test
  void anEmptyFileBeforeAMissingOneIsPartOfTheGap() throws IOException {
    addFiles(0, 3);
    keep(1, 0);
    region.delete(2);

    assertThat(rig.start().drain().times()).containsExactly(1L, 2L, 3L, 10L, 11L, 12L);
    assertOneGap(
        "files=2 entries=0+? indexes=6", "missing 1 (3,?] 0..?=?", "missing 2 (3,9] 0..?=?");
  }

  @Test
  void anEmptyFileAfterAGapIsUnprovenSinceTheLostRequestCouldHaveGoneOnInIt() throws IOException {
    region.add(0, 0, usual(0).sealed());
    region.add(2, 6, new byte[0]);
    region.add(3, 6, usual(2).live());
    rig.start().drain();

    assertThat(gauge("UnprovenFiles")).isEqualTo(1);
    assertOneGap("files=1 entries=0+? indexes=3", "missing 1 (3,6] 0..?=?");
  }

  @Test
  void anEmptyFileIsUnprovenIfItCouldHaveHeldUnindexedChanges() throws IOException {
    region.add(0, 0, new WalWriter().segment(row(NO_INDEX, 1), separator()).sealed());
    region.add(1, 0, new WalWriter().live());
    region.add(2, 0, new WalWriter().live());
    rig.start().drain();

    assertThat(gauge("UnprovenFiles")).isEqualTo(1);
    assertNoGap();
  }

  @Test
  void anEmptyFileIsUnprovenIfTheRegionsFirstChangeHasNoIndex() throws IOException {
    region.add(0, 0, new byte[0]);
    region.add(1, 0, new WalWriter().segment(row(NO_INDEX, 1), separator()).live());
    rig.start().drain();

    assertThat(gauge("UnprovenFiles")).isEqualTo(1);
    assertNoGap();
  }

  @Test
  void theEmptyFileThatAReplicaLeavesAtShutdownRaisesNoAlarm() throws IOException {
    region.add(0, 0, new WalWriter().segment(row(NO_INDEX, 1), separator()).sealed());
    region.add(1, 0, new WalWriter().live());
    rig.start().drain();

    meanwhile(Task.RUNNING, () -> region.add(2, 0, new WalWriter().requests(2, 2).live()));

    assertThat(rig.times()).isEqualTo(times(1, 2));
    assertSilence();
  }
}
