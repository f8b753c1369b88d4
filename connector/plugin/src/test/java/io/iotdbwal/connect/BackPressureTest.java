package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A task reads only so far ahead of Kafka's acknowledgements. */
class BackPressureTest {
  private RegionFolder region;
  private TaskRig rig;

  @BeforeEach
  void setUp(@TempDir Path dir) throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);
    region = RegionFolder.of(node, "root.sg-1");
    rig = new TaskRig(node).set("max.batch.size", 10).set("max.unacknowledged.bytes", 1_000_000);
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void smallRowsWaitByTheirNumberAndAllFollowInOrder() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 2000).live());
    pollUntilEmpty(rig.start());

    assertThat(rig.times()).hasSizeBetween(500, 1000);
    assertThat(rig.poll()).isEmpty();

    while (!rig.acknowledge().poll().isEmpty()) {
      pollUntilEmpty(rig);
    }
    assertThat(rig.times()).isEqualTo(LongStream.rangeClosed(1, 2000).boxed().toList());
    assertThat(rig.gaps()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void largeRowsWaitByTheirSize(String format) throws IOException {
    WalWriter file = new WalWriter();
    for (int i = 1; i <= 100; i++) {
      file.segment(Entries.blobRow(i, i, new byte[50_000]), Entries.separator());
    }
    region.add(0, 0, file.live());
    pollUntilEmpty(rig.set("max.batch.size", 1).set("record.format", format).start());

    assertThat(rig.records()).hasSizeBetween(4, 10);
  }

  @Test
  void aLimitBelowOneRecordStillLetsABatchThroughAtATime() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 30).live());
    rig.set("max.unacknowledged.bytes", 1).start();

    assertThat(rig.poll()).hasSize(10);
    assertThat(rig.poll()).extracting(SourceRecord::topic).containsExactly(TaskRig.HEARTBEATS);
    assertThat(rig.poll()).isEmpty();
    assertThat(rig.acknowledge().poll()).hasSize(10);
  }

  @Test
  void theHeartbeatOfAWaitingTaskIsAnExactResumePoint() throws IOException {
    byte[][] fragments =
        LongStream.rangeClosed(1, 30).mapToObj(time -> Entries.row(1, time)).toArray(byte[][]::new);
    region.add(0, 0, new WalWriter().segment(fragments).segment(Entries.separator()).live());
    pollUntilEmpty(rig.set("max.unacknowledged.bytes", 1).start());
    assertThat(rig.sent()).last().extracting(SourceRecord::topic).isEqualTo(TaskRig.HEARTBEATS);

    rig.set("max.unacknowledged.bytes", 1_000_000).restart().drain();
    assertThat(rig.times()).isEqualTo(LongStream.rangeClosed(1, 30).boxed().toList());
  }

  private static void pollUntilEmpty(TaskRig rig) {
    for (int polled = 1; polled > 0; ) {
      polled = rig.poll().size();
    }
  }
}
