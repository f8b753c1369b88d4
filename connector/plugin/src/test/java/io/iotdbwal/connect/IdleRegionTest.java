package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A region that has long been quiet is not listed, yet its changes are found with no event. */
class IdleRegionTest {
  private RegionFolder region;
  private Path links;
  private TaskRig rig;

  @BeforeEach
  void fallQuiet(@TempDir Path dir) throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);
    region = RegionFolder.of(node, "root.sg-1");
    links = dir.resolve("wal-slots/plant/regions/root.sg-1/0");
    region.add(0, 0, new WalWriter().requests(1, 1).sealed());
    region.add(1, 1, new WalWriter().requests(2, 2).live());
    Files.setLastModifiedTime(region.file(1), FileTime.fromMillis(0));
    Files.setLastModifiedTime(region.path(), FileTime.fromMillis(0));
    rig = new TaskRig(node);
    rig.disk.hideEventsFromSlot();
    assertThat(rig.start().drain().commit().times()).containsExactly(1L, 2L);
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void itIsNotListed() {
    Thread polling = Thread.currentThread();
    AtomicInteger listings = new AtomicInteger();
    rig.disk.before(
        FaultyDisk.Call.LIST,
        path -> path.equals(region.path()) && Thread.currentThread() == polling,
        listings::incrementAndGet);

    rig.run(30_000);

    assertThat(listings).hasValue(0);
  }

  @Test
  void aWriteIsFound() throws IOException {
    region.write(1, new WalWriter().requests(2, 3).live());

    assertThat(rig.drain().times()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aPublishedFileIsReclaimedOnceIotdbDeletesIt() throws IOException {
    region.delete(0);
    rig.drain();

    await().until(() -> Files.notExists(links.resolve("_0-0-1.wal")));
  }
}
