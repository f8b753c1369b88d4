package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.Repeats;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded runs of resyncs against a simulated IoTDB. docs/faults.md has the method. */
class ResyncModelTest {
  private static final Map<String, Long> COUNTS = new TreeMap<>();

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("io.iotdbwal.model.ModelTest#seeds")
  void applyingTheTopicsGivesWhatIotdbHolds(int seed) throws IOException {
    ResyncRun run = new ResyncRun(seed);
    try (ResyncRig rig = run.rig) {
      run.takeSteps();

      List<String> selected = rig.db.select().lines();
      if (run.clearsAlways || run.connected || !run.harmed) {
        assertThat(rig.copy().lines()).as(run::story).hasSameElementsAs(selected);
        assertThat(rig.gapsIn("repaired_gaps")).as(run::story).containsAll(rig.gapIds());
      } else {
        assertThat(new HashSet<>(rig.copy().lines())).as(run::story).containsAll(selected);
        rig.request(TimeRange.ALL, true);
        assertThat(rig.settle().copy().lines()).as(run::story).hasSameElementsAs(selected);
        assertThat(rig.gapsIn("repaired_gaps")).as(run::story).containsAll(rig.gapIds());
      }
      if (!run.harmed) {
        assertThat(rig.task.notifications())
            .as(run::story)
            .allMatch(each -> each.get("reason").asText().equals("initial"));
      }
      assertThat(rig.gauge("OpenResyncs") + rig.gauge("PartlyRepairedGaps") + rig.gauge("OpenGaps"))
          .as(run::story)
          .isZero();
      assertThat(rig.task.log())
          .as(run::story)
          .noneMatch(event -> event.getFormattedMessage().contains("was recreated"));
      assertFirstDeliveriesHaveGrowingPositions(rig.task.records(), run);
      assertThat(rig.task.records())
          .as(run::story)
          .flatMap(record -> record.path("delete").findValues("name"))
          .allMatch(name -> name.isNull() || name.asText().equals(Formats.TAG));
      assertThat(rig.stop().task.disk.openFiles()).isZero();
      assertThat(rig.task.jobs.running()).isEmpty();
      count(rig, run);
    }
  }

  @AfterAll
  static void report() {
    System.out.println("COUNTS resyncs: " + COUNTS);
  }

  private static void assertFirstDeliveriesHaveGrowingPositions(
      List<JsonNode> records, ResyncRun run) {
    Map<List<Long>, JsonNode> seen = new HashMap<>();
    long[] highest = {-1};
    for (JsonNode record : records) {
      long[] position =
          Stream.of("epoch", "file", "entry", "row")
              .mapToLong(part -> record.get("source").get(part).asLong())
              .toArray();
      JsonNode earlier = seen.putIfAbsent(LongStream.of(position).boxed().toList(), record);
      if (earlier == null) {
        assertThat(Arrays.compare(position, highest))
            .as(() -> record + " in " + run.story())
            .isPositive();
        highest = position;
      } else {
        assertThat(Repeats.withNamesOf(earlier, record))
            .as(run::story)
            .isEqualTo(Repeats.withNamesOf(record, earlier));
      }
    }
  }

  private static void count(ResyncRig rig, ResyncRun run) {
    COUNTS.merge(run.harmed ? "harmed runs" : "healthy runs", 1L, Long::sum);
    COUNTS.merge("gaps", (long) rig.gapIds().size(), Long::sum);
    COUNTS.merge(
        "chunks",
        rig.task.records().stream()
            .filter(record -> !record.at("/source/snapshot").isNull())
            .map(record -> record.at("/source/epoch"))
            .distinct()
            .count(),
        Long::sum);
    for (JsonNode done : rig.notifications("COMPLETED")) {
      done.get("causes").forEach(cause -> COUNTS.merge(cause.asText(), 1L, Long::sum));
    }
  }
}
