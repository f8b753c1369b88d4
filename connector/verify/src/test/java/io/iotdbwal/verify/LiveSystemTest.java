package io.iotdbwal.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.verify.Outcome.Kind;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded workloads with random lags, log delays, heartbeat intervals and clocks. */
class LiveSystemTest {
  private static final long COLD = 50;

  @TempDir Path dir;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 40));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aFaithfulConnectorIsEqual(int seed) throws Exception {
    World world = busy(new Random(seed));

    assertThat(world.verify().verdict()).isEqualTo(Kind.EQUAL);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aLogThatIotdbHoldsBackIsNeverADifference(int seed) throws Exception {
    Random random = new Random(seed);
    World world = busy(random);
    world.logDelayMillis = 1000;
    world.bufferedMax = 100 + random.nextInt(20_000);
    world.range =
        random.nextBoolean() ? TimeRange.ALL : new TimeRange(1000, lastAppended(world) + 10);
    world.pause(2000);

    assertThat(world.verify().verdict()).isNotEqualTo(Kind.DIFFERENT);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void exactlyThePlantedDifferencesAreFound(int seed) throws Exception {
    World world = busy(new Random(seed));
    world.insert(1, COLD + 1, 1);
    world.insert(2, COLD + 2, 1);
    world.lose(
        () -> {
          world.insert(0, COLD, 1);
          world.delete(1, COLD + 1, COLD + 1);
          world.insert(2, COLD + 2, 2);
        });

    Report report = world.verify();

    assertThat(report.examples())
        .map(each -> each.outcome() + " " + each.time())
        .containsExactlyInAnyOrder("MISSING 50", "EXTRA 51", "CHANGED 52");
    assertThat(Report.cover(report.repairs())).map(TimeRange::from).containsExactly(50L, 51L, 52L);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aFaithfulConnectorIsEqualAcrossASwitchAndAHandover(int seed) throws Exception {
    Random random = new Random(seed);
    World world = busy(random);
    world.handOver(2, 1);
    world.pause(random.nextInt(3000));
    world.handOver(3, 2);

    assertThat(world.verify().verdict()).isEqualTo(Kind.EQUAL);
  }

  private static long lastAppended(World world) {
    return world.held.keySet().stream().mapToLong(World.Key::time).max().orElse(1000);
  }

  /** Appends from time 1000 on, and overwrites and deletes below time 20 with three values. */
  private World busy(Random random) {
    World world = new World(dir);
    world.lagMillis = random.nextBoolean() ? random.nextInt(200) : random.nextInt(20_000);
    world.heartbeatMillis = random.nextBoolean() ? 500 : 1 + random.nextInt(30_000);
    world.workerClockAhead = random.nextInt(3) == 0 ? random.nextInt(-5000, 60_000) : 0;
    world.firstReadMillis = random.nextBoolean() ? 0 : random.nextInt(60_000);
    world.keysByDevice = random.nextBoolean();
    long[] next = {1000};
    world.eachTick =
        () -> {
          int time = random.nextInt(20);
          world.insert(random.nextInt(4), time, random.nextInt(3));
          if (random.nextInt(5) == 0) {
            world.delete(random.nextInt(-1, 4), time, time + 2);
          }
          world.insert(random.nextInt(4), next[0]++, 0);
        };
    world.pause(world.lagMillis + random.nextInt(3000));
    return world;
  }
}
