package io.iotdbwal.connect;

import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.FaultyDisk.version;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.RegionFolder.Rewrite;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import org.apache.kafka.connect.connector.Task;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever may still be fixed is waited for, and is never a gap. */
class RetryTest extends ReplayScenario {
  @ParameterizedTest
  @EnumSource
  void halfASegmentAtTheLiveTailIsAWait(Task task) throws IOException {
    addFiles(0, 0);
    region.cut(0, REQUEST / 2);
    rig.start().run(60_000);

    assertThat(rig.times()).isEqualTo(times(1, 2));
    assertThat(gauge("SecondsStalled")).isGreaterThanOrEqualTo(59);

    meanwhile(task, () -> region.write(0, usual(0).live()));

    assertThat(rig.times()).isEqualTo(times(1, 3));
    assertThat(gauge("SecondsStalled")).isZero();
    assertSilence();
  }

  @Test
  void eofInTheFileBeforeTheLiveOneWaitsWhileItIsNearLive() throws IOException {
    addFiles(0, 1);
    keep(0, MAGIC + REQUEST);

    rig.start().run(25_000);

    assertThat(rig.times()).containsExactly(1L);
    assertThat(gauge("Retries")).isEqualTo(1);
    assertThat(gauge("FilesBehind")).isEqualTo(1);
    assertThat(gauge("SecondsStalled")).isGreaterThanOrEqualTo(24);
    assertNoGap();

    meanwhile(Task.RUNNING, () -> addFiles(1, 2));

    assertThat(rig.times()).isEqualTo(times(1, 9, 2, 3));
    assertOneGap("files=1 entries=0+? indexes=2", "truncated 0 (0,3] 2..?=?");
  }

  @Test
  void eofInTheFileBeforeTheLiveOneIsAGapOnceItHasNotChangedForThirtySeconds() throws IOException {
    addFiles(0, 1);
    keep(0, MAGIC + REQUEST + 30);
    rig.start().run(20_000);
    region.write(0, Arrays.copyOf(usual(0).sealed(), MAGIC + REQUEST + 31));

    assertThat(rig.run(29_000).times()).containsExactly(1L);
    assertNoGap();

    assertThat(rig.run(3000).times()).isEqualTo(times(1, 6, 2, 3));
    assertOneGap("files=1 entries=0+? indexes=2", "truncated 0 (0,3] 2..?=?");
  }

  @Test
  void corruptionUnderASoundFooterNeedsNoFurtherRoll() throws IOException {
    addFiles(0, 1);
    overwrite(0, MAGIC + REQUEST + SEGMENT_HEADER, 0x55);

    assertThat(rig.start().run(1000).times()).isEqualTo(times(1, 6, 2));
    assertOneGap("files=1 entries=1 indexes=1", "corrupt 0 (0,3] 2..2=1");
  }

  @ParameterizedTest
  @EnumSource
  void eofThatIsGoneOnTheRetryIsNoGap(Rewrite how) throws IOException {
    addFiles(0, 3);
    keep(0, MAGIC + REQUEST + 30);
    rig.start().poll();
    assertThat(gauge("Retries")).isEqualTo(1);

    region.write(0, usual(0).sealed(), how);
    rig.drain();

    assertThat(rig.times()).isEqualTo(times(1, 12));
    assertThat(rig.warnings()).singleElement().asString().contains("entry 2 of version 0", "EOF");
    assertNoGap();
  }

