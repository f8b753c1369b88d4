package io.iotdbwal.sink;

import io.iotdbwal.sink.SqlTable.Category;
import io.iotdbwal.sink.SqlTable.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Writes rows with one INSERT, which merges each with the stored row of its key. */
final class RowUpsert {
  private RowUpsert() {}

  /** {@code fields} has the column for each of a row's elements. */
  static void write(Database database, SqlTable table, List<Column> fields, List<SeriesRows> all)
      throws SQLException {
    BulkInsert insert = new BulkInsert(all.stream().mapToInt(rows -> rows.rows().size()).sum());
    boolean[] isSet = new boolean[fields.size()];
    int index = 0;
    for (SeriesRows rows : all) {
      Map<String, String> tags = rows.series.tags();
      for (SeriesRows.Row values : rows.rows()) {
        int row = index++;
        insert.set(row, table.subject.kind().idColumn, SqlType.UUID, rows.id);
        insert.set(row, "_origin", SqlType.INT32, rows.origin);
        insert.set(row, "time", SqlType.INT64, values.time);
        tags.forEach((tag, text) -> table.setText(insert, row, Category.TAG, tag, text));
        for (int slot = 0; slot < isSet.length; slot++) {
          Object element = values.get(slot);
          if (element != null) {
            insert.set(row, fields.get(slot), element);
            isSet[slot] = true;
          }
        }
      }
    }
    Map<String, Set<String>> setColumnsOfFields = new TreeMap<>();
    for (int slot = 0; slot < isSet.length; slot++) {
      if (isSet[slot]) {
        setColumnsOfFields
            .computeIfAbsent(fields.get(slot).name(), field -> new TreeSet<>())
            .add(fields.get(slot).sqlName());
      }
    }
    insert.execute(
        database, table.name, Tables.rowKey(table) + " " + merge(table, setColumnsOfFields));
  }

  /** A field without a value stays as it is. One with a value loses that of any other type. */
  private static String merge(SqlTable table, Map<String, Set<String>> setColumnsOfFields) {
    StringJoiner assignments = new StringJoiner(", ", "DO UPDATE SET ", "");
    setColumnsOfFields.forEach(
        (field, set) -> {
          String hasNoValue =
              set.stream()
                  .map(column -> "excluded." + SqlNames.quote(column) + " IS NULL")
                  .collect(Collectors.joining(" AND "));
          for (Column column : table.columns(Category.FIELD, field)) {
            String name = SqlNames.quote(column.sqlName());
            String value = set.contains(column.sqlName()) ? "excluded." + name : "NULL";
            assignments.add(
                "%s = CASE WHEN %s THEN stored.%s ELSE %s END"
                    .formatted(name, hasNoValue, name, value));
          }
        });
    return assignments.setEmptyValue("DO NOTHING").toString();
  }
}
