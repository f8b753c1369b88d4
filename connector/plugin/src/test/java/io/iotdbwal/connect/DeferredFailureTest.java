package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** What stops a task, and how gaps add up. */
class DeferredFailureTest extends ReplayScenario {
  private static final String OTHER = "root.other-2";

  @Test
  void healthyRecordsAreReturnedOnceAndTheNextPollRaisesTheError() throws IOException {
    addFiles(0, 3);
    overwrite(1, 1, '9');
    RegionFolder.of(node, OTHER).add(0, 0, new WalWriter().requests(50, 50).live());
    rig.start().poll();

    assertThat(rig.times()).containsExactlyInAnyOrder(1L, 2L, 3L, 50L);
    assertThatThrownBy(rig::poll)
        .isInstanceOf(ConnectException.class)
        .hasMessageContainingAll(REGION, "V9-WAL", region.file(1).toString());
    assertThatThrownBy(rig::poll).hasMessageContaining("V9-WAL");

    rig.restart().poll();
    assertThatThrownBy(rig::poll).as("a restart skips nothing").hasMessageContaining("V9-WAL");
    assertThat(rig.times()).hasSize(4);
    assertNoGap();
  }

  @Test
  void anotherConsensusProtocolFailsTheStart() throws IOException {
    Files.writeString(
        dir.resolve("confignode/system/confignode-system.properties"),
        "data_region_consensus_protocol_class=org.apache.iotdb.consensus.ratis.RatisConsensus");

    assertThatThrownBy(rig::start).hasMessageContainingAll("RatisConsensus", "IoTConsensus");
  }

  @Test
  void policyFailWaitsForTheAcknowledgementAndARestartGoesOnPastTheGap() throws IOException {
    addFiles(0, 2);
    region.delete(1);
    RegionFolder.of(node, OTHER).add(0, 0, new WalWriter().requests(50, 50).live());
    rig.set("gap.policy", "fail").start().poll();

    assertThat(rig.times()).containsExactlyInAnyOrder(1L, 2L, 3L, 50L);
    assertThat(rig.gaps()).hasSize(1);
    assertThat(rig.poll()).as("until the event is in Kafka").isEmpty();

    assertThatThrownBy(rig.acknowledge()::poll)
        .isInstanceOf(ConnectException.class)
        .hasMessageContainingAll(REGION, "missing", rig.gaps().get(0).get("id").asText());

    rig.restart().drain();
    assertThat(rig.times()).hasSize(7).endsWith(7L, 8L, 9L);
    assertThat(rig.gaps()).hasSize(1);
    assertThat(counters(REGION)).containsExactly(1L, 0L, 3L);
  }

  @Test
  void noOffsetPassesAGapBeforeItsEventAndACrashCountsItOnce() throws IOException {
    addFiles(0, 4);
    keep(1, MAGIC + 30);
    keep(2, MAGIC + 30);
    rig.set("heartbeat.interval.ms", 100).start().drain();
    String id = rig.gaps().get(0).get("id").asText();
    List<SourceRecord> sent = rig.sent();
    int event = sent.stream().map(SourceRecord::topic).toList().indexOf(TaskRig.GAPS);
    assertThat(sent.get(event).key()).isEqualTo("c/1/" + REGION);
    assertThat(sent.get(event).sourcePartition()).isEqualTo(Map.of("wal", "c/1/" + REGION));

    rig.commitFirst(event).stop().start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 15, 4, 5, 6, 7, 8, 9));
    assertThat(rig.gaps()).map(gap -> gap.get("id").asText()).containsExactly(id);
    assertThat(counters(REGION)).containsExactly(2L, 0L, 6L);
  }

  @Test
  void countersAddUpForEachRegionOnItsOwn() throws IOException {
    addFiles(0, 2);
    region.delete(1);
    RegionFolder other = RegionFolder.of(node, OTHER);
    other.add(0, 0, usual(0).sealed());
    rig.start().drain();
    assertThat(counters(REGION)).containsExactly(1L, 0L, 3L);
    assertThat(counters(OTHER)).containsExactly(0L, 0L, 0L);
    assertThat(rig.diagnostics(OTHER)).isEmpty();

    meanwhile(
        Task.STOPPED,
        () -> {
          region.write(2, usual(2).sealed());
          addFiles(5, 5);
          other.add(2, 4, new WalWriter().live());
        });

    assertThat(counters(REGION)).containsExactly(3L, 0L, 9L);
    assertThat(counters(OTHER)).containsExactly(1L, 0L, 1L);
    assertThat(rig.gaps())
        .map(gap -> gap.get("region").asText() + " " + gap.at("/totals/file_gap"))
        .containsExactlyInAnyOrder(REGION + " 1", REGION + " 3", OTHER + " 1");
  }

  @Test
  void diagnosticsKeepTheLastEightDetailsOfSeveralEvents() throws IOException {
    addFiles(0, 20);
    region.delete(1, 3, 5, 7, 9, 11, 13, 15, 17, 19);
    rig.start().drain();

    assertThat(rig.gaps()).hasSize(10);
    assertThat(rig.diagnostics(REGION))
        .map(file -> file.get("version").asInt())
        .containsExactly(5, 7, 9, 11, 13, 15, 17, 19);
  }
}
