package io.iotdbwal.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every public declaration of every release must still exist, unchanged. More may be added. */
class ApiCompatibilityTest {
  static List<Path> releases() throws IOException {
    Path compat = Path.of(System.getProperty("iotdbwal.root"), "connector", "compat");
    try (Stream<Path> paths = Files.list(compat)) {
      return paths.filter(Files::isDirectory).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void keepsTheApiOfTheRelease(Path release) throws Exception {
    Path classes =
        Path.of(GapEvent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> released = Files.readAllLines(release.resolve("client-api.txt"));

    List<String> lost = new ArrayList<>(released);
    lost.removeAll(ApiListing.of(classes));

    assertThat(released).isNotEmpty();
    assertThat(lost).as("Removed or changed since %s", release.getFileName()).isEmpty();
  }
}
