package io.iotdbwal.node;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.io.Disk;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.FaultyDisk;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class DataNodeTest {
  @Test
  void aRegionWhoseNameTheLocaleCannotDecodeIsNotPassedOver() throws IOException {
    DataNode node = DataNode.open(Disk.LOCAL, Corpus.dataNode("iotdb-2.0.10/live"), List.of());
    FaultyDisk inAsciiLocale = new FaultyDisk();
    inAsciiLocale.pretendListing(node.walDirs().get(0), "root." + (char) 0xFFFD + "-1");

    assertThatThrownBy(() -> node.regions(inAsciiLocale))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("LC_ALL=C.UTF-8");
  }
}
