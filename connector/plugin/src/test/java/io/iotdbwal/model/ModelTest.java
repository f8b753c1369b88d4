package io.iotdbwal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.model.Judgement.Count;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs seeded traces against the oracle. docs/faults.md has the method and the properties. */
class ModelTest {
  private static final String SEEDS = System.getProperty("model.seeds", "0-99");
  private static final String DIGESTS = System.getProperty("model.digests");

  private static final List<String> SUMMARIES = new ArrayList<>();
  private static final Map<Count, Long> COUNTS = new EnumMap<>(Count.class);
  private static final Map<Violation, Long> SEEDS_WITH = new EnumMap<>(Violation.class);

  static IntStream seeds() {
    Matcher range = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?").matcher(SEEDS);
    if (!range.matches()) {
      throw new IllegalArgumentException("model.seeds must be like 17 or 0-99, not " + SEEDS);
    }
    int first = Integer.parseInt(range.group(1));
    return IntStream.rangeClosed(
        first, range.group(2) == null ? first : Integer.parseInt(range.group(2)));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aSeedBreaksNoPromise(int seed) {
    Trace trace = Generator.trace(seed);
    if (seeds().count() == 1) {
      System.out.println(Outcome.narrate(trace));
    }
    Outcome outcome = Outcome.of(trace);
    Set<Violation> found = outcome.judgement().violations().keySet();
    SUMMARIES.add(seed + " " + outcome.summary());
    outcome.judgement().counts().forEach((what, count) -> COUNTS.merge(what, count, Long::sum));
    found.forEach(violation -> SEEDS_WITH.merge(violation, 1L, Long::sum));

    assertThat(found).as(() -> shrunk(seed, trace, found.iterator().next())).isEmpty();
  }

  @AfterAll
  static void report() throws IOException {
    System.out.println("COUNTS seeds " + SEEDS + ": " + COUNTS + ", seeds with " + SEEDS_WITH);
    if (DIGESTS != null) {
      Files.write(Path.of(DIGESTS), SUMMARIES);
    }
  }

  private static String shrunk(int seed, Trace trace, Violation violation) {
    Trace small =
        Shrinker.shrink(
            trace, each -> Outcome.of(each).judgement().violations().containsKey(violation));
    return "Seed "
        + seed
        + " has "
        + violation
        + ". Shrunk: "
        + small
        + "\n\n"
        + Outcome.narrate(small);
  }
}
