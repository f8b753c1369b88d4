package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.REGION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.ManualThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;

/** A task that cannot ask Kafka when it stops keeps linking, but not for ever. */
class LingerTest extends SlotScenario {
  @Test
  void aCancelledTaskEndsSoonAfterItsConnector() {
    stopWithAClosedOffsetReader();

    after(9000);
    assertThat(rig.jobs.running()).contains(ManualThreads.LINK);

    after(1000);
    assertEnded();
  }

  @Test
  void whileItsConnectorHasAClaimItLinksUpToTheLimit() throws IOException {
    rig.set("slot.linger.ms", 60_000);
    stopWithAClosedOffsetReader();
    Files.writeString(slot.resolve("connector.claim"), "token=other");

    after(59_000);
    assertThat(rig.jobs.running()).contains(ManualThreads.LINK);

    after(1000);
    assertEnded();
  }

  @Test
  void aStartThatFailsLeavesNoJobWatcherOrGauge() {
    rig.offsets.put(Map.of("wal", "c/1/" + REGION), Map.of("v", 99));

    assertThatThrownBy(rig::start).isInstanceOf(ConnectException.class);

    assertEnded();
  }

  private void stopWithAClosedOffsetReader() {
    rig.start().drain().commit().offsets.setDown(true);
    rig.stop();
  }

  private void after(long millis) {
    rig.time.advance(millis);
    rig.jobs.turn(ManualThreads.OUTAGE);
  }

  private void assertEnded() {
    assertThat(rig.jobs.running()).isEmpty();
    assertThat(rig.watchers.openWatchers()).isZero();
    assertThat(rig.attribute("slot", "", "Files")).isNull();
    assertThat(rig.attribute("region", "", "FileGap")).isNull();
  }
}
