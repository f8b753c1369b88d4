package io.iotdbwal.connect.task;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.source.ChangeSource;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.SourceEvent;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Names the tags that a region's deletes give by position.
 *
 * <p>A logged insert has its table's tags in order, and they hold until the table is dropped. Every
 * release logs a drop while a memtable is open. So they are proven for a delete that is logged for
 * a memtable which was open at that insert. Otherwise the source must prove them.
 */
final class TagNaming {
  /** Forgetting a memtable only loses a proof. */
  private static final int MAX_MEMTABLES = 1000;

  private final ChangeSource source;
  private final Map<String, Known> tables = new HashMap<>();

  /**
   * The event at which each memtable was first seen. A release that logs every delete gives the id
   * of no memtable to those that meet none, so that id counts as one that stays open.
   */
  private final Map<Long, Long> openSince = new LinkedHashMap<>();

  private long events;
  private @Nullable Checkpoint last;

  /** A table's tags as of an event. Few inserts are ever asked for theirs. */
  private record Known(Supplier<List<String>> tags, long event) {}

  TagNaming(ChangeSource source) {
    this.source = source;
  }

  /** Called where the log may have lost a drop. */
  void forget() {
    tables.clear();
    openSince.clear();
  }

  /** Takes the region's next changes, and gives the proven tags of the tables that they need. */
  Map<String, List<String>> next(SourceEvent.Changes event) {
    boolean logged = event.snapshot() == null;
    events++;
    Checkpoint now = event.after();
    if (last != null
        && (now.generation() != last.generation()
            || now.position().file() < last.position().file())) {
      forget(); // The folder was removed, and has come back.
    }
    last = now;
    if (logged
        && openSince.putIfAbsent(event.memtable(), events) == null
        && openSince.size() > MAX_MEMTABLES) {
      openSince.remove(openSince.keySet().iterator().next());
    }
    Map<String, List<String>> names = new HashMap<>();
    for (Change change : event.changes()) {
      if (change instanceof TableDelete delete && !delete.match().isEmpty()) {
        names.computeIfAbsent(delete.table(), table -> prove(table, event));
      } else if (logged && change instanceof Insert insert && insert.table()) {
        Columns columns = insert.columns();
        tables.put(insert.target(), new Known(() -> tagsOf(columns), events));
      } else if (logged && change instanceof TableDelete delete && mayBeDrop(delete)) {
        tables.remove(delete.table());
      }
    }
    return names;
  }

  private List<String> prove(String table, SourceEvent.Changes event) {
    Known known = tables.get(table);
    List<String> lastLogged = known == null ? List.of() : known.tags().get();
    if (event.snapshot() != null) {
      return source.provenTags(table, Long.MAX_VALUE, lastLogged);
    }
    if (known != null && openSince.getOrDefault(event.memtable(), events) <= known.event()) {
      return lastLogged;
    }
    List<String> proven = source.provenTags(table, event.searchIndex(), lastLogged);
    if (!proven.isEmpty()) {
      tables.put(table, new Known(() -> proven, events));
    }
    return proven;
  }

  private static boolean mayBeDrop(TableDelete delete) {
    return delete.equals(TableDelete.ofAllRows(delete.table(), TimeRange.ALL));
  }

  private static List<String> tagsOf(Columns columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(columns::get)
        .filter(column -> column.category() == Column.Category.TAG)
        .map(Column::name)
        .toList();
  }
}
