package io.iotdbwal.sink;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One INSERT of many rows, with an array parameter for each column that has been set. */
final class BulkInsert {
  private final int rows;
  private final Map<String, Database.Array> columns = new LinkedHashMap<>();

  BulkInsert(int rows) {
    this.rows = rows;
  }

  void set(int row, String column, SqlType type, @Nullable Object element) {
    Database.Array array = columns.get(column);
    if (array == null) {
      array = new Database.Array(type, rows);
      columns.put(column, array);
    }
    array.values[row] = element;
  }

  void set(int row, SqlTable.Column column, @Nullable Object element) {
    set(row, column.sqlName(), column.type(), element);
  }

  /** {@code onConflict} can call the stored row {@code stored}. */
  void execute(Database database, String table, String onConflict) throws SQLException {
    if (rows == 0) {
      return;
    }
    StringJoiner names = new StringJoiner(", ");
    StringJoiner values = new StringJoiner(", ");
    columns.forEach(
        (name, array) -> {
          names.add(SqlNames.quote(name));
          values.add(array.type.unnest());
        });
    try {
      database.update(
          "INSERT INTO %s AS stored (%s) SELECT %s ON CONFLICT %s"
              .formatted(database.table(table), names, values, onConflict),
          columns.values().toArray());
    } catch (SQLException e) {
      throw Database.inTable(table, e);
    }
  }
}
