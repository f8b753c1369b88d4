package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.ManualThreads;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The heartbeat's {@code complete_at}, which {@code verify} relies on. */
class CompletenessTest extends ReplayScenario {
  @BeforeEach
  void beatEachSecond() {
    rig.set("heartbeat.interval.ms", 1000);
  }

  @Test
  void anIdleRegionIsCompleteAsOfEachHeartbeat() throws IOException {
    addFiles(0, 1);
    rig.start().drain().acknowledge().run(5000);

    assertThat(last().required("complete_at")).isEqualTo(last().required("sent_at"));
    assertThat(last().required("removed").asBoolean()).isFalse();
  }

  @Test
  void itDoesNotPassARecordThatKafkaHasNotAcknowledged() throws IOException {
    addFiles(0, 0);
    rig.start().drain().acknowledge().run(2000);
    long writtenAt = rig.time.wallMillis();
    region.write(0, usual(0).requests(4, 4).live());
    rig.drain();
    List<SourceRecord> withheld =
        rig.acknowledgeExcept(record -> !record.topic().equals(TaskRig.HEARTBEATS));
    rig.run(5000);

    assertThat(withheld).hasSize(1);
    assertThat(last().required("complete_at").asLong()).isBetween(writtenAt - 2000, writtenAt);

    rig.acknowledge(withheld).acknowledge().run(2000);
    assertThat(last().required("complete_at")).isEqualTo(last().required("sent_at"));
  }

  @Test
  void aRegionThatCannotReadToItsEndIsNeverComplete() throws IOException {
    addFiles(0, 0);
    overwrite(0, MAGIC + REQUEST, 0x7f);
    rig.start().drain().acknowledge().run(5000);

    assertThat(rig.times()).containsExactly(1L);
    assertThat(rig.heartbeats()).hasSizeGreaterThan(3).noneMatch(h -> h.hasNonNull("complete_at"));
  }

  @Test
  void aRegionIsRemovedOnlyOnceKafkaHasItsRecords() throws IOException {
    rig.withoutThreads();
    addFiles(0, 0);
    rig.start().jobs.turn(ManualThreads.LINK);
    rig.drain();
    List<SourceRecord> withheld =
        rig.acknowledgeExcept(record -> !record.topic().equals(TaskRig.HEARTBEATS));

    region.remove();
    rig.watchers.deleted(region.path());
    rig.jobs.turn(ManualThreads.LINK);
    rig.run(1000).jobs.turn(ManualThreads.LINK);
    rig.run(5000);
    assertThat(rig.sent().get(rig.sent().size() - 1).sourceOffset().get("removed"))
        .isNotEqualTo(0L);
    assertThat(rig.heartbeats()).noneMatch(each -> each.path("removed").asBoolean());

    rig.acknowledge(withheld).acknowledge().run(5000);
    assertThat(last().required("removed").asBoolean()).isTrue();
    assertThat(rig.heartbeats()).filteredOn(each -> each.path("removed").asBoolean()).hasSize(1);
  }

  @Test
  void itStandsStillOnceTheFolderIsGoneThoughTheSlotHasNotNoticed() throws IOException {
    rig.withoutThreads();
    addFiles(0, 0);
    rig.start().jobs.turn(ManualThreads.LINK);
    rig.drain().acknowledge().run(2000);

    long removedAt = rig.time.wallMillis();
    region.remove();
    rig.run(5000);

    assertThat(last().required("complete_at").asLong()).isBetween(removedAt - 2000, removedAt);
  }

  private JsonNode last() {
    return rig.heartbeats().get(rig.heartbeats().size() - 1);
  }
}
