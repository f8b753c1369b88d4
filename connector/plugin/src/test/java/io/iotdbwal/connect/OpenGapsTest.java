package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.REGION;
import static io.iotdbwal.connect.ReplayScenario.usual;
import static io.iotdbwal.testing.Entries.blobRow;
import static io.iotdbwal.testing.Entries.separator;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.connect.status.GapStore;
import io.iotdbwal.connect.status.OpenGap;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A gap is open until it is repaired or acknowledged, whatever else happens. */
class OpenGapsTest extends SlotScenario {
  private static final Map<String, String> PARTITION = Map.of("wal", "c/1/" + REGION);

  @BeforeEach
  void notifyOnATopic() {
    rig.set("notification.enabled.channels", "sink");
  }

  @Test
  void aGapOutlastsARestartAndAResetOfTheCounters() throws IOException {
    rig.start().drain();
    assertThat(gauge("OpenGaps") + gauge("LastGapTimestampSeconds")).isZero();

    loseVersion(1);
    long foundAt = rig.gaps().get(0).get("detected_at").asLong();
    resetCounters();

    assertThat(gauge("FileGap")).isZero();
    assertThat(gauge("OpenGaps")).isEqualTo(1);
    assertThat(gauge("LastGapTimestampSeconds")).isEqualTo(foundAt / 1000);
    assertThat(rig.attribute("gap", ",cause=missing", "Open")).isEqualTo(1L);
    assertThat(open()).map(OpenGap::id).containsExactly(rig.gaps().get(0).get("id").asText());
    assertThat(rig.stop().attribute("gap", "", "Open")).isNull();
  }

  @Test
  void anAcknowledgementCountsAtOnceAndCoversNoLaterGap() throws IOException {
    rig.start().drain();
    loseVersion(1);
    long first = gauge("LastGapTimestampSeconds");
    Map<String, Object> offset = rig.commit().offsets.offset(PARTITION);

    acknowledgeAll();

    assertThat(gauge("OpenGaps")).as("before any poll").isZero();
    assertThat(rig.attribute("gap", ",cause=missing", "Open")).isEqualTo(0L);
    assertThat(rig.settle().offsets.offset(PARTITION)).isEqualTo(offset);
    loseVersion(3);
    assertThat(gauge("OpenGaps")).isEqualTo(1);
    assertThat(gauge("FileGap")).isEqualTo(2);
    assertThat(gauge("LastGapTimestampSeconds")).isGreaterThan(first);
  }

  @Test
  void anAcknowledgementIsAnnouncedUntilKafkaHasIt() throws IOException {
    rig.start().drain();
    loseVersion(1);
    rig.commit().stop();
    acknowledgeAll();

    assertThat(rig.start().drain().gauge(REGION, "OpenGaps")).isZero();
    assertThat(acknowledged()).hasSize(1);
    rig.stop().start().settle().restart().settle();

    assertThat(acknowledged()).containsExactly(rig.gaps().get(0).get("id").asText());
    assertThat(gauge("OpenGaps")).isZero();
    assertThat(Disk.LOCAL.list(slot)).noneMatch(name -> name.endsWith(".ack"));
  }

