package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.usual;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.tablet;
import static io.iotdbwal.testing.Entries.treeDelete;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connect.TaskRig.Delivery;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the slot remembers of the records that were sent, when their offsets were not stored. */
class EpochTest extends SlotScenario {
  @BeforeEach
  void keepUncommittedRecords() {
    rig.deliver(Delivery.AT_LEAST_ONCE);
  }

  @Test
  void aRewindIsReportedThoughTheStoredOffsetLiesBeforeTheCut() throws IOException {
    rig.start().drain().commit();
    region.write(0, new WalWriter().requests(1, 5).live());
    rig.drain().stop();

    repairToFourRows();

    rig.start().drain();
    assertThat(rows()).containsExactly("1@0", "2@0", "3@0", "4@0", "5@0", "4@0", "40@1");
    assertThat(gapDetails()).containsExactly("rewound 0 (0,4] 8..?=?");
  }

  @Test
  void aRepeatKeepsItsEpochAfterACrash() throws IOException {
    rig.start().drain().commit();
    region.write(0, new WalWriter().requests(1, 5).live());
    rig.drain();
    repairToFourRows();
    rig.drain().stop();

    rig.start().drain();

    assertThat(rows().subList(5, 8)).containsExactly("40@1", "4@0", "40@1");
    assertThat(rig.gaps())
        .map(gap -> gap.get("id").asText())
        .containsOnly("c/1/root.sg-1/0/0/8/0/0");
  }

  @ParameterizedTest
  @CsvSource({"earliest, 40@1 50@1", "latest, 50@1"})
  void anOffsetResetKeepsTheEpoch(String start, String expected) throws IOException {
    rig.start().drain();
    recreateWith(40);
    rig.drain().commit().jobs.turn(ManualThreads.RECLAIM);
    rig.stop();
    resetOffsets();

    rig.set("start.position", start).start().drain();
    region.write(
        0,
        new WalWriter()
            .segment(tablet(1, 40, 1), separator())
            .segment(row(2, 50), separator())
            .live());
    rig.drain();

    assertThat(String.join(" ", rows())).isEqualTo("1@0 2@0 3@0 40@1 " + expected);
  }

  @Test
  void aGenerationNumberIsNotUsedAgainOnceItsFilesAreReclaimed() throws IOException {
    rig.start().drain();
    recreateWith(20);
    region.remove();
    rig.watchers.deleted(region.path());
    link();
    rig.settle().jobs.turn(ManualThreads.RECLAIM);
    assertThat(slot.resolve("regions/root.sg-1")).doesNotExist();

    region.add(0, 0, new WalWriter().segment(tablet(1, 30, 1), separator()).live());
    rig.watchers.created(region.path());
    link();
    recreateWith(40);
    rig.stop().start().drain();

    assertThat(rows()).endsWith("20@1", "30@2", "40@3");
    assertThat(rig.gaps()).isEmpty();
  }

  @Test
  void aDeleteThatWasSentAloneIsNotMergedWithItsNextFragmentOnReplay() throws IOException {
    rig.start().drain().commit();
    WalWriter file = usual(0).segment(treeDelete(4, "root.sg.d1.a", 1, 1));
    region.write(0, file.live());
    rig.drain().stop();
    region.write(0, file.segment(treeDelete(4, "root.sg.d1.b", 1, 1), separator()).live());

    rig.start().drain();

    assertThat(rig.records().subList(3, rig.records().size()))
        .map(record -> record.at("/source/entry") + ":" + record.get("delete").size())
        .containsExactly("6:1", "6:1", "7:1");
  }

  private void repairToFourRows() throws IOException {
    region.write(0, new WalWriter().requests(1, 4).sealed());
    region.add(1, 4, new WalWriter().segment(row(5, 40), separator()).live());
  }
}
