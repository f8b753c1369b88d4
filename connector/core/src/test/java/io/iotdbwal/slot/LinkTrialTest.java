package io.iotdbwal.slot;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.node.SetupException;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.FaultyDisk;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinkTrialTest {
  @Test
  void theRefusalOfTheWalsOwnDiskIsTheCauseInEitherOrder(@TempDir Path home) {
    Path wal = Corpus.copy("iotdb-2.0.10/live", home).resolve("wal");
    Path elsewhere = home.resolve("not-mounted");
    IOException full = new FileSystemException(null, null, "No space left on device");
    FaultyDisk disk = new FaultyDisk();
    disk.failLinks((file, link) -> home.equals(link.getParent()), full);

    for (List<Path> slot : List.of(List.of(home, elsewhere), List.of(elsewhere, home))) {
      assertThatThrownBy(() -> LinkTrial.find(disk, wal, slot))
          .isInstanceOf(SetupException.class)
          .hasMessageContaining("slot \"%s\", \"%s\": No space", slot.get(0), slot.get(1))
          .cause()
          .isSameAs(full);
    }
  }
}
