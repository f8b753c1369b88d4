package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.REGION;
import static io.iotdbwal.connect.ReplayScenario.times;
import static io.iotdbwal.connect.ReplayScenario.usual;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualThreads;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A region is removed while its slot takes no write, so that the removal gets no mark. */
class UnmarkedRemovalTest extends SlotScenario {
  @BeforeEach
  void readAndFillTheDisk() {
    rig.start().drain().commit();
    refuseWrites();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anUnreadFileIsOneGapAtOnceAndTheSlotDrainsLater(boolean restart) throws IOException {
    rollTo(1);
    remove();

    rig.drain().commit();
    assertThat(gapDetails()).singleElement().asString().startsWith("region_removed 1 ");
    assertThat(rig.attribute("slot", "", "LinkFailures")).isEqualTo(1L);

    if (restart) {
      rig.restart().drain();
    }
    rig.disk.heal();
    link();
    rig.drain().commit().jobs.turn(ManualThreads.RECLAIM);

    assertThat(rig.times()).isEqualTo(times(1, 3));
    assertThat(rig.gaps()).hasSize(1);
    assertThat(rig.attribute("slot", "", "LinkFailures")).isEqualTo(0L);
    assertThat(slot.resolve("regions").resolve(REGION)).doesNotExist();
  }

  @Test
  void aRegionThatWasReadToItsEndIsNoGap() throws IOException {
    region.write(0, usual(0).sealed());
    remove();

    assertThat(rig.drain().gaps()).isEmpty();
    assertThat(rig.gauge(REGION, "UnprovenFiles")).isZero();
  }

  @Test
  void aFolderThatReturnsIsAStallUntilTheSlotTakesIt() throws IOException {
    remove();
    rig.drain();
    rig.watchers.created(region.add(0, 0, usual(5).live()).getParent());
    link();
    rig.run(10_000);
    assertThat(rig.gauge(REGION, "SecondsStalled")).isPositive();

    rig.disk.heal();
    link();
    rig.drain();

    assertThat(rows()).containsExactly("1@0", "2@0", "3@0", "16@1", "17@1", "18@1");
    assertThat(rig.gaps()).isEmpty();
  }

  @Test
  void aMarkThatFailsAgainAndAgainIsLoggedOnce() throws IOException {
    rig.disk.heal();
    AtomicReference<Path> draft = new AtomicReference<>();
    rig.disk.before(
        Call.CREATE,
        path -> !path.equals(draft.getAndSet(path)),
        () -> {
          throw new AccessDeniedException(draft.toString());
        });
    remove();
    link();
    link();

    assertThat(rig.warnings()).filteredOn(line -> line.startsWith("Cannot link")).hasSize(1);
  }

  private void remove() throws IOException {
    region.remove();
    rig.watchers.deleted(region.path());
    link();
  }
}
