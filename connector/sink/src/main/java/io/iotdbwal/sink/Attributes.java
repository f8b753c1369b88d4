package io.iotdbwal.sink;

import io.iotdbwal.client.DeviceChange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Insert;
import io.iotdbwal.sink.SqlTable.Category;
import io.iotdbwal.sink.SqlTable.Subject;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the tables of attributes. Inserts fill one until the device topic has a record of its
 * table. From then on only that topic does, since it is complete and has no order against inserts.
 */
final class Attributes {
  private static final Logger LOG = LoggerFactory.getLogger(Attributes.class);

  /** A table's changes that are not written yet. The removals are written first. */
  private static final class Pending {
    final Set<Series> removed = new HashSet<>();
    final Map<Series, Map<String, @Nullable String>> set = new HashMap<>();
  }

  private final Database database;
  private final Tables tables;
  private final Set<String> fromDeviceTopic;
  private final Map<SqlTable, Pending> pending = new HashMap<>();

  Attributes(Database database, Tables tables) throws SQLException {
    this.database = database;
    this.tables = tables;
    fromDeviceTopic =
        new HashSet<>(
            database.query(
                "SELECT sql_table FROM %s WHERE from_device_topic"
                    .formatted(database.table("iotdb_tables")),
                row -> row.getString(1)));
  }

  void apply(Insert insert) {
    for (int row = 0; row < insert.rows(); row++) {
      Map<String, @Nullable String> attributes = insert.attributes(row);
      if (attributes.isEmpty() || insert.table() == null) {
        continue;
      }
      SqlTable table = tables.get(Subject.attributesOf(insert.database(), insert.table()));
      if (!fromDeviceTopic.contains(table.name)) {
        pending(table)
            .set
            .computeIfAbsent(new Series(insert.device(row), null), device -> new HashMap<>())
            .putAll(attributes);
      }
    }
  }

  void apply(DeviceChange change) throws SQLException {
    SqlTable table = tables.get(Subject.attributesOf(change.database(), change.table()));
    if (fromDeviceTopic.add(table.name)) {
      pending.remove(table);
      database.update("DELETE FROM " + database.table(table.name));
      database.update(
          "UPDATE %s SET from_device_topic = true WHERE sql_table = ?"
              .formatted(database.table("iotdb_tables")),
          table.name);
    }
    Series device =
        new Series(Device.ofTable(change.database(), change.table(), change.tags()), null);
    if (change.truncated()) {
      LOG.warn(
          "The table {} lacks the attributes of {}. Raise the source's record.max.bytes",
          Json.quote(table.name),
          device.json());
    }
    Pending changes = pending(table);
    changes.removed.add(device);
    changes.set.remove(device);
    if (!change.attributes().isEmpty()) {
      changes.set.put(device, new HashMap<>(change.attributes()));
    }
  }

  void flush() throws SQLException {
    for (Map.Entry<SqlTable, Pending> each : pending.entrySet()) {
      write(each.getKey(), each.getValue());
    }
    pending.clear();
  }

  private void write(SqlTable table, Pending changes) throws SQLException {
    if (!changes.removed.isEmpty()) {
      database.update(
          "DELETE FROM %s WHERE %s"
              .formatted(database.table(table.name), StoredSeries.isAmongIds("_device")),
          StoredSeries.idsOf(changes.removed));
    }
    // A null clears an attribute, so a statement can only serve devices that name the same ones.
    Map<Set<String>, List<Series>> byNames = new HashMap<>();
    changes.set.forEach(
        (device, values) ->
            byNames.computeIfAbsent(values.keySet(), names -> new ArrayList<>()).add(device));
    for (Map.Entry<Set<String>, List<Series>> group : byNames.entrySet()) {
      BulkInsert insert = new BulkInsert(group.getValue().size());
      for (int i = 0; i < group.getValue().size(); i++) {
        int row = i;
        Series device = group.getValue().get(row);
        insert.set(row, "_device", SqlType.UUID, device.id());
        device.tags().forEach((tag, text) -> table.setText(insert, row, Category.TAG, tag, text));
        changes
            .set
            .getOrDefault(device, Map.of())
            .forEach((name, text) -> table.setText(insert, row, Category.ATTRIBUTE, name, text));
      }
      String assignments =
          group.getKey().stream()
              .map(name -> table.column(Category.ATTRIBUTE, name, SqlType.STRING).sqlName())
              .map(SqlNames::quote)
              .map(column -> column + " = excluded." + column)
              .collect(Collectors.joining(", "));
      insert.execute(database, table.name, "(_device) DO UPDATE SET " + assignments);
    }
  }

  private Pending pending(SqlTable table) {
    return pending.computeIfAbsent(table, key -> new Pending());
  }
}