  @Test
  void aGapThatIsFoundAgainAfterACrashIsNewOnlyIfItWasClosed() throws IOException {
    rig.start().drain().commit();
    loseVersion(1);
    long first = gauge("LastGapTimestampSeconds");

    rig.stop().start().drain();
    assertThat(gauge("OpenGaps")).isEqualTo(1);
    assertThat(gauge("LastGapTimestampSeconds")).isEqualTo(first);

    acknowledgeAll();
    rig.stop().start().settle();

    assertThat(gauge("OpenGaps")).isEqualTo(1);
    assertThat(gauge("LastGapTimestampSeconds")).isGreaterThan(first);
    assertThat(Disk.LOCAL.list(slot)).noneMatch(name -> name.endsWith(".ack"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{\"version\": 1, \"counted\": 1"})
  void countersThatTheSlotHasNoRecordOfAreOneOpenGap(String damaged) throws IOException {
    rig.start().drain();
    loseVersion(1);
    loseVersion(3);
    rig.commit().stop();
    Files.writeString(slot.resolve("gaps/" + REGION + ".json"), damaged);

    rig.start().drain().restart().drain();

    assertThat(gauge("OpenGaps")).isEqualTo(1);
    assertThat(gauge("LastGapTimestampSeconds")).isZero();
    assertThat(open()).map(OpenGap::id).containsExactly("c/1/" + REGION + "/earlier");
    acknowledgeAll();
    assertThat(rig.settle().restart().drain().gauge(REGION, "OpenGaps")).isZero();
  }

  @Test
  void aGapOnAFullDiskIsCountedAtOnceAndStoredLater() throws IOException {
    rig.start().drain();
    refuseWrites();
    loseVersion(1);
    assertThat(gauge("OpenGaps")).isEqualTo(1);
    assertThat(open()).isEmpty();

    rig.disk.heal();
    rig.drain();

    assertThat(open()).flatMap(OpenGap::causes).containsExactly("missing");
  }

  @Test
  void aGapThatWasNeverStoredStillRaisesTheTimestamp() throws IOException {
    rig.start().drain();
    loseVersion(1);
    long first = gauge("LastGapTimestampSeconds");
    refuseWrites();
    loseVersion(3);
    rig.commit().stop().disk.heal();

    assertThat(rig.start().drain().gauge(REGION, "OpenGaps")).isEqualTo(2);
    assertThat(gauge("LastGapTimestampSeconds")).isGreaterThan(first);
  }

  @Test
  void aGapRaisesTheTimestampAfterTheClockWasSetBack() throws IOException {
    long later = rig.start().drain().commit().stop().time.wallMillis() + 7_200_000;
    Files.writeString(
        Files.createDirectories(slot.resolve("gaps")).resolve(REGION + ".json"),
        "{\"version\": 1, \"counted\": 0, \"gaps\": [], \"lastGapAt\": " + later + "}");
    rig.start().drain();

    loseVersion(1);

    assertThat(gauge("LastGapTimestampSeconds")).isEqualTo(later / 1000 + 1);
  }

  @Test
  void aRegionWhoseGapsCannotBeReadShowsAsStalled() throws IOException {
    rig.start().drain();
    loseVersion(1);
    rig.disk.fail(Call.STAT, FaultyDisk.named(REGION + ".json"), new IOException("refused"));

    assertThat(rig.restart().run(10_000).gauge(REGION, "SecondsStalled")).isGreaterThan(8);
    assertThat(gauge("FileGap")).isEqualTo(1);

    rig.disk.heal();
    assertThat(rig.drain().gauge(REGION, "OpenGaps")).isEqualTo(1);
  }

  @Test
  void aRemovedRegionKeepsItsOpenGapThroughAResetOfTheCounters() throws IOException {
    rig.start().drain();
    loseVersion(1);
    region.remove();
    rig.watchers.deleted(region.path());
    link();
    rig.settle();

    resetCounters();

    assertThat(rig.settle().settle().restart().settle().gauge(REGION, "OpenGaps")).isEqualTo(1);
  }

  @Test
  void withoutASlotAResetOfTheCountersClosesTheGaps() throws IOException {
    rig.set("slot.mode", "off").start().drain();
    loseVersion(1);
    assertThat(rig.restart().drain().gauge(REGION, "OpenGaps")).isEqualTo(1);

    resetCounters();

    assertThat(gauge("OpenGaps")).isZero();
    assertThat(slot).doesNotExist();
  }

  @Test
  void manyGapsAreCountedInBoundedSpace() throws IOException {
    WalWriter file = new WalWriter();
    for (int row = 1; row <= 250; row++) {
      file.segment(blobRow(row, row, new byte[20_000]), separator());
    }
    region.write(0, file.live());

    rig.set("record.max.bytes", 10_000).start().drain().restart().drain();

    assertThat(gauge("OpenGaps")).isEqualTo(250);
    assertThat(open()).hasSize(100).last().extracting(OpenGap::id).isEqualTo(lastGapId());
    acknowledgeAll();
    assertThat(rig.settle().gauge(REGION, "OpenGaps")).isZero();
  }

  @Test
  void theStoredFormatIsVersion1() throws IOException {
    rig.start().drain().commit().stop();
    Path file = Files.createDirectories(slot.resolve("gaps")).resolve(REGION + ".json");
    Files.writeString(
        file,
        """
        {"version": 1, "counted": 0, "lastGapAt": 7000, "gaps": [
          {"key": "k", "id": "g", "count": 1, "partlyRepaired": true, "causes": ["slot_limit"],
           "detectedAt": 7000, "skippedFiles": 2, "written": {"from": null, "to": 5}, "detail": "d",
           "contents": {"devices": [{"target": "t", "tags": ",a=b"}], "moreDevices": false,
             "rows": 3, "rowTimes": {"from": 1, "to": 2}, "deletes": 0, "deleteTimes": null,
             "complete": true}}]}""");

    rig.start().drain();
    assertThat(gauge("PartlyRepairedGaps")).isEqualTo(1);
    assertThat(gauge("LastGapTimestampSeconds")).isEqualTo(7);

    Files.createFile(slot.resolve("1_k.ack"));
    assertThat(gauge("PartlyRepairedGaps")).isZero();
  }

  /** IoTDB writes and deletes this version, and begins the next, before anything links them. */
  private void loseVersion(long version) throws IOException {
    region.write(version - 1, usual(version - 1).sealed());
    rig.watchers.created(region.add(version + 1, 3 * version + 3, usual(version + 1).live()));
    link();
    rig.drain();
  }

  private void resetCounters() {
    Map<String, Object> offset = new HashMap<>(rig.commit().stop().offsets.offset(PARTITION));
    offset.keySet().removeAll(List.of("file_gap", "file_gap_entries", "wal_gap"));
    rig.offsets.put(PARTITION, offset);
    rig.start().drain();
  }

  private void acknowledgeAll() throws IOException {
    assertThat(open()).isNotEmpty();
    for (OpenGap gap : open()) {
      store().acknowledge(Region.parse(REGION), gap);
    }
  }

  private List<OpenGap> open() throws IOException {
    return store().open().getOrDefault(Region.parse(REGION), List.of());
  }

  private GapStore store() throws IOException {
    DataNode found = DataNode.open(Disk.LOCAL, node, List.of());
    return new GapStore(
        Disk.LOCAL, Slot.find(Disk.LOCAL, found, new SlotSettings("plant", List.of(), 1, 0, 1)));
  }

  private List<String> acknowledged() {
    return rig.notifications().stream()
        .filter(each -> each.get("type").asText().equals("ACKNOWLEDGED"))
        .flatMap(each -> each.get("acknowledged_gaps").valueStream())
        .map(JsonNode::asText)
        .toList();
  }

  private String lastGapId() {
    return rig.gaps().get(rig.gaps().size() - 1).get("id").asText();
  }

  private long gauge(String attribute) {
    return rig.gauge(REGION, attribute);
  }
}
