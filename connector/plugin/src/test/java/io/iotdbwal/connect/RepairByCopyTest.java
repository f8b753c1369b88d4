package io.iotdbwal.connect;

import static io.iotdbwal.connect.ReplayScenario.REGION;
import static io.iotdbwal.connect.ReplayScenario.times;
import static io.iotdbwal.connect.ReplayScenario.usual;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.io.Disk;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.RegionFolder.Rewrite;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** IoTDB 2.0.12 replaces a crashed file, so the slot can keep an inode that is never sealed. */
class RepairByCopyTest extends SlotScenario {
  @Test
  void aRepairedFileThatIotdbDeletedBeforeItWasLinkedIsNoGapAndNoStall() throws IOException {
    region.remove();
    Corpus.copy("iotdb-2.0.12/crash-before", dir);
    rig.start().stop();
    try (var folders = Files.list(Corpus.dataNode("iotdb-2.0.12/crash").resolve("wal"))) {
      for (Path folder : folders.filter(Files::isDirectory).toList()) {
        RegionFolder repaired = new RegionFolder(folder);
        RegionFolder ours = RegionFolder.of(node, repaired.name());
        long crashed = ours.files().lastKey();
        ours.delete(crashed);
        for (var file : repaired.files().tailMap(crashed, false).values()) {
          ours.add(file.version(), file.startIndex(), repaired.read(file.version()));
        }
      }
    }

    rig.start().run(1000);

    assertThat(rig.records())
        .hasSameSizeAs(Files.readAllLines(Corpus.ROOT.resolve("iotdb-2.0.12/crash/expected.jsonl")))
        .doesNotHaveDuplicates();
    assertThat(rig.gaps()).isEmpty();
  }

  @Test
  void aFileThatWasSetAsideIsNoGapAndNoStall() throws IOException {
    rig.start().drain();
    region.write(0, usual(0).sealed());
    Path torn = region.add(1, 3, Arrays.copyOf(usual(1).live(), 20));
    link();
    rig.drain();

    Files.move(torn, torn.resolveSibling(torn.getFileName() + ".broken"));
    region.add(2, 3, usual(1).live());
    link();

    assertThat(rig.run(2000).times()).isEqualTo(times(1, 6));
    assertThat(rig.gaps()).isEmpty();
    assertThat(rig.gauge(REGION, "UnprovenFiles")).isZero();
  }

  @Test
  void aCopyThatThisUserMayNotOpenOrLinkIsNotNeeded() throws IOException {
    rig.start().drain();
    AccessDeniedException denied = new AccessDeniedException("_0-0-1.wal");
    region.write(0, usual(0).sealed(), Rewrite.NEW_INODE);
    rig.disk.fail(Call.OPEN, region.file(0)::equals, denied);
    rig.disk.fail(Call.LINK, region.file(0)::equals, denied);
    region.add(1, 3, usual(1).live());
    link();

    assertThat(rig.run(2000).times()).isEqualTo(times(1, 6));
    assertThat(rig.gaps()).isEmpty();
    assertThat(rig.attribute("slot", "", "LinkFailures")).isEqualTo(0L);
  }

  @Test
  void entriesThatTheCopyLacksAreARewindIfTheyWerePublished() throws IOException {
    rig.start().drain().commit().stop();
    region.delete(0);
    region.add(1, 2, new WalWriter().segment(row(3, 40), separator()).live());

    rig.start().drain();

    assertThat(rows()).containsExactly("1@0", "2@0", "3@0", "40@1");
    assertThat(gapDetails()).containsExactly("rewound 0 (0,2] 4..?=?");
  }

  @Test
  void anUnsealedV3FileDoesNotProveThatARemovedRegionHadNoOther() throws IOException {
    region.write(0, new WalWriter(3).requests(1, 3).live());
    rig.start().drain().commit().stop();
    region.remove();

    rig.start().drain();

    assertThat(rig.gauge(REGION, "UnprovenFiles")).isEqualTo(1);
  }

  @Test
  void aRecreatedFolderWhoseFirstWriteHasTheSameSizeIsNotTakenForACopy() throws IOException {
    rig.disk.reuseFolderInodes();
    rig.start().stop();
    region.remove();
    region.add(0, 0, new WalWriter().segment(row(1, 40), separator()).live());

    rig.start().drain();

    assertThat(rows()).containsExactly("1@0", "2@0", "3@0", "40@1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRecreatedFolderThatBeginsWithTheSameWriteIsNotTakenForACopy(boolean sameIdentity)
      throws IOException {
    if (sameIdentity) {
      rig.disk.reuseFolderInodes();
    }
    rig.start().drain().commit().stop();
    region.remove();
    WalWriter again = new WalWriter().requests(1, 1);
    for (int index = 2; index <= 4; index++) {
      again.segment(row(index, 20 * index), separator());
    }
    region.add(0, 0, again.live());

    rig.start().drain();

    assertThat(rows()).containsExactly("1@0", "2@0", "3@0", "1@1", "40@1", "60@1", "80@1");
  }

  @Test
  void aFolderThatAnOperatorHasCopiedGoesOnWhereItWas() throws IOException {
    rig.start().drain().commit().stop();
    Path original = Files.move(region.path(), dir.resolve("original"));
    region.add(0, 0, usual(0).segment(row(4, 40), separator()).live());
    assertThat(Disk.LOCAL.identify(region.path())).isNotEqualTo(Disk.LOCAL.identify(original));

    rig.start().drain();

    assertThat(rows()).containsExactly("1@0", "2@0", "3@0", "40@0");
    assertThat(rig.gaps()).isEmpty();
  }
}
