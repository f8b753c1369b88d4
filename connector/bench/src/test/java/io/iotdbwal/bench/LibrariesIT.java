package io.iotdbwal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.io.File;
import java.nio.file.Path;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.Test;

/**
 * The test kit, Kafka's client and TsFile each bring an LZ4 of their own to the benchmark's class
 * path.
 */
class LibrariesIT {
  @Test
  void benchmarkDecodesWithTheLz4OfAWorker() throws Exception {
    Path used =
        Path.of(LZ4Factory.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String worker = SandboxFiles.read(Checkout.thirdParty("kafka4", "classpath.txt")).trim();

    assertThat(worker.split(File.pathSeparator)).contains(used.toString());
  }
}
