package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Deletion;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.DeviceIndex;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The series that each origin has written to each table, in {@code iotdb_series}. A delete is
 * matched against them with the client's rules, so no pattern or tag becomes part of a statement.
 */
final class StoredSeries {
  /** One origin's rows of one table: all that a delete can reach. */
  record Scope(SqlTable table, int origin) {}

  private record Entry(Scope scope, Series series) {}

  private static final int MAX_CACHED_IDS = 100_000;

  /** A scope's series in memory, from its first delete on. */
  private static final class Index {
    final DeviceIndex devices = new DeviceIndex();
    final Map<String, Integer> devicesByTag = new TreeMap<>();
    final Map<Device, Set<Series>> series = new HashMap<>();

    void add(Series added) {
      Set<Series> ofDevice = series.computeIfAbsent(added.device(), device -> new HashSet<>());
      if (ofDevice.isEmpty()) {
        devices.add(added.device());
        added.device().tags().keySet().forEach(tag -> devicesByTag.merge(tag, 1, Integer::sum));
      }
      ofDevice.add(added);
    }

    void remove(Series removed) {
      Set<Series> ofDevice = series.get(removed.device());
      if (ofDevice != null && ofDevice.remove(removed) && ofDevice.isEmpty()) {
        series.remove(removed.device());
        devices.remove(removed.device());
        for (String tag : removed.device().tags().keySet()) {
          devicesByTag.computeIfPresent(tag, (name, count) -> count == 1 ? null : count - 1);
        }
      }
    }
  }

  private final Database database;
  private final Map<Entry, String> ids = new HashMap<>();
  private final Map<Entry, String> unwritten = new HashMap<>();
  private final Map<Scope, Index> indexes = new HashMap<>();

  StoredSeries(Database database) {
    this.database = database;
  }

  /** Gives a series' id. The next {@link #flush} stores the series, unless it is known. */
  String add(Scope scope, Series series) {
    Entry entry = new Entry(scope, series);
    String id = ids.get(entry);
    if (id == null) {
      if (ids.size() >= MAX_CACHED_IDS) {
        ids.clear();
      }
      id = series.id();
      ids.put(entry, id);
      unwritten.put(entry, id);
      Index index = indexes.get(scope);
      if (index != null) {
        index.add(series);
      }
    }
    return id;
  }

  void flush() throws SQLException {
    BulkInsert insert = new BulkInsert(unwritten.size());
    int row = 0;
    for (Map.Entry<Entry, String> each : unwritten.entrySet()) {
      Entry entry = each.getKey();
      insert.set(row, "sql_table", SqlType.STRING, entry.scope().table().name);
      insert.set(row, "origin", SqlType.INT32, entry.scope().origin());
      insert.set(row, "id", SqlType.UUID, each.getValue());
      insert.set(row++, "tags", SqlType.STRING, entry.series().json());
    }
    insert.execute(database, "iotdb_series", "DO NOTHING");
    unwritten.clear();
  }

  boolean isEmpty(Scope scope) throws SQLException {
    return index(scope).series.isEmpty();
  }

  List<Series> all(Scope scope) throws SQLException {
    return index(scope).series.values().stream().flatMap(Set::stream).toList();
  }

  Set<String> tagsInUse(Scope scope) throws SQLException {
    return index(scope).devicesByTag.keySet();
  }

  /** The series of which a deletion covers any field. */
  List<Series> matching(Scope scope, Deletion deletion, List<String> tagOrder) throws SQLException {
    Index index = index(scope);
    List<Series> matching = new ArrayList<>();
    for (Device device : index.devices.matching(deletion, tagOrder)) {
      for (Series series : index.series.getOrDefault(device, Set.of())) {
        if (series.measurement() == null || deletion.covers(device, series.measurement())) {
          matching.add(series);
        }
      }
    }
    return matching;
  }

  /** Forgets series that have no rows left. */
  void remove(Scope scope, Collection<Series> removed) throws SQLException {
    flush();
    for (Series series : removed) {
      ids.remove(new Entry(scope, series));
      index(scope).remove(series);
    }
    database.update(
        "DELETE FROM %s WHERE sql_table = ? AND origin = ? AND %s"
            .formatted(database.table("iotdb_series"), isAmongIds("id")),
        scope.table().name,
        scope.origin(),
        idsOf(removed));
  }

  /** A condition whose parameter is {@link #idsOf} some series. */
  static String isAmongIds(String column) {
    return column + " = ANY (CAST(CAST(? AS text[]) AS UUID[]))";
  }

  static Database.Array idsOf(Collection<Series> series) {
    return Database.Array.of(SqlType.UUID, series.stream().map(Series::id).toList());
  }

  private Index index(Scope scope) throws SQLException {
    Index index = indexes.get(scope);
    if (index == null) {
      flush();
      index = new Index();
      database
          .query(
              "SELECT tags FROM %s WHERE sql_table = ? AND origin = ?"
                  .formatted(database.table("iotdb_series")),
              row -> Series.parse(scope.table().subject, row.getString(1)),
              scope.table().name,
              scope.origin())
          .forEach(index::add);
      indexes.put(scope, index);
    }
    return index;
  }
}
