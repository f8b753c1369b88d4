package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.REGION;
import static io.iotdbwal.connect.ReplayScenario.times;
import static io.iotdbwal.connect.ReplayScenario.usual;
import static io.iotdbwal.testing.Entries.blobRow;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.snapshot;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.connect.TaskRig.Delivery;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Platform;
import io.iotdbwal.slot.SharedKeeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A slot that cannot be written costs no data that IoTDB still has. */
class SlotTroubleTest extends SlotScenario {
  private static final IOException REFUSED =
      new FileSystemException("link", "file", "Operation not permitted");

  @Test
  void aFileThatCannotBeLinkedIsReadInPlaceAndCountedWhileLaterOnesAreLinked() throws IOException {
    rig.start().drain();
    rig.disk.fail(Call.LINK, FaultyDisk.version(1), REFUSED);
    rollTo(1);
    rollTo(2);
    rollTo(3);
    region.delete(2);

    assertThat(rig.drain().times()).isEqualTo(times(1, 12));
    assertThat(rig.gaps()).isEmpty();
    assertThat(linkFailures()).isEqualTo(1L);
    assertThat(rig.warnings()).singleElement().asString().contains("Operation not permitted");

    rig.disk.heal();
    link();
    assertThat(linkFailures()).isEqualTo(0L);
  }

