package io.iotdbwal.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The test kit, Kafka's client and TsFile each bring an LZ4 of their own to the benchmark. */
class LibrariesIT {
  @Test
  void benchmarkDecodesWithTheLz4OfAWorker() {
    assertThat(lz4In(Checkout.root().resolve("connector/bench/target/classpath.txt")))
        .hasSize(1)
        .isEqualTo(lz4In(Checkout.thirdParty("kafka4", "classpath.txt")));
  }

  private static List<String> lz4In(Path classPath) {
    return Stream.of(SandboxFiles.read(classPath).trim().split(File.pathSeparator))
        .filter(jar -> jar.contains("lz4-java"))
        .toList();
  }
}
