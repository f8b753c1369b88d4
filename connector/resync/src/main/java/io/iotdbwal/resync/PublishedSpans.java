package io.iotdbwal.resync;

import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TimeRange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The times and tables of the rows that were published, for each memtable that the inventory does
 * not cover yet. A lost delete or a crash can remove such rows before any TsFile shows them.
 */
final class PublishedSpans {
  /**
   * A span is stored before its rows are sent. So it is stored this many times as wide on the side
   * where it grows, which keeps the writes few.
   */
  private static final int RESERVE = 4;

  private final Map<Long, Tracked> memtables = new HashMap<>();
  private final Runnable changed;
  private long lastFilesId = -1;
  private long lastId;
  private @Nullable Tracked last;

  /** The stored form. */
  record Span(TimeRange range, Set<String> tables) {}

  private static final class Tracked {
    final Set<String> tables = new HashSet<>();
    long from = Long.MAX_VALUE;
    long to = Long.MIN_VALUE;
    long reservedFrom = Long.MAX_VALUE;
    long reservedTo = Long.MIN_VALUE;
  }

  PublishedSpans(Map<Long, Span> stored, Runnable changed) {
    this.changed = changed;
    stored.forEach(this::add);
  }

  void note(long memtable, Insert insert) {
    if (insert.rows() == 0) {
      return;
    }
    if (last == null || lastId != memtable) {
      last = memtables.computeIfAbsent(memtable, id -> new Tracked());
      lastId = memtable;
    }
    Tracked span = last;
    for (int row = 0; row < insert.rows(); row++) {
      long time = insert.time(row);
      span.from = Math.min(span.from, time);
      span.to = Math.max(span.to, time);
    }
    if (span.from < span.reservedFrom || span.to > span.reservedTo) {
      reserve(span);
    }
    if (insert.table() && span.tables.add(insert.target())) {
      changed.run();
    }
  }

  /** Notes rows that were sent from sealed files, under ids that no memtable has. */
  void noteFiles(Scope files) {
    for (TimeRange range : files.ranges()) {
      lastFilesId =
          Math.min(lastFilesId, memtables.keySet().stream().min(Long::compare).orElse(0L)) - 1;
      add(lastFilesId, new Span(range, files.tables()));
      changed.run();
    }
  }

  Set<Long> memtables() {
    return Set.copyOf(memtables.keySet());
  }

  void forget(Set<Long> ids) {
    if (memtables.keySet().removeAll(ids)) {
      last = null;
      changed.run();
    }
  }

  Scope scope() {
    return Scope.of(
        memtables.values().stream().map(span -> new TimeRange(span.from, span.to)).toList(),
        memtables.values().stream()
            .flatMap(span -> span.tables.stream())
            .collect(Collectors.toSet()));
  }

  Map<Long, Span> reserved() {
    Map<Long, Span> spans = new TreeMap<>();
    memtables.forEach(
        (id, span) ->
            spans.put(
                id, new Span(new TimeRange(span.reservedFrom, span.reservedTo), span.tables)));
    return spans;
  }

  /** Gives up the reserves, when no more rows will be sent. */
  void tighten() {
    for (Tracked span : memtables.values()) {
      if (span.reservedFrom != span.from || span.reservedTo != span.to) {
        span.reservedFrom = span.from;
        span.reservedTo = span.to;
        changed.run();
      }
    }
  }

  private void add(long id, Span span) {
    Tracked tracked = new Tracked();
    tracked.tables.addAll(span.tables());
    tracked.from = span.range().from();
    tracked.to = span.range().to();
    tracked.reservedFrom = tracked.from;
    tracked.reservedTo = tracked.to;
    memtables.put(id, tracked);
  }

  private void reserve(Tracked span) {
    // Casting a double to a long stops at the extremes, where a sum of longs would wrap.
    boolean first = span.reservedFrom > span.reservedTo;
    double more = first ? 0 : (RESERVE - 1) * ((double) span.to - (double) span.from);
    if (first || span.from < span.reservedFrom) {
      span.reservedFrom = Math.min(span.from, (long) (span.from - more));
    }
    if (first || span.to > span.reservedTo) {
      span.reservedTo = Math.max(span.to, (long) (span.to + more));
    }
    changed.run();
  }
}
