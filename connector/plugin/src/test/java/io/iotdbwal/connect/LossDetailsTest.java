package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.REGION;
import static io.iotdbwal.connect.ReplayScenario.usual;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.tablet;
import static io.iotdbwal.testing.Entries.treeDelete;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.ManualTime;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What gap events and gauges say of a loss, and of the lag that leads to it. */
class LossDetailsTest extends SlotScenario {
  @Test
  void anEvictedFileIsNamedByItsDevicesAndTimes() throws IOException {
    JsonNode gap = evictTwoFiles();

    assertThat(gap.get("contents").toString())
        .isEqualTo(
            new ObjectMapper()
                .readTree(
                    """
                    {"devices": ["root.sg.d1"], "more_devices": false,
                     "rows": 8, "rows_from": -50, "rows_to": 9, "deletes": 1,
                     "deletes_from": -9223372036854775808, "deletes_to": 2, "complete": true}""")
                .toString());
    assertThat(gap.at("/files/0/contents/rows_to").asLong()).isEqualTo(-46);
    assertThat(gap.at("/files/1/contents/deletes").asLong()).isZero();
    assertThat(gap.get("written_from").asLong()).isEqualTo(ago(400));
    assertThat(gap.get("written_to").asLong()).isEqualTo(ago(200));
  }

  @Test
  void aDeviceThatTheFiltersLeaveOutIsNotNamed() throws IOException {
    rig.set("device.exclude.list", "root.sg.d1");

    assertThat(evictTwoFiles().toString()).contains("\"rows\":8").doesNotContain("root.sg.d1");
  }

  @Test
  void aMissingFileWasWrittenBetweenItsNeighbours() throws IOException {
    region.write(0, usual(0).sealed());
    region.add(2, 6, usual(2).live());
    date(0, 300);
    date(2, 100);

    JsonNode gap = rig.start().drain().gaps().get(0);

    assertThat(gap.get("written_from").asLong()).isEqualTo(ago(300));
    assertThat(gap.get("written_to").asLong()).isEqualTo(ago(100));
    assertThat(gap.get("contents").isNull()).isTrue();
  }

  @Test
  void theLagIsTheAgeOfTheOldestUnreadOrUnacknowledgedChange() throws IOException {
    rig.start().drain().commit().time.advance(1000);
    assertThat(rig.gauge(REGION, "SecondsBehind")).isZero();

    rollTo(1);
    rollTo(2);
    Files.setLastModifiedTime(region.file(0), FileTime.fromMillis(rig.time.wallMillis() - 90_000));
    assertThat(rig.gauge(REGION, "SecondsBehind")).isEqualTo(90);

    rig.drain().time.advance(40_000);
    assertThat(rig.gauge(REGION, "BytesBehind")).isZero();
    assertThat(rig.gauge(REGION, "SecondsBehind")).isBetween(40L, 50L);

    rig.commit().run(120_000);
    assertThat(rig.gauge(REGION, "SecondsBehind")).as("with only heartbeats waiting").isZero();
  }

  @Test
  void aNoteThatIsWrittenAfterItsFileWasReclaimedDoesNotStay() throws IOException {
    rig.start().drain();
    rollTo(1);
    region.delete(0);
    rig.settle();
    Files.writeString(slot.resolve("regions/" + REGION + "/0/_0-0-1.wal.note"), "entries=6");
    assertThat(rig.attribute("slot", "", "EvictedFiles")).isEqualTo(1L);

    for (int second = 0; second < 40; second++) {
      rig.run(1000).commit().jobs.turn(ManualThreads.RECLAIM);
    }

    assertThat(rig.attribute("slot", "", "EvictedFiles")).isEqualTo(0L);
  }

  @ParameterizedTest
  @CsvSource({"1000, 200000, true", "100, 100000, false"})
  void aNearlyFullDiskLeavesNoTimeToReadALargeFile(long freeMib, long rows, boolean complete)
      throws IOException {
    rig.set("slot.max.bytes", 1).start().drain().commit();
    rollTo(1);
    region.write(
        1, new WalWriter().segment(tablet(4, 0, 100_000)).segment(tablet(5, 0, 100_000)).sealed());
    rig.watchers.created(region.add(2, 5, new WalWriter().live()));
    link();
    rig.disk.pretendSpace(1L << 40, freeMib << 20);
    region.delete(1);
    rig.jobs.turn(ManualThreads.LIMIT);

    JsonNode contents = rig.drain().gaps().get(0).get("contents");

    assertThat(contents.get("rows").asLong()).isEqualTo(rows);
    assertThat(contents.get("complete").asBoolean()).isEqualTo(complete);
  }

  /** Versions 1 and 2, whose gauges must show the loss before the task has found it. */
  private JsonNode evictTwoFiles() throws IOException {
    region.write(0, usual(0).sealed());
    date(0, 400);
    WalWriter backDated =
        new WalWriter()
            .segment(tablet(4, -50, 5), separator())
            .segment(treeDelete(5, "root.sg.d9.s1", Long.MIN_VALUE, 2), separator());
    region.add(1, 3, new WalWriter().live());
    date(1, 400);
    rig.set("slot.max.bytes", 1).start().drain().commit();
    region.write(1, backDated.sealed());
    rig.watchers.created(region.add(2, 6, usual(2).sealed()));
    rig.watchers.created(region.add(3, 9, usual(3).live()));
    link();
    date(1, 300);
    date(2, 200);
    rig.stop().start();
    region.delete(1, 2);
    rig.time.advance(60_000);
    rig.jobs.turn(ManualThreads.LIMIT);

    assertThat(rig.attribute("slot", "", "EvictedFiles")).isEqualTo(2L);
    assertThat(rig.gauge(REGION, "SecondsBehind"))
        .isEqualTo((rig.time.wallMillis() - ago(300)) / 1000);
    assertThat(rig.settle().attribute("slot", "", "EvictedFiles")).isEqualTo(0L);
    assertThat(rig.gaps()).hasSize(1);
    return rig.gaps().get(0);
  }

  /** Before the file was created, so that only this time counts. */
  private void date(long version, long secondsAgo) throws IOException {
    Files.setLastModifiedTime(region.file(version), FileTime.fromMillis(ago(secondsAgo)));
  }

  private static long ago(long seconds) {
    return ManualTime.START_WALL_MILLIS - 1000 * seconds;
  }
}
