package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.ManualTime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClaimWatchTest {
  private final ManualTime time = new ManualTime();
  private final LogLines log = new LogLines(ClaimWatch.class.getName());

  @TempDir Path home;
  private Slot slot;
  private ClaimWatch watch;

  @BeforeEach
  void open() throws IOException {
    DataNode node = DataNode.open(Disk.LOCAL, Corpus.copy("iotdb-2.0.10/live", home), List.of());
    slot = Slot.open(Disk.LOCAL, node, new SlotSettings("plant", List.of(), 1, 0, 1));
    watch = new ClaimWatch(slot, "plant", time);
  }

  @AfterEach
  void close() {
    log.close();
  }

  @Test
  void anUnclaimedSlotIsWarnedOfEveryFiveMinutesUntilAWorkerClaimsIt() throws IOException {
    runMinutes(11);
    assertThat(log.lines())
        .hasSize(3)
        .allMatch(line -> line.startsWith("WARN No worker has claimed"))
        .allMatch(line -> line.contains(home + "/wal-slots/plant\" for connector \"plant\""));

    slot.claims().take("task-0");
    runMinutes(11);
    assertThat(log.lines()).hasSize(4).last().asString().startsWith("INFO A worker has claimed");
  }

  @Test
  void aClaimedSlotIsNotMentionedUntilItsClaimsAreGone() throws IOException {
    slot.claims().take("connector");
    runMinutes(11);
    assertThat(log.lines()).isEmpty();

    slot.claims().releaseAllBut(Set.of());
    watch.take();
    assertThat(log.lines()).singleElement().asString().startsWith("WARN No worker has claimed");
  }

  private void runMinutes(int minutes) {
    for (long end = time.monotonicMillis() + minutes * 60_000L; time.monotonicMillis() < end; ) {
      time.advance(watch.take());
    }
  }
}
