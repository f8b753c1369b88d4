package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.REGION;
import static io.iotdbwal.connect.ReplayScenario.times;
import static io.iotdbwal.connect.ReplayScenario.usual;
import static io.iotdbwal.testing.Entries.separator;
import static io.iotdbwal.testing.Entries.snapshot;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.connect.TaskRig.Delivery;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A slot that cannot be written costs no data that IoTDB still has. */
class SlotTroubleTest extends SlotScenario {
  private static final IOException REFUSED =
      new FileSystemException("link", "file", "Operation not permitted");
  private static final IOException FULL = new IOException("No space left on device");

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
    for (Call call : List.of(Call.CREATE, Call.CREATE_FOLDERS, Call.WRITE_DURABLY, Call.LINK)) {
      rig.disk.fail(call, FaultyDisk.ANY, FULL);
    }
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

  private void evict(long... versions) throws IOException {
    region.delete(versions);
    rig.time.advance(60_000);
    rig.jobs.turn(ManualThreads.LIMIT);
  }

  private Object linkFailures() {
    return rig.attribute("slot", "", "LinkFailures");
  }
}
