package io.iotdbwal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.Checkout;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.Test;

/** Kafka's client and TsFile each bring an LZ4 of their own to the benchmark's class path. */
class LibrariesIT {
  @Test
  void benchmarkDecodesWithTheLz4ThatThePluginShips() throws Exception {
    Path used =
        Path.of(LZ4Factory.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (ZipFile plugin = new ZipFile(Checkout.pluginZip().toFile())) {
      assertThat(plugin.stream().map(ZipEntry::getName))
          .contains("iotdb-wal/" + used.getFileName());
    }
  }
}
