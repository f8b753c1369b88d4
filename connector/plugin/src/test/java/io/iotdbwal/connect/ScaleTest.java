package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.REGION;
import static io.iotdbwal.connect.ReplayScenario.usual;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts calls to the disk, where a time limit would depend on the machine. */
class ScaleTest extends SlotScenario {
  private static final int FILES = 600;

  private final AtomicLong calls = new AtomicLong();
  private final AtomicLong listings = new AtomicLong();

  @ParameterizedTest
  @ValueSource(strings = {"evicted", "alternately missing", "empty", "truncated"})
  void passingFilesTakesAFewCallsEachAndFewListings(String kind) throws IOException {
    rig.set("slot.max.bytes", 0)
        .set("retry.backoff.ms", 1)
        .set("near.live.idle.ms", 1)
        .start()
        .drain()
        .commit();
    region.write(0, usual(0).sealed());
    for (long version = 1; version <= FILES; version++) {
      byte[] sealed = usual(version).sealed();
      if (kind.equals("empty")) {
        region.add(version, 3, new WalWriter().live());
      } else if (kind.equals("truncated")) {
        region.add(version, 3 * version, Arrays.copyOf(sealed, 30));
      } else if (kind.equals("evicted") || version % 2 == 0) {
        region.add(version, 3 * version, sealed);
      }
    }
    region.add(FILES + 1, kind.equals("empty") ? 3 : 3 * FILES + 3, usual(FILES + 1).live());
    link();
    if (kind.equals("evicted")) {
      region.delete(LongStream.rangeClosed(0, FILES).toArray());
      rig.jobs.turn(ManualThreads.LIMIT);
    }
    countCalls();

    assertThat(rig.run(10_000).drain().times()).endsWith(3L * FILES + 6);

    assertThat(rig.gauge(REGION, "FileGap"))
        .isEqualTo(
            Map.of("empty", 0, "alternately missing", FILES / 2)
                .getOrDefault(kind, FILES)
                .longValue());
    assertThat(listings).as("listings of IoTDB's folder").hasValueLessThan(FILES / 5);
    assertThat(calls).hasValueLessThan(40L * FILES);
  }

  @Test
  void aRunOfEvictedFilesHoldsUpNoOtherRegion() throws IOException {
    rig.set("slot.max.bytes", 0).start().drain().commit();
    addSealedFiles();
    region.delete(LongStream.rangeClosed(0, FILES).toArray());
    rig.jobs.turn(ManualThreads.LIMIT);
    RegionFolder.of(node, "root.other-2").add(0, 0, new WalWriter().requests(9999, 9999).live());

    assertThat(rig.drain().times()).containsSubsequence(9999L, 3L * FILES + 4);
  }

  @Test
  void oneNewRowDoesNotLookAtEveryFile() throws IOException {
    rig.start();
    addSealedFiles();
    rig.drain();
    countCalls();

    region.write(FILES + 1, usual(FILES + 1).requests(9999, 9999).live());
    rig.watchers.written(region.file(FILES + 1));
    rig.poll();

    assertThat(rig.times()).endsWith(9999L);
    assertThat(calls).hasValueLessThan(FILES / 5);
  }

  private void addSealedFiles() throws IOException {
    region.write(0, usual(0).sealed());
    for (long version = 1; version <= FILES; version++) {
      region.add(version, 3 * version, usual(version).sealed());
    }
    region.add(FILES + 1, 3 * FILES + 3, usual(FILES + 1).live());
    link();
  }

  private void countCalls() {
    for (Call call : Call.values()) {
      rig.disk.before(call, FaultyDisk.ANY, calls::incrementAndGet);
    }
    rig.disk.before(Call.LIST, region.path()::equals, listings::incrementAndGet);
  }
}
