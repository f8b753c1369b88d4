package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  @Test
  void largeRowsWaitByTheirSize() throws IOException {
    WalWriter file = new WalWriter();
    for (int i = 1; i <= 100; i++) {
      file.segment(Entries.blobRow(i, i, new byte[50_000]), Entries.separator());
    }
    region.add(0, 0, file.live());
    pollUntilEmpty(rig.start());

    assertThat(rig.times()).hasSizeBetween(10, 30);
  }

  @Test
  void aLimitBelowOneRecordStillLetsABatchThroughAtATime() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 30).live());
    rig.set("max.unacknowledged.bytes", 1).start();

    assertThat(rig.poll()).hasSize(10);
    assertThat(rig.poll()).isEmpty();
    assertThat(rig.acknowledge().poll()).hasSize(10);
  }

  private static void pollUntilEmpty(TaskRig rig) {
    for (int polled = 1; polled > 0; ) {
      polled = rig.poll().size();
    }
  }
}
