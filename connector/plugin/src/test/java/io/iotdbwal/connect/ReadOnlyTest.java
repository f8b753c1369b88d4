package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.REGION;
import static io.iotdbwal.connect.ReplayScenario.times;
import static io.iotdbwal.connect.ReplayScenario.usual;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Polls and metrics scrapes make no link: all that a poll writes is how far it has sent. The slot's
 * keeper does not run unless a test says so.
 */
class ReadOnlyTest {
  private final List<Call> writes = new ArrayList<>();

  private Path node;
  private RegionFolder region;
  private TaskRig rig;

  @BeforeEach
  void makeNode(@TempDir Path dir) throws IOException {
    node = RegionFolder.emptyDataNode(dir);
    region = RegionFolder.of(node, REGION);
    region.add(0, 0, usual(0).live());
    rig = new TaskRig(node).withoutThreads();
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void filesAndRegionsThatAreNotLinkedYetAreMeasuredAndReadInPlace() throws IOException {
    startAndRecordWrites();
    roll();
    RegionFolder.of(node, "root.new-3").add(0, 0, new WalWriter().requests(7, 7).live());

    assertThat(scrape()).isEqualTo(1);
    assertThat(rig.drain().times()).containsExactlyInAnyOrderElementsOf(times(1, 7));
    assertThat(scrape()).isZero();
    assertThat(rig.warnings()).isEmpty();
    assertThat(writes).isEmpty();

    rig.jobs.turn(ManualThreads.LINK);
    assertThat(writes).filteredOn(Call.LINK::equals).hasSize(2);
  }

  @Test
  void aFileThatARepairCopiedIsReadInPlace() throws IOException {
    startAndRecordWrites();
    region.write(0, usual(0).sealed(), RegionFolder.Rewrite.NEW_INODE);
    region.add(1, 3, usual(1).live());

    assertThat(rig.drain().times()).isEqualTo(times(1, 6));
    assertThat(rig.warnings()).isEmpty();
    assertThat(writes).isEmpty();
  }

  @Test
  void aRecreatedFolderIsAStallUntilTheKeeperStartsItsGeneration() throws IOException {
    startAndRecordWrites();
    region.remove();
    region.add(0, 0, new WalWriter().segment(Entries.tablet(1, 4, 1), Entries.separator()).live());

    rig.run(60_000);
    scrape();
    assertThat(rig.times()).isEqualTo(times(1, 3));
    assertThat(rig.gauge(REGION, "SecondsStalled")).isGreaterThan(55);
    assertThat(writes).isEmpty();

    rig.jobs.turn(ManualThreads.LINK);
    assertThat(rig.run(400).times()).isEqualTo(times(1, 4));
    assertThat(rig.gauge(REGION, "SecondsStalled")).isZero();
    assertThat(rig.gaps()).isEmpty();
  }

  @Test
  void aFileThatOnlyTheReaderListedIsAGapWhenItsRegionIsRemoved() throws IOException {
    startAndRecordWrites();
    roll();
    rig.disk.once(Call.OPEN, FaultyDisk.version(1), region::remove);
    rig.drain();

    rig.watchers.deleted(region.path());
    rig.jobs.turn(ManualThreads.LINK);

    assertThat(rig.drain().times()).isEqualTo(times(1, 3));
    assertThat(rig.gaps())
        .singleElement()
        .extracting(gap -> ReplayScenario.detail(gap.at("/files/0")))
        .isEqualTo("region_removed 1 (3,?] 0..?=?");
  }

  @Test
  void aNameThatWasListedLongAgoIsNotOpenedInARecreatedFolder() throws IOException {
    rig.set("max.batch.size", 1).start();
    roll();
    for (int polls = 0; polls < 10 && rig.times().isEmpty(); polls++) {
      rig.poll();
    }
    assertThat(rig.times()).containsExactly(1L);
    rig.watchers.created(region.file(1));
    rig.jobs.turn(ManualThreads.LINK);

    rig.time.advance(60_000); // The task is paused.
    region.remove();
    region.add(
        0, 0, new WalWriter().segment(Entries.tablet(3, 7, 1), Entries.separator()).sealed());
    region.add(1, 3, new WalWriter().segment(Entries.tablet(4, 8, 1), Entries.separator()).live());
    rig.jobs.turn(ManualThreads.LINK);

    assertThat(rig.drain().times()).isEqualTo(times(1, 8));
  }

  @Test
  void anUnlinkedFileWhoseNameReturnsInALaterGenerationDoesNotHoldTheTask() throws IOException {
    RegionFolder late = readNewRegionInPlace();
    late.remove();
    rig.watchers.deleted(late.path());
    rig.jobs.turn(ManualThreads.LINK);
    late.add(0, 0, new WalWriter().segment(Entries.tablet(1, 5, 1), Entries.separator()).live());
    rig.watchers.created(late.path());
    rig.jobs.turn(ManualThreads.LINK);
    AtomicInteger listings = new AtomicInteger();
    rig.disk.before(
        Call.LIST, path -> true, () -> assertThat(listings.incrementAndGet()).isLessThan(5000));

    assertThat(rig.drain().times()).isEqualTo(times(1, 5));
  }

  @Test
  void aRegionThatIsRemovedBeforeItsFirstLinkIsAGapIfItsLastFileIsSealed() throws IOException {
    RegionFolder late = readNewRegionInPlace();
    late.write(0, new WalWriter().segment(Entries.row(1, 4), Entries.separator()).sealed());
    late.remove();

    assertThat(rig.drain().gaps())
        .map(gap -> gap.at("/files/0/cause").asText())
        .containsExactly("region_removed");
  }

  @Test
  void aRecreationThatOnlyTheReaderCanSeeIsAGap() throws IOException {
    rig.disk.reuseFolderInodes();
    startAndRecordWrites();
    roll();
    region.write(1, usual(1).sealed());
    region.add(2, 6, usual(2).live());
    assertThat(rig.drain().times()).isEqualTo(times(1, 9));

    region.remove();
    region.add(1, 3, new WalWriter().segment(Entries.tablet(4, 40, 1), Entries.separator()).live());
    rig.jobs.turn(ManualThreads.LINK);

    assertThat(rig.drain().times()).endsWith(40L);
    assertThat(rig.gaps())
        .map(gap -> gap.at("/files/0/cause").asText())
        .containsExactly("region_removed");
  }

  @Test
  void aScrapeDoesNotCountAsWatchingAFolder() throws IOException {
    region.write(0, usual(0).sealed());
    rig.set("slot.mode", "off").start().drain();
    rig.time.advance(60_000); // The task is paused.

    scrape();
    region.remove();

    assertThat(rig.drain().gaps()).hasSize(1);
    assertThat(rig.gauge(REGION, "UnprovenFiles")).isZero();
  }

  private void startAndRecordWrites() {
    rig.start().drain();
    Path history = node.resolveSibling("wal-slots/plant/history");
    Path resync = history.resolveSibling("resync");
    Predicate<Path> ofKeeper = path -> !path.startsWith(history) && !path.startsWith(resync);
    Call.WRITES.forEach(call -> rig.disk.before(call, ofKeeper, () -> writes.add(call)));
  }

  /** Lets the task read row 4 in a region that the keeper has not seen. */
  private RegionFolder readNewRegionInPlace() throws IOException {
    startAndRecordWrites();
    RegionFolder late = RegionFolder.of(node, "root.late-3");
    late.add(0, 0, new WalWriter().segment(Entries.row(1, 4), Entries.separator()).live());
    assertThat(rig.drain().times()).isEqualTo(times(1, 4));
    return late;
  }

  private void roll() throws IOException {
    region.write(0, usual(0).sealed());
    region.add(1, 3, usual(1).live());
  }

  /** Reads the gauges that measure files, and returns how many files the region lags. */
  private long scrape() {
    rig.attribute("slot", "", "Bytes");
    return rig.gauge(REGION, "FilesBehind");
  }
}
