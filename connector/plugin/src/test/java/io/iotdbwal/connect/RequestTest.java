package io.iotdbwal.connect;

import static io.iotdbwal.testing.Entries.NO_INDEX;
import static io.iotdbwal.testing.Entries.last;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.tablet;
import static io.iotdbwal.testing.Entries.treeDelete;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a request's fragments are published. */
class RequestTest extends ReplayScenario {
  @Test
  void aRequestWithNoEndMarkWaitsForTheIdleTime() throws IOException {
    region.add(0, 0, new WalWriter().segment(row(1, 1), row(1, 2)).live());
    rig.set("fragment.idle.ms", 30_000).start().run(29_000);

    assertThat(rig.times()).isEmpty();
    assertThat(gauge("PositionEntry")).isZero();

    assertThat(rig.run(1500).times()).isEqualTo(times(1, 2));
    assertSilence();
  }

  @Test
  void aSeparatorTheLastFragmentFlagAndAnotherIndexEachEndARequest() throws IOException {
    WalWriter file = new WalWriter().segment(row(1, 1), row(1, 2), separator());
    region.add(0, 0, file.live());
    rig.set("fragment.idle.ms", 600_000).start().drain();
    assertThat(rig.times()).isEqualTo(times(1, 2));

    region.write(0, file.segment(row(2, 3), row(last(2), 4)).live());
    assertThat(rig.drain().times()).isEqualTo(times(1, 4));

    region.write(0, file.segment(row(3, 5), row(4, 6)).live());
    assertThat(rig.drain().times()).isEqualTo(times(1, 5));

    assertThat(rig.records())
        .map(record -> record.at("/source/search_index").asInt())
        .containsExactly(1, 1, 2, 2, 3);
    assertSilence();
  }

  @Test
  void aTornTailHoldsTheRequestPastTheIdleTime() throws IOException {
    byte[] whole = new WalWriter().segment(row(1, 1)).segment(row(1, 2), separator()).live();
    region.add(0, 0, Arrays.copyOf(whole, whole.length - 1));

    assertThat(rig.start().run(30_000).times()).isEmpty();

    meanwhile(Task.STOPPED, () -> region.write(0, whole));
    assertThat(rig.times()).isEqualTo(times(1, 2));
    assertSilence();
  }

  @Test
  void copiesOfADeleteArePublishedOnceEvenAcrossARollAndARestart() throws IOException {
    byte[] delete = treeDelete(1, "root.sg.**", 0, 5);
    region.add(0, 0, new WalWriter().segment(delete, delete).sealed());
    region.add(1, 1, new WalWriter().segment(delete, separator()).live());
    rig.start().poll();
    rig.restart().drain();

    assertThat(rig.records())
        .singleElement()
        .satisfies(r -> assertThat(r.get("delete")).hasSize(1));
    assertSilence();
  }

  @Test
  void holesAndRepeatsInTheIndexesAreNormal() throws IOException {
    WalWriter first = new WalWriter().segment(row(1, 1), separator(), separator(), row(3, 2));
    region.add(0, 0, first.segment(row(3, 3), separator(), row(3, 4), separator()).sealed());
    region.add(1, 3, new WalWriter().segment(row(NO_INDEX, 5), row(900, 6), separator()).sealed());
    region.add(2, 900, new WalWriter().segment(row(2, 7), separator()).live());

    assertThat(rig.start().drain().times()).isEqualTo(times(1, 7));
    assertSilence();
  }

  @Test
  void aRegionWithABacklogDoesNotStarveAnother() throws IOException {
    byte[][] tablets = new byte[40][];
    Arrays.setAll(tablets, i -> tablet(last(i + 1), 1000L * i, 1000));
    for (RegionFolder each : List.of(region, RegionFolder.of(node, "root.other-2"))) {
      each.add(0, 0, new WalWriter().segments(100_000, true, tablets).live());
    }
    rig.set("max.batch.size", 1500).start();

    while (rig.sent().size() < 20_000) {
      rig.poll();
    }

    assertThat(gauge("Records")).isBetween(5000L, 15_000L);
    assertThat(rig.gauge("root.other-2", "Records")).isBetween(5000L, 15_000L);
  }

  @Test
  void aSteadyStreamOfPartlyFailedWritesIsHeldForFiveSecondsAtMost() throws IOException {
    WalWriter file = new WalWriter();
    region.add(0, 0, file.live());
    rig.set("poll.interval.ms", 100).start();

    for (long time = 1; time <= 15; time++) {
      region.write(0, file.segment(row(1, time)).live());
      rig.run(400);
      if (time == 12) {
        assertThat(rig.times()).isEmpty();
      }
    }

    assertThat(rig.times()).isEqualTo(times(1, 13));
    assertSilence();
  }

  @Test
  void tenThousandFragmentsArePublishedWithoutWaiting() throws IOException {
    WalWriter file = new WalWriter();
    for (long time = 1; time <= 10_001; time++) {
      file.segment(row(1, time));
    }
    region.add(0, 0, file.live());

    rig.set("fragment.idle.ms", 600_000).set("fragment.hold.max.ms", 600_000).start().drain();

    assertThat(rig.times()).isEqualTo(times(1, 10_000));
  }
}
