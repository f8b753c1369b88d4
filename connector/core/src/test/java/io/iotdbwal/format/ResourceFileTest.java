package io.iotdbwal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.management.ThreadMXBean;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.ResourceFile.LoadMark;
import io.iotdbwal.testing.States;
import io.iotdbwal.testing.Wire;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ResourceFileTest {
  private static final long PARTITION_MS = 604_800_000;

  @Test
  void aFlushedFileHasItsTimesAndItsLastRequest() throws IOException {
    MemoryFile file = RealFiles.of("iotdb-2.0.1-beta/deletes", "078869-1-0-0.tsfile.resource");

    assertThat(ResourceFile.read(file, false))
        .isEqualTo(new ResourceFile(new TimeRange(0, 19), Set.of(), Map.of(1, 8L), Set.of()));
  }

  @Test
  void aFileOfTheTableModelNamesItsTables() throws IOException {
    MemoryFile file = RealFiles.of("iotdb-2.0.12/table", "-3-0-0.tsfile.resource");

    assertThat(ResourceFile.read(file, true).tables())
        .containsExactlyInAnyOrder("belt35", "drum40", "brake44", "press47");
  }

  @Test
  void aLoadedFileHasAMarkAndNoSearchIndex() throws IOException {
    MemoryFile file = RealFiles.of("iotdb-2.0.1-beta/loaded", "007604-3-0-0.tsfile.resource");
    MemoryFile old = RealFiles.of("iotdb-1.3.3/loaded", "-2-0-0.tsfile.resource");

    assertThat(ResourceFile.read(file, false))
        .isEqualTo(
            new ResourceFile(
                new TimeRange(5, 12), Set.of(), Map.of(), Set.of(new LoadMark(1, 0, 1))));
    assertThat(ResourceFile.read(old, false).marks()).containsExactly(new LoadMark(-1, 0, 1));
  }

  @Test
  void everyRealFileLiesInItsPartition() throws IOException {
    for (Path path : RealFiles.under(States.ROOT, ".resource")) {
      long start = Long.parseLong(path.getParent().getFileName().toString()) * PARTITION_MS;

      ResourceFile read = ResourceFile.read(RealFiles.open(path), isTableModel(path));

      assertThat(read.span())
          .as("%s", path)
          .matches(new TimeRange(start, start + PARTITION_MS - 1)::contains);
      assertThat(read.tables().isEmpty()).isNotEqualTo(isTableModel(path));
    }
  }

  @Test
  void aCutFileIsRefusedUnlessItEndsWhereAnOlderReleaseWould() throws IOException {
    for (Path path : RealFiles.under(States.ROOT, ".resource")) {
      MemoryFile file = RealFiles.open(path);
      ResourceFile whole = ResourceFile.read(file, isTableModel(path));
      List<ResourceFile> accepted = new ArrayList<>();
      while (file.visible-- > 0) {
        try {
          accepted.add(ResourceFile.read(file, isTableModel(path)));
        } catch (IOException e) {
          assertThat(e).hasMessageFindingMatch("ends early|do not fit");
        }
      }

      // Before the name, and before each block.
      assertThat(accepted)
          .hasSize(path.toString().contains("iotdb-2.0.12") ? 3 : 2)
          .allMatch(
              read -> read.span().equals(whole.span()) && read.tables().equals(whole.tables()));
    }
  }

  @Test
  void everyKnownProgressIndexAndBlockIsPassed() throws IOException {
    Wire file = blocks().i8(0, 2, 3, 0, 1).i8(1).i16(5).i32(7);
    file.i16(1).i16(1);
    file.i16(3).i16(3).i32(1).i64(2);
    file.i16(6).i16(6).i64(3);
    file.i16(7).i16(7).i32(2).str("a").i64(4).i32(-1).str("b").i64(5).str("window");
    file.i16(8).i16(8).i64(6).i32(1).str("key").str("value").i16(2).i32(1).i32(1).i64(70);
    file.i16(2).i16(2).i32(2).i32(1).i64(7).i32(2).i64(8);
    file.i16(4).i16(4).i32(1).i32(3).i16(3).i32(9).i64(10);

    assertThat(read(file))
        .isEqualTo(
            new ResourceFile(
                null, Set.of(), Map.of(1, 70L, 2, 8L), Set.of(new LoadMark(3, 9, 10))));
  }

  @Test
  void aDeviceWithoutRowsAddsNoTimes() throws IOException {
    Wire file = new Wire().i8(1, 3).i32(2).i64(Long.MAX_VALUE).i64(Long.MIN_VALUE).i64(-3).i64(4);
    file.deviceId("a").i32(0).deviceId("b", null, "x").i32(1).i64(0).i64(0);

    assertThat(read(file).span()).isEqualTo(new TimeRange(-3, 4));
  }

  @Test
  void whatCannotBeReadIsNamed() {
    Wire nested = blocks().i8(1);
    for (int i = 0; i < 10; i++) {
      nested.i16(5).i32(1).i16(5);
    }

    assertRefused(new Wire().i8(2, 3), "version 2");
    assertRefused(new Wire().i8(1, 2), "time index type 2");
    assertRefused(new Wire().i8(1, 1), "which no table has");
    assertRefused(new Wire().i8(1, 3).i32(-1), "device count is -1");
    assertRefused(new Wire().i8(1, 3).i32(Integer.MAX_VALUE), "do not fit");
    assertRefused(new Wire().i8(1, 3).i32(1).i64(2).i64(1), "from 2 back to 1");
    assertRefused(new Wire().i8(1, 3).i32(1).i64(1).i64(2).deviceId("t").i32(1), "place is 1");
    assertRefused(
        noDevices().str("/data/1-0.mods2").i64(0), "/data/1-0.mods2, which TsFiles share");
    assertRefused(noDevices().i32(1 << 30), "name has 1073741824 bytes");
    assertRefused(blocks().i8(4), "before byte 27, the block type 4");
    assertRefused(blocks().i8(1).i16(99), "progress index type 99");
    assertRefused(blocks().i8(1).i16(2).i32(1 << 20), "passes the limit");
    assertRefused(blocks().i8(1).i16(4).i32(1).i32(1).i16(2), "mark has the type 2");
    assertRefused(nested, "nested");
  }

  @Test
  void tooManyTablesAreRefused() {
    assertRefused(devices((1 << 18) + 1), "the tables pass the limit");
  }

  @Test
  void aMillionDevicesAreNotHeld() throws IOException {
    MemoryFile file = new MemoryFile(devices(1_000_000).bytes());
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();

    ResourceFile read = ResourceFile.read(file, false);

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4 << 20);
    assertThat(read.span()).isEqualTo(new TimeRange(0, 1_000_000));
  }

  private static Wire devices(int count) {
    Wire file = new Wire().i8(1, 3).i32(count);
    for (int i = 0; i < count; i++) {
      file.i64(i).i64(i + 1L);
    }
    for (int i = 0; i < count; i++) {
      file.deviceId("d" + i).i32(i);
    }
    return file.i64(0).i64(0).i32(-1).i8(0);
  }

  private static Wire noDevices() {
    return new Wire().i8(1, 3).i32(0).i64(0).i64(0);
  }

  /** A file up to its first block. */
  private static Wire blocks() {
    return noDevices().i32(-1);
  }

  private static boolean isTableModel(Path file) {
    return !file.getName(file.getNameCount() - 4).toString().startsWith("root.");
  }

  private static ResourceFile read(Wire file) throws IOException {
    return ResourceFile.read(new MemoryFile(file.bytes()), true);
  }

  private static void assertRefused(Wire file, String problem) {
    assertThatIOException().isThrownBy(() -> read(file)).withMessageContaining(problem);
  }
}