  @Test
  void aTaskStartsAndDrainsTheSlotWhileEveryLinkFails() throws IOException {
    rig.start().drain().commit();
    rollTo(1);
    rollTo(2);
    region.delete(0, 1);
    rig.stop().disk.fail(Call.LINK, FaultyDisk.ANY, REFUSED);
    rollTo(3);

    assertThat(rig.start().drain().commit().times()).isEqualTo(times(1, 12));
    assertThat(linkFailures()).isEqualTo(1L);
    rig.jobs.turn(ManualThreads.RECLAIM);
    assertThat(rig.attribute("slot", "", "Files")).isEqualTo(0L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFullDiskFailsNoStart(boolean first) throws IOException {
    if (!first) {
      rig.start().drain().commit().stop();
    }
    rig.disk.pretendSpace(1 << 30, 0);
    refuseWrites();
    rollTo(1);

    assertThat(rig.start().drain().times()).isEqualTo(times(1, 6));
    assertThat(rig.gaps()).isEmpty();
    assertThat((Long) linkFailures()).isPositive();

    rig.disk.heal();
    link();
    rollTo(2);
    rollTo(3);
    region.delete(0, 1, 2);
    assertThat(rig.drain().times()).isEqualTo(times(1, 12));
    assertThat(rig.gaps()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theSlotIsClosedToOtherUsers(boolean madeByAnEarlierRelease) throws IOException {
    if (madeByAnEarlierRelease) {
      rig.start().stop();
      Files.setPosixFilePermissions(slot, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    rig.start();

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(slot)))
        .isEqualTo("rwx------");
  }

  @Test
  void aLinkThatAKilledKeeperLeftUnnamedIsDeletedAtTheNextStart() throws IOException {
    rig.start().stop();
    Path draft = slot.resolve("regions/root.sg-1/0/8c1f.tmp");
    Files.createLink(draft, region.file(0));

    rig.start();

    assertThat(draft).doesNotExist();
  }

  @Test
  void anEvictedFileIsNoGapIfItIsEmptyOrItsChangesArePublished() throws IOException {
    rig.set("slot.max.bytes", 0).start().drain().commit();
    region.write(0, usual(0).segment(separator()).sealed());
    region.add(1, 3, new WalWriter().live());
    region.add(2, 3, new WalWriter().segment(snapshot(2)).sealed());
    region.add(3, 3, usual(1).live());
    link();
    region.delete(0, 1, 2);
    rig.time.advance(60_000);
    rig.jobs.turn(ManualThreads.LIMIT);
    assertThat(rig.warnings()).filteredOn(line -> line.contains("evicts")).hasSize(3);

    assertThat(rig.stop().start().drain().times()).isEqualTo(times(1, 6));
    assertThat(rig.gaps()).isEmpty();
    assertThat(rig.gauge(REGION, "UnprovenFiles")).isZero();
  }

  @Test
  void aGapThatHasGrownSinceItWasSentHasTheSameIdAndALaterEnd() throws IOException {
    rig.deliver(Delivery.AT_LEAST_ONCE).set("slot.max.bytes", 0).start().drain().commit();
    rollTo(1);
    rollTo(2);
    evict(1);
    rig.drain();
    rollTo(3);
    rollTo(4);
    evict(2, 3);

    List<JsonNode> gaps = rig.stop().start().drain().gaps();

    assertThat(gaps)
        .map(gap -> gap.get("id").asText())
        .containsExactly("c/1/root.sg-1/0/1/0/0/0", "c/1/root.sg-1/0/1/0/0/0");
    assertThat(gaps.get(0).get("start"))
        .hasToString("{\"epoch\":0,\"file\":1,\"entry\":0,\"row\":0,\"column\":0}");
    assertThat(gaps)
        .map(gap -> gap.at("/end/file") + "/" + gap.at("/end/entry"))
        .containsExactly("2/0", "4/0");
  }

  @Test
  void anEvictedLargeFileIsNoGapIfItsChangesArePublished() throws IOException {
    byte[] noise = new byte[300_000];
    new Random(1).nextBytes(noise);
    WalWriter large = usual(0);
    for (int index = 4; index <= 7; index++) {
      large.segment(blobRow(index, index, noise), separator());
    }
    region.write(0, large.live());
    rig.set("slot.max.bytes", 0).start().drain().commit();
    region.write(0, large.segment(snapshot(2)).sealed());
    region.add(1, 7, new WalWriter().requests(8, 8).live());
    link();
    evict(0);

    assertThat(rig.warnings()).anyMatch(line -> line.contains("evicts"));
    assertThat(rig.stop().start().drain().times()).isEqualTo(times(1, 8));
    assertThat(rig.gaps()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"datanode/wal/root.t-2", "wal-slots/plant/regions/root.t-2"})
  void aRegionThatCannotBeListedDoesNotLiftTheLimits(String folder) throws IOException {
    RegionFolder.of(node, "root.t-2").add(0, 0, usual(0).live());
    rig.set("slot.max.bytes", 0).start().drain().commit();
    Path unlistable = dir.resolve(folder);
    assertThat(unlistable).isDirectory();
    rig.disk.fail(Call.LIST, unlistable::equals, new IOException("Input/output error"));
    rollTo(1);
    rollTo(2);

    evict(0, 1);

    assertThat(rig.warnings()).filteredOn(line -> line.contains("evicts")).hasSize(2);
    assertThat(slot.resolve("regions/root.t-2/0/_0-0-1.wal")).exists();
    assertThat(rig.attribute("slot", "", "Files")).isEqualTo(0L);
  }

  @Test
  void aSlotFolderThatHoldsOtherThingsStaysOpenButItsLinksDoNot() throws IOException {
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxr-xr-x"));

    rig.set("slot.dir", dir).start();

    assertThat(List.of(dir, dir.resolve("regions"), dir.resolve("evidence")))
        .map(folder -> PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .containsExactly("rwxr-xr-x", "rwx------", "rwx------");
  }

  @Test
  void aRegionThatNeverGotALinkIsAGapAtItsRemoval() throws IOException {
    rig.start().drain().commit();
    refuseWrites();
    createReadAndDrop("root.t-2");

    assertThat(rig.times()).containsExactly(1L, 2L, 3L, 70L, 71L);
    assertThat(gapDetails()).singleElement().asString().startsWith("region_removed");
  }

  @Test
  void aKeeperThatLagsDoesNotReportARemovalThatAnotherHasDealtWith() throws Exception {
    rig.start().drain().commit();
    ManualThreads pinJobs = new ManualThreads();
    ConnectorConfig config =
        new ConnectorConfig(Map.of("name", "plant", "iotdb.datanode.dir", node.toString()));
    Slot pinned = Slot.open(rig.disk, config.dataNode(rig.disk), config.slot());
    Closeable pin = SharedKeeper.hold(pinned, new Platform(rig.disk, rig.time, pinJobs));
    try (pin) {
      createReadAndDrop("root.t-2");
      rig.settle().jobs.turn(ManualThreads.RECLAIM);
      assertThat(slot.resolve("regions/root.t-2")).doesNotExist();

      pinJobs.turn(ManualThreads.LINK);
      rig.time.advance(1000);
      pinJobs.turn(ManualThreads.LINK);

      assertThat(slot.resolve("regions/root.t-2")).doesNotExist();
      assertThat(rig.drain().gaps()).isEmpty();
    }
  }

  @Test
  void anotherUsersSlotIsNamedAsSuch() {
    rig.start().stop();
    rig.disk.fail(Call.READ, path -> path.startsWith(slot), new AccessDeniedException("slot"));

    assertThatThrownBy(rig::start).hasMessageContainingAll("closed to this user", "slot's owner");
  }

  @Test
  void aFileThatCannotBeClosedLeavesNoOtherOpen() throws IOException {
    RegionFolder.of(node, "root.t-2").add(0, 0, usual(0).live());
    rig.start().drain();
    assertThat(rig.disk.openFiles()).isEqualTo(2);
    rig.disk.fail(Call.CLOSE, FaultyDisk.ANY, new IOException("Input/output error"));

    rig.stop();

    assertThat(rig.disk.openFiles()).isZero();
    assertThat(rig.warnings()).filteredOn(line -> line.startsWith("Cannot close")).hasSize(2);
  }

  @Test
  void aRegionThatComesAndGoesWhileListingsFailIsAGap() throws IOException {
    rig.start().drain();
    rig.disk.fail(Call.LIST, node.resolve("wal")::equals, new IOException("Input/output error"));
    RegionFolder brief = RegionFolder.of(node, "root.t-2");
    brief.add(0, 0, usual(0).live());
    rig.watchers.created(brief.path());
    link();
    brief.remove();
    rig.watchers.deleted(brief.path());
    link();

    rig.disk.heal();
    link();

    assertThat(rig.drain().gaps())
        .map(gap -> gap.get("region").asText() + " " + gap.at("/files/0/cause").asText())
        .containsExactly("root.t-2 region_removed");
  }

  @Test
  void aRemovalThatNoEventNamedDoesNotCountAsWatched() throws IOException {
    rig.start().drain();
    region.write(0, usual(0).sealed());
    region.remove();
    link();
    link();

    assertThat(rig.drain().gauge(REGION, "UnprovenFiles")).isEqualTo(1);
  }

  private void createReadAndDrop(String name) throws IOException {
    RegionFolder other = RegionFolder.of(node, name);
    WalWriter log = new WalWriter().segment(row(1, 70), separator(), row(2, 71), separator());
    other.add(0, 0, log.live());
    rig.watchers.created(other.path());
    link();
    rig.drain();
    other.write(0, log.sealed());
    other.remove();
    rig.watchers.deleted(other.path());
    link();
    rig.drain();
  }

  private void evict(long... versions) throws IOException {
    region.delete(versions);
    rig.time.advance(60_000);
    rig.jobs.turn(ManualThreads.LIMIT);
  }

  private Object linkFailures() {
    return rig.attribute("slot", "", "LinkFailures");
  }
}
