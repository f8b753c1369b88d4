package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a resync sends.
 *
 * @param ranges disjoint, and oldest first
 * @param tables the tables that may have rows in those ranges downstream, whether or not IoTDB
 *     still has them
 * @param onlyThoseTables whether the region's other tables are left alone
 * @param deletes what the deletion files prove, each within its file's time span
 */
record Scope(
    List<TimeRange> ranges, Set<String> tables, boolean onlyThoseTables, List<Delete> deletes) {
  static final Scope NOTHING = of(List.of(), Set.of());
  static final Scope EVERYTHING = of(List.of(TimeRange.ALL), Set.of());

  /** Each range costs a chunk, so beyond this many the nearest are joined. */
  private static final int MAX_RANGES = 64;

  static Scope of(Collection<TimeRange> ranges, Set<String> tables) {
    return new Scope(join(ranges), tables, false, List.of());
  }

  /** The times and tables of some files. */
  static Scope ofFiles(Collection<DataFile> files) {
    return of(
        files.stream().map(DataFile::span).filter(Objects::nonNull).toList(),
        files.stream().flatMap(file -> file.tables().stream()).collect(Collectors.toSet()));
  }

  /** Some deletes, and the rows that they cover too. */
  static Scope ofDeletes(Collection<Delete> deletes) {
    Set<String> tables = new HashSet<>();
    for (Delete delete : deletes) {
      if (delete instanceof TableDelete inTable) {
        tables.add(inTable.table());
      }
    }
    return new Scope(
        join(deletes.stream().map(each -> new TimeRange(each.from(), each.to())).toList()),
        tables,
        !tables.isEmpty(),
        deletes.stream().distinct().toList());
  }

  Scope plus(Scope other) {
    return new Scope(
        join(Stream.concat(ranges.stream(), other.ranges.stream()).toList()),
        Stream.concat(tables.stream(), other.tables.stream()).collect(Collectors.toSet()),
        onlyThoseTables && other.onlyThoseTables,
        Stream.concat(deletes.stream(), other.deletes.stream()).distinct().toList());
  }

  /** Exactly one range, with these tables and the part of these deletes that lies in it. */
  Scope over(TimeRange range) {
    return new Scope(List.of(range), tables, false, deletesWithin(range));
  }

  Scope withoutDeletes() {
    return new Scope(ranges, tables, onlyThoseTables, List.of());
  }

  List<Delete> deletesWithin(TimeRange range) {
    List<Delete> within = new ArrayList<>();
    for (Delete delete : deletes) {
      TimeRange part = range.within(delete.from(), delete.to());
      if (part != null) {
        within.add(delete.during(part));
      }
    }
    return within;
  }

  /** Null if there is no range. */
  @Nullable TimeRange span() {
    return ranges.isEmpty() ? null : ranges.get(0).span(ranges.get(ranges.size() - 1));
  }

  private static List<TimeRange> join(Collection<TimeRange> ranges) {
    List<TimeRange> joined = join(ranges, 1);
    if (joined.size() <= MAX_RANGES) {
      return joined;
    }
    double[] distances =
        IntStream.range(1, joined.size())
            .mapToDouble(i -> distance(joined.get(i - 1), joined.get(i)))
            .sorted()
            .toArray();
    return join(joined, distances[distances.length - MAX_RANGES]);
  }

  private static List<TimeRange> join(Collection<TimeRange> ranges, double atMostApart) {
    List<TimeRange> joined = new ArrayList<>();
    for (TimeRange next :
        ranges.stream().sorted(Comparator.comparingLong(TimeRange::from)).toList()) {
      int last = joined.size() - 1;
      if (last >= 0 && distance(joined.get(last), next) <= atMostApart) {
        joined.set(last, joined.get(last).span(next));
      } else {
        joined.add(next);
      }
    }
    return joined;
  }

  private static double distance(TimeRange earlier, TimeRange later) {
    return BigInteger.valueOf(later.from())
        .subtract(BigInteger.valueOf(earlier.to()))
        .doubleValue();
  }
}
