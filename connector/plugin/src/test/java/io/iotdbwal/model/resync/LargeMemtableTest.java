package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.task.FolderDump;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import io.iotdbwal.testing.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs in a heap of 64 MB. */
@Tag("small-heap")
class LargeMemtableTest {
  private static final int FILES = 40;
  private static final int ROWS_IN_A_FILE = 50_000;

  @Test
  void aMemtableThatDoesNotFitItsShareOfTheHeapIsSentOnceInSeveralPasses(@TempDir Path dir)
      throws Exception {
    Path node = RegionFolder.emptyDataNode(dir);
    RegionFolder region = RegionFolder.of(node, "root.sg-1");
    for (int file = 0; file < FILES; file++) {
      byte[] tablet = Entries.tablet(file + 1, (long) file * ROWS_IN_A_FILE, ROWS_IN_A_FILE);
      region.add(file, file, new WalWriter().segment(tablet, Entries.separator()).sealed());
    }
    region.add(FILES, FILES, new WalWriter().live());
    Path tsFile =
        Files.createDirectories(node.resolve("data/sequence/root.sg/1/0"))
            .resolve("1-1-0-0.tsfile");
    Files.createFile(tsFile);
    Files.write(
        region.path().resolve("_0.checkpoint"),
        new Wire()
            .raw(Formats.newCheckpoint(0), Formats.checkpointRecord(false, 1, tsFile, 0))
            .bytes());
    AtomicLong next = new AtomicLong();
    Set<Long> epochs = new HashSet<>();

    FolderDump.run(
        new ConnectorConfig(
            Map.of(
                "iotdb.datanode.dir",
                node.toString(),
                "snapshot.mode",
                "initial",
                "snapshot.pause.max.ms",
                "3600000",
                "record.format",
                "tablet")),
        record -> {
          Struct value = (Struct) record.value();
          epochs.add(value.getStruct("source").getInt64("epoch"));
          assertThat(
                  value.<Long>getArray("time").stream()
                      .allMatch(time -> time == next.getAndIncrement()))
              .isTrue();
        });

    assertThat(next).hasValue((long) FILES * ROWS_IN_A_FILE);
    assertThat(epochs).hasSizeGreaterThan(1);
  }
}
