package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.connect.TaskRig.Delivery;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Restarts after which Kafka holds records that the stored offset does not cover. */
class AtLeastOnceTest extends ReplayScenario {
  @BeforeEach
  void keepUncommittedRecords() {
    rig.deliver(Delivery.AT_LEAST_ONCE);
  }

  @Test
  void aStaleOffsetRepeatsTheLaterRecordsWithEqualPositions() throws IOException {
    addFiles(0, 0);
    rig.start().drain().commit();
    region.write(0, usual(0).sealed());
    addFiles(1, 2);

    rig.drain().acknowledge().stop().start().drain();

    assertThat(rig.times()).hasSize(15).startsWith(times(1, 9).toArray(Long[]::new));
    assertThat(rig.records().subList(9, 15)).isEqualTo(rig.records().subList(3, 9));
    assertSilence();
  }

  @Test
  void aStaleOffsetInsideATabletRepeatsOnlyItsLaterRows() throws IOException {
    region.add(0, 0, new WalWriter().segment(Entries.tablet(1, 1, 5), Entries.separator()).live());
    rig.start().drain();
    List<String> topics = rig.sent().stream().map(record -> record.topic()).toList();
    int lastRow =
        topics.lastIndexOf(topics.stream().filter(this::isData).findFirst().orElseThrow());

    rig.acknowledge().commitFirst(lastRow - 1).stop().start().drain();

    assertThat(rig.times()).containsExactly(1L, 2L, 3L, 4L, 5L, 4L, 5L);
    assertThat(rig.records().subList(5, 7)).isEqualTo(rig.records().subList(3, 5));
  }

  @Test
  void aCommitAfterTheRestartEndsTheRepeats() throws IOException {
    addFiles(0, 1);
    rig.start().drain().stop().start().drain();

    rig.restart().drain();

    assertThat(rig.times()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 1L, 2L, 3L, 4L, 5L, 6L);
  }

  @Test
  void aGapThatIsFoundAgainHasTheSameIdAndIsCountedOnce() throws IOException {
    addFiles(0, 3);
    keep(1, MAGIC + REQUEST + 10);

    rig.start().drain().acknowledge().stop().start().drain();

    List<JsonNode> gaps = rig.gaps();
    assertThat(gaps).hasSize(2);
    assertThat(gaps.get(1).get("id")).isEqualTo(gaps.get(0).get("id"));
    assertThat(gaps.get(1).get("totals")).isEqualTo(gaps.get(0).get("totals"));
    assertThat(counters(REGION)).containsExactly(1L, 0L, 2L);
  }

  private boolean isData(String topic) {
    return !topic.equals(TaskRig.HEARTBEATS) && !topic.equals(TaskRig.GAPS);
  }
}
