package io.iotdbwal.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Starts from the files and offsets that each release started from, and must give what it gave. */
class CompatibilityTest {
  static final Path RELEASES = FileTree.CONNECTOR.resolve("compat");

  static Stream<Named<Path>> fixtures() throws IOException {
    return FileTree.walk(RELEASES).stream()
        .filter(path -> path.toString().endsWith(FixtureFile.SUFFIX))
        .map(path -> Named.of(RELEASES.relativize(path).toString(), path));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("fixtures")
  void givesWhatTheReleaseGave(Path file, @TempDir Path folder) throws Exception {
    Fixture fixture = FixtureFile.read(file);
    Outcome released = fixture.outcome();
    String name = RELEASES.relativize(file).toString();

    try (Run run = new Run(fixture.setup(), folder)) {
      eventually(name)
          .untilAsserted(
              () ->
                  assertThat(Outcome.gaugeDifferences(fixture.slotAtStart(), Gauges.read("slot")))
                      .isEmpty());
      eventually(name)
          .untilAsserted(
              () -> {
                Outcome current = run.poll();
                failAtOnceOn(name, released.wrongRecordsIn(current));
                assertThat(released.differencesIn(current)).isEmpty();
              });

      assertThat(released.differencesIn(run.poll())).as("%s, one poll later", name).isEmpty();
    }
  }

  private static ConditionFactory eventually(String name) {
    return await(name)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(30));
  }

  /** Awaitility would retry an AssertionError, but waiting cannot take back a wrong record. */
  private static void failAtOnceOn(String name, List<String> differences) {
    if (!differences.isEmpty()) {
      throw new IllegalStateException(name + "\n" + String.join("\n", differences));
    }
  }
}
