package io.iotdbwal.verify;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.verify.Outcome.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of a run.
 *
 * @param examples a few of the differences
 * @param repairs they cover every difference
 * @param owners those of all regions at the last scan, if regions have owners
 * @param problems what kept the run from checking everything
 * @param notes what else the reader should know
 * @param records the inserts and deletes that were read from Kafka
 * @param rows the rows that the first scan read from IoTDB
 */
public record Report(
    List<Counts> scopes,
    List<Difference> examples,
    List<Repair> repairs,
    List<Owner> owners,
    List<String> problems,
    List<String> notes,
    long records,
    long rows,
    int scans) {
  static final int MAX_EXAMPLES = 10;

  /** A scope's cells. An outcome that no cell has is absent. */
  public record Counts(Scope scope, Map<Outcome, Long> cells) {
    public long of(Kind kind) {
      return cells.entrySet().stream()
          .filter(each -> each.getKey().kind() == kind)
          .mapToLong(Map.Entry::getValue)
          .sum();
    }
  }

  /** A cell that differs. Long values are cut, and null is no value. */
  public record Difference(
      Outcome outcome,
      Device device,
      long time,
      String column,
      @Nullable String inIotdb,
      @Nullable String inKafka) {}

  /**
   * Times that a resync should send again.
   *
   * @param origin null if any of the database's regions can hold the rows
   */
  public record Repair(String database, @Nullable Origin origin, List<TimeRange> ranges) {}

  /** The DataNode that publishes a region, or null if no replica is fully copied. */
  public record Owner(String database, String region, @Nullable Integer node) {}

  static Report of(
      List<Findings> databases, List<String> problems, List<String> notes, Evidence evidence) {
    List<Counts> scopes = new ArrayList<>();
    List<Difference> examples = new ArrayList<>();
    List<Repair> repairs = new ArrayList<>();
    for (Findings findings : databases) {
      scopes.addAll(findings.counts());
      examples.addAll(findings.examples());
      repairs.addAll(findings.repairs());
    }
    scopes.sort(Comparator.comparing(Counts::scope, Scope.BY_NAME));
    return new Report(
        scopes,
        examples.stream().limit(MAX_EXAMPLES).toList(),
        repairs,
        List.copyOf(evidence.owners.all()),
        problems,
        notes,
        evidence.records,
        evidence.selectedRows,
        evidence.scans.size());
  }

  /** {@link Kind#EQUAL} only if nothing was left unchecked. */
  public Kind verdict() {
    if (total(Kind.DIFFERENT) > 0) {
      return Kind.DIFFERENT;
    }
    return total(Kind.UNCHECKED) > 0 || !problems.isEmpty() ? Kind.UNCHECKED : Kind.EQUAL;
  }

  public long total(Kind kind) {
    return scopes.stream().mapToLong(counts -> counts.of(kind)).sum();
  }

  /** The cells of all scopes. An outcome that no cell has is absent. */
  public Map<Outcome, Long> totals() {
    Map<Outcome, Long> totals = new EnumMap<>(Outcome.class);
    scopes.forEach(each -> each.cells().forEach((key, n) -> totals.merge(key, n, Long::sum)));
    return totals;
  }

  /** A device's path, or its table and tags. */
  public static String name(Device device) {
    String path = device.path();
    return path != null ? path : Scope.of(device) + " " + device.tags();
  }

  /** The fewest ranges that cover some repairs, up to a limit above which near ones are joined. */
  public static List<TimeRange> cover(List<Repair> repairs) {
    Ranges ranges = new Ranges();
    repairs.forEach(repair -> repair.ranges().forEach(ranges::add));
    return ranges.list();
  }
}
