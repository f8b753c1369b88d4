package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.times;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.tablet;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With {@code start.position=latest}, only the very first start chooses the position. */
class FirstStartTest extends SlotScenario {
  @BeforeEach
  void startAtLatest() {
    rig.set("start.position", "latest");
  }

  @Test
  void aRestartBeforeTheFirstStoredOffsetSkipsNothing() throws IOException {
    rig.start().stop();
    rollTo(1);

    assertThat(rig.start().drain().times()).isEqualTo(times(4, 6));
  }

  @Test
  void anOffsetResetChoosesAgain() throws IOException {
    rig.start().drain().commit().stop();
    rollTo(1);
    resetOffsets();

    rig.start().drain();
    rollTo(2);

    assertThat(rig.drain().times()).isEqualTo(times(7, 9));
  }

  @Test
  void aResetBeforeTheFirstStoredOffsetChoosesAgainToo() throws IOException {
    rig.start().stop();
    rollTo(1);

    new IoTDBWalSourceConnector()
        .alterOffsets(Map.of("name", "plant", "iotdb.datanode.dir", node.toString()), Map.of());

    assertThat(rig.start().drain().times()).isEmpty();
  }

  @Test
  void aChangeToEarliestBeforeTheFirstStoredOffsetTakesEffect() {
    rig.start().stop();

    assertThat(rig.set("start.position", "earliest").start().drain().times())
        .isEqualTo(times(1, 3));
  }

  @Test
  void theEarlierGenerationsInTheSlotAreNotPublished() throws IOException {
    rig.start().drain().commit();
    recreateWith(40);
    rig.stop();
    resetOffsets();

    rig.start().drain();
    region.write(
        0,
        new WalWriter()
            .segment(tablet(1, 40, 1), separator())
            .segment(row(2, 50), separator())
            .live());

    assertThat(rig.drain().times()).containsExactly(50L);
    assertThat(rig.gaps()).isEmpty();
  }

  @Test
  void aRegionThatStillHasItsOffsetKeepsItsEarlierGenerations() throws IOException {
    rig.start().drain().commit();
    rollTo(1);
    recreateWith(40);
    rig.stop().offsets.put(Partitions.NODE, null);

    assertThat(rig.start().drain().times()).containsExactly(4L, 5L, 6L, 40L);
    assertThat(rig.gaps()).isEmpty();
  }
}
