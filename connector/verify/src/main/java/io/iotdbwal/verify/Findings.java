package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Origin;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one comparison found in one database. Its differences hold only once they are proven. */
final class Findings {
  private static final Outcome[] OUTCOMES = Outcome.values();

  record Row(Device device, long time) {}

  final String database;

  /** The rows that the next scan is to ask for one by one. */
  final Set<Row> toConfirm = new LinkedHashSet<>();

  /** Whether some cell differs in the same way in the last two scans. */
  boolean hasStable;

  /** Whether some cell differs, and only another scan can tell why. */
  boolean hasUnstable;

  /** Whether IoTDB took writes between the last two scans. */
  boolean written;

  /** Whether Kafka lacks one of those writes. */
  boolean lagging;

  private final Map<Scope, long[]> counts = new HashMap<>();
  private final List<Report.Difference> examples = new ArrayList<>();
  private final Map<@Nullable Origin, Ranges> repairs = new HashMap<>();

  Findings(String database) {
    this.database = database;
  }

  /** The scope's counts by {@link Outcome#index}, for the caller to raise. */
  long[] counts(Scope scope) {
    return counts.computeIfAbsent(scope, key -> new long[OUTCOMES.length]);
  }

  /** {@code origin} is null if any of the database's regions can hold the row. */
  void needsRepair(@Nullable Origin origin, long time) {
    repairs.computeIfAbsent(origin, key -> new Ranges()).add(time);
  }

  boolean wantsExample() {
    return examples.size() < Report.MAX_EXAMPLES;
  }

  void addExample(Report.Difference example) {
    examples.add(example);
  }

  /** Turns the differences into unchecked cells. */
  void withdrawDifferences() {
    examples.clear();
    repairs.clear();
    for (long[] cells : counts.values()) {
      for (Outcome outcome : OUTCOMES) {
        if (outcome.kind() == Outcome.Kind.DIFFERENT || outcome == Outcome.UNCONFIRMED) {
          cells[Outcome.UNSETTLED.index()] += cells[outcome.index()];
          cells[outcome.index()] = 0;
        }
      }
    }
  }

  List<Report.Counts> counts() {
    List<Report.Counts> all = new ArrayList<>();
    counts.forEach(
        (scope, cells) -> {
          Map<Outcome, Long> found = new EnumMap<>(Outcome.class);
          for (Outcome outcome : OUTCOMES) {
            if (cells[outcome.index()] > 0) {
              found.put(outcome, cells[outcome.index()]);
            }
          }
          all.add(new Report.Counts(scope, found));
        });
    return all;
  }

  List<Report.Difference> examples() {
    return examples;
  }

  List<Report.Repair> repairs() {
    List<Report.Repair> all = new ArrayList<>();
    repairs.forEach((origin, times) -> all.add(new Report.Repair(database, origin, times.list())));
    return all;
  }
}
