package io.iotdbwal.connect;

import static io.iotdbwal.testing.Entries.blobRow;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.snapshot;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Entries and rows that are too large. */
class OversizeTest extends ReplayScenario {
  private static final int LIMIT = 1 << 20;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOversizedEntryIsAGapAndReadingGoesOnAfterIt(boolean sealed) throws IOException {
    WalWriter file = new WalWriter().requests(1, 1);
    file.segments(300_000, sealed, blobRow(2, 2, new byte[LIMIT]), separator()).requests(3, 3);
    region.add(0, 0, sealed ? file.sealed() : file.live());
    if (sealed) {
      region.add(1, 3, new WalWriter().live());
    }
    rig.set("wal.entry.max.bytes", LIMIT).start().drain();

    assertThat(rig.times()).containsExactly(1L, 3L);
    assertThat(gauge("Retries")).isZero();
    assertThat(rig.gaps().get(0).at("/files/0/error").asText()).contains("wal.entry.max.bytes");
    assertOneGap(
        "files=1 entries=1 indexes=1",
        "oversized_entry 0 (0,%s] 2..2=1".formatted(sealed ? 3 : "?"));
  }

  @Test
  void anOversizedFragmentTakesTheHeldOnesWithIt() throws IOException {
    byte[] large = blobRow(1, 2, new byte[LIMIT]);
    region.add(0, 0, new WalWriter().segment(row(1, 1), large, separator()).requests(3, 3).live());
    rig.set("wal.entry.max.bytes", LIMIT).start().drain();

    assertThat(rig.times()).containsExactly(3L);
    assertOneGap("files=1 entries=2 indexes=1", "oversized_entry 0 (0,?] 1..1=1");
  }

  @Test
  void aGapHasTheSameIdInEveryLocale() throws IOException {
    byte[] large = blobRow(2, 2, new byte[LIMIT]);
    region.add(0, 0, new WalWriter().requests(1, 1).segment(large, separator()).live());
    Locale usual = Locale.getDefault(Locale.Category.FORMAT);
    Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("ar-EG-u-nu-arab"));
    try {
      rig.set("wal.entry.max.bytes", LIMIT).start().drain();
    } finally {
      Locale.setDefault(Locale.Category.FORMAT, usual);
    }

    assertThat(rig.gaps().get(0).path("id").asText()).endsWith("/root.sg-1/0/0/2/0/0");
  }

  @Test
  void anOversizedSnapshotIsNoGap() throws IOException {
    region.add(0, 0, new WalWriter().segment(snapshot(LIMIT / 8)).requests(1, 1).live());

    assertThat(rig.set("wal.entry.max.bytes", LIMIT).start().drain().times()).containsExactly(1L);
    assertSilence();
  }

  @Test
  void aBlobTooLargeForKafkaCostsOnlyItsOwnRow() throws IOException {
    byte[] large = blobRow(1, 2, new byte[2_000_000]);
    region.add(0, 0, new WalWriter().segment(row(1, 1), large, row(1, 3), separator()).live());
    rig.start().drain();

    assertThat(rig.times()).containsExactly(1L, 3L);
    assertThat(rig.gaps().get(0).at("/files/0/error").asText())
        .contains("root.sg.d1", "time 2", "image");
    assertOneGap("files=1 entries=0 indexes=0", "oversized_record 0 (0,?] 1..1=0");
  }
}
