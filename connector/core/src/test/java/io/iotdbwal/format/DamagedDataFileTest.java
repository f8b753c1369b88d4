package io.iotdbwal.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.States;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changed bytes give a result or an IOException. {@link DataFileFuzzer} throws on all else. */
class DamagedDataFileTest {
  private static final int TRIES = 3000;

  @ParameterizedTest
  @ValueSource(strings = {".mods", ".mods2", ".resource", ".checkpoint"})
  void realFilesWithChangedBytes(String ending) throws IOException {
    List<byte[]> files = new ArrayList<>();
    for (Path file : RealFiles.under(States.ROOT, ending)) {
      files.add(Files.readAllBytes(file));
    }

    assertThat(refusedAfterDamage(files)).isBetween(1, TRIES - 1);
  }

  @Test
  void aCompactionLogWithChangedBytes() {
    byte[] log = CompactionLogTest.LOG.getBytes(StandardCharsets.UTF_8);

    assertThat(refusedAfterDamage(List.of(log))).isBetween(1, TRIES - 1);
  }

  private static int refusedAfterDamage(List<byte[]> files) {
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < TRIES; i++) {
      byte[] whole = files.get(i % files.size());
      byte[] damaged = whole.clone();
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        int mask = random.nextBoolean() ? 1 << random.nextInt(Byte.SIZE) : random.nextInt();
        damaged[random.nextInt(damaged.length)] ^= (byte) mask;
      }
      refused += DataFileFuzzer.read(damaged) < DataFileFuzzer.read(whole) ? 1 : 0;
    }
    return refused;
  }
}
