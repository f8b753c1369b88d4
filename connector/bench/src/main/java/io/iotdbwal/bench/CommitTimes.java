package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.SandboxException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** When a table's rows were committed, by PostgreSQL's clock. */
final class CommitTimes {
  /** This share of the rows is not timed: it covers the start of all tasks and their rebalance. */
  private static final double LEAD_IN = 0.2;

  private final NavigableMap<Instant, Long> rows = new TreeMap<>();

  void add(Instant committed, long count) {
    rows.merge(committed, count, Long::sum);
  }

  Instant last() {
    return rows.lastKey();
  }

  /** Fails the run unless it wrote every row anew. */
  void requireAfter(Instant earlier, String run) {
    if (!rows.firstKey().isAfter(earlier)) {
      throw new SandboxException(run + " did not overwrite all rows");
    }
  }

  /** The share of the table written in a second, from the commit that ends the lead-in on. */
  double sharePerSecond(String run) {
    double all = rows.values().stream().mapToLong(Long::longValue).sum();
    long written = 0;
    for (Map.Entry<Instant, Long> commit : rows.headMap(last()).entrySet()) {
      written += commit.getValue();
      if (written >= LEAD_IN * all) {
        return (1 - written / all) * 1e9 / Duration.between(commit.getKey(), last()).toNanos();
      }
    }
    throw new SandboxException(run + " was too short to time. Raise --scale");
  }
}
