package io.iotdbwal.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Writes the fixtures of the code that it is compiled with. No build runs it, since its name does
 * not end in Test: {@code connector/compat/write-fixtures} does.
 */
class FixtureWriter {
  /** Longer than the connector takes to clean the slot and retire a region after a commit. */
  private static final Duration QUIET = Duration.ofSeconds(3);

  static Set<String> scenarios() {
    return Scenarios.byName().keySet();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scenarios")
  void write(String name, @TempDir Path before, @TempDir Path folder) throws Exception {
    History history = new History(before);
    Scenarios.byName().get(name).play(history);
    Setup setup = history.end();

    // From the restored copy, so that the release is given exactly what the test will give.
    Fixture fixture;
    try (Run run = new Run(setup, folder)) {
      JsonNode slot = Gauges.read("slot");
      boolean stable = slot.equals(settled(() -> Gauges.read("slot")));
      fixture = new Fixture(setup, stable ? slot : Json.object(), settled(run::poll));
    }

    Path file = Path.of(System.getProperty("iotdbwal.fixtures"), name + FixtureFile.SUFFIX);
    FixtureFile.write(fixture, file);
    assertThat(FixtureFile.read(file)).isEqualTo(fixture);
    assertThat(Files.readString(file))
        .doesNotContain(before.toString(), folder.toString(), FileTree.CONNECTOR.toString());
  }

  private static <T> T settled(Callable<T> observe) {
    AtomicReference<T> last = new AtomicReference<>();
    return await()
        .pollInSameThread()
        .during(QUIET)
        .atMost(Duration.ofMinutes(1))
        .until(observe, now -> now.equals(last.getAndSet(now)));
  }
}