  @ParameterizedTest
  @ValueSource(strings = {"length", "time", "inode"})
  void eofRepeatedInAFileThatChangedConfirmsNothing(String changed) throws IOException {
    addFiles(0, 3);
    keep(0, MAGIC + REQUEST + 30);
    Path file = region.file(0);
    var modified = Files.getLastModifiedTime(file);
    rig.start().poll();

    int length = MAGIC + REQUEST + (changed.equals("length") ? 31 : 30);
    Rewrite how = changed.equals("inode") ? Rewrite.NEW_INODE : Rewrite.IN_PLACE;
    // The slot tells a copy from another generation by its first change, which both of these have.
    region.write(0, Arrays.copyOf(usual(0).sealed(), length), how);
    long millis = changed.equals("time") ? 5000 : 0;
    Files.setLastModifiedTime(file, FileTime.from(modified.toInstant().plusMillis(millis)));
    rig.run(100);
    assertThat(gauge("Retries")).isEqualTo(2);
    assertNoGap();

    region.write(0, usual(0).sealed());
    rig.drain();

    assertThat(rig.times()).isEqualTo(times(1, 12));
    assertNoGap();
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN", "READ"})
  void ioErrorsAreRetriedWithoutEndAndKeepTheHeldFragments(Call call) throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 1).segment(row(2, 2)).sealed());
    region.add(1, 2, new WalWriter().segment(row(2, 3), separator()).sealed());
    region.add(2, 2, new WalWriter().sealed());
    region.add(3, 2, new WalWriter().live());
    RegionFolder.of(node, "root.other-2").add(0, 0, new WalWriter().requests(50, 50).live());
    rig.disk.fail(call, version(1), new IOException("Input/output error"));
    rig.set("retry.backoff.max.ms", 10_000)
        .set("heartbeat.interval.ms", 10_000)
        .start()
        .run(120_000);

    assertThat(rig.times()).containsExactlyInAnyOrder(1L, 50L);
    assertThat(gauge("Retries")).as("doubling from 100 ms to 10 s").isEqualTo(18);
    assertThat(rig.warnings()).hasSize(18).allMatch(line -> line.contains("Input/output error"));
    assertThat(gauge("SecondsStalled")).isGreaterThanOrEqualTo(119);
    assertThat(rig.gauge("root.other-2", "SecondsStalled")).isZero();
    assertThat(rig.heartbeats())
        .filteredOn(beat -> beat.get("region").asText().equals(REGION))
        .hasSizeGreaterThan(10)
        .allMatch(beat -> beat.get("file").asInt() == 0 && beat.get("entry").asInt() <= 2);

    rig.disk.heal();
    rig.run(10_000);

    assertThat(rig.times()).hasSize(4).endsWith(2L, 3L);
    assertNoGap();
  }

  @Test
  void aFolderThatCannotBeListedIsRetried() throws IOException {
    addFiles(0, 0);
    rig.start().drain();
    rig.disk.fail(Call.LIST, region.path()::equals, new IOException("Stale file handle"));
    meanwhile(Task.RUNNING, () -> addFiles(0, 1));
    assertThat(gauge("Retries")).isPositive();

    rig.disk.heal();
    rig.run(10_000);

    assertThat(rig.times()).isEqualTo(times(1, 6));
    assertNoGap();
  }

  @Test
  void fragmentsStraddleARetriedEof() throws IOException {
    byte[] whole = new WalWriter().segment(row(1, 1)).segment(row(1, 2), separator()).sealed();
    region.add(0, 0, Arrays.copyOf(whole, MAGIC + SEGMENT_HEADER + ROW + 40));
    region.add(1, 1, new WalWriter().requests(3, 3).sealed());
    region.add(2, 3, new WalWriter().live());
    rig.start().poll();
    assertThat(gauge("Retries")).isEqualTo(1);
    assertThat(rig.times()).isEmpty();

    region.write(0, whole);
    rig.drain();

    assertThat(rig.times()).isEqualTo(times(1, 3));
    assertNoGap();
  }

  @Test
  void aFileRenamedBetweenListingAndOpeningIsFoundByItsVersion() throws IOException {
    addFiles(0, 3);
    rig.disk.once(Call.OPEN, version(1), () -> region.rename(1));
    rig.start().drain();

    assertThat(region.file(1)).hasFileName("_1-3-0.wal");
    assertThat(rig.times()).isEqualTo(times(1, 12));
    assertSilence();
  }

  @Test
  void aFileDeletedBetweenListingAndOpeningIsAGapUnlessTheSlotHasIt() throws IOException {
    addFiles(0, 3);
    rig.disk.once(Call.OPEN, version(1), () -> region.delete(1));
    rig.start().drain();

    if (slotMode.equals("link")) {
      assertThat(rig.times()).isEqualTo(times(1, 12));
      assertSilence();
    } else {
      assertThat(rig.times()).isEqualTo(times(1, 12, 4, 5, 6));
      assertOneGap("files=1 entries=0+? indexes=3", "missing 1 (3,6] 0..?=?");
    }
  }

  @Test
  void aFileDeletedWhileOpenIsReadToItsEndEvenAfterAnError() throws IOException {
    region.add(0, 0, new WalWriter().requests(1, 1).live());
    rig.start().drain();

    region.write(0, usual(0).sealed());
    addFiles(1, 1);
    region.delete(0);
    rig.disk.once(
        Call.READ,
        version(0),
        () -> {
          throw new IOException("Input/output error");
        });
    rig.drain();

    assertThat(rig.times()).isEqualTo(times(1, 6));
    assertNoGap();
  }
}
