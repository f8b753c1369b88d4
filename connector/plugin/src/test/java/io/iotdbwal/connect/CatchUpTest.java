package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a healthy log costs to read, and that it raises no alarm. */
class CatchUpTest {
  /** The magics and the footer's counts are looked at before they are read in turn. */
  private static final long PEEKED = 64;

  @TempDir Path dir;

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.Corpus#cases")
  void theTaskPublishesEveryChangeOfTheCorpusAndNoGap(String name) throws IOException {
    try (TaskRig rig = new TaskRig(Corpus.copy(name, dir))) {
      rig.start().drain();

      assertThat(rig.records())
          .hasSameSizeAs(Files.readAllLines(dir.resolve("expected.jsonl")))
          .doesNotHaveDuplicates();
      assertThat(rig.gaps()).isEmpty();
      assertThat(rig.warnings()).allMatch(line -> line.matches(".*(unproven|precision).*"));
      assertThat(rig.stop().disk.openFiles()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void catchingUpReadsEachByteOnceAndAResumeOnlyItsOwnFile(boolean lz4) throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);
    RegionFolder region = RegionFolder.of(node, "root.sg-1");
    byte[] blob = new byte[3000];
    for (int version = 0; version < 4; version++) {
      byte[][] entries = new byte[200][];
      for (int i = 0; i < 100; i++) {
        long index = version * 100 + i + 1;
        new Random(index).nextBytes(blob);
        entries[2 * i] = Entries.blobRow(index, index, blob);
        entries[2 * i + 1] = Entries.separator();
      }
      WalWriter file = new WalWriter().segments(40_000, lz4, entries);
      region.add(version, version * 100, version < 3 ? file.sealed() : file.live());
    }
    try (TaskRig rig = new TaskRig(node).set("max.batch.size", 7)) {
      rig.start().drain();

      assertThat(rig.times()).hasSize(400);
      Map<Long, Long> read = rig.disk.takeBytesRead();
      for (long version = 0; version < 4; version++) {
        long size = region.read(version).length;
        assertThat(read.get(version)).isBetween(size - PEEKED, size + PEEKED);
      }
      assertThat(rig.run(30_000).disk.takeBytesRead()).isEmpty();

      rig.commitFirst(350).stop().start().drain();

      assertThat(rig.times()).hasSize(400).isSorted();
      read = rig.disk.takeBytesRead();
      assertThat(read).containsOnlyKeys(3L);
      assertThat(read.get(3L)).isLessThan(region.read(3).length + PEEKED);
    }
  }
}
