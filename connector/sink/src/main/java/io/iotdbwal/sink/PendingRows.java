package io.iotdbwal.sink;

import io.iotdbwal.sink.SqlTable.Category;
import io.iotdbwal.sink.SqlTable.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The rows for a table's next upsert. They are merged, since it may change each row only once. */
final class PendingRows {
  private static final int MAX_ROWS = 20_000;

  /** The statement has an element for each row and column, however sparse the rows are. */
  private static final int MAX_ELEMENTS = 1_000_000;

  private record Key(String id, int origin, long time) {}

  private record Cell(Column column, Object element) {}

  /** A row, with its cells in the order in which they were set. */
  static final class Row {
    private final Series series;
    private final List<Cell> cells = new ArrayList<>(1);

    private Row(Series series) {
      this.series = series;
    }

    void set(Column column, Object value) {
      cells.add(new Cell(column, column.type().toElement(value)));
    }
  }

  private final SqlTable table;
  private final Map<Key, Row> rows = new LinkedHashMap<>();

  PendingRows(SqlTable table) {
    this.table = table;
  }

  Row row(Series series, String id, int origin, long time) {
    return rows.computeIfAbsent(new Key(id, origin, time), key -> new Row(series));
  }

  boolean isFull() {
    return rows.size() >= Math.min(MAX_ROWS, MAX_ELEMENTS / (table.width() + 1));
  }

  void flush(Database database) throws SQLException {
    BulkInsert insert = new BulkInsert(rows.size());
    Map<String, Set<String>> setColumnsOfFields = new TreeMap<>();
    int index = 0;
    for (Map.Entry<Key, Row> each : rows.entrySet()) {
      int row = index++;
      Key key = each.getKey();
      insert.set(row, table.subject.kind().idColumn, SqlType.UUID, key.id());
      insert.set(row, "_origin", SqlType.INT32, key.origin());
      insert.set(row, "time", SqlType.INT64, key.time());
      Row values = each.getValue();
      values
          .series
          .tags()
          .forEach((tag, text) -> table.setText(insert, row, Category.TAG, tag, text));
      Map<String, Cell> last = new LinkedHashMap<>();
      values.cells.forEach(cell -> last.put(cell.column().name(), cell));
      for (Cell cell : last.values()) {
        insert.set(row, cell.column(), cell.element());
        setColumnsOfFields
            .computeIfAbsent(cell.column().name(), field -> new TreeSet<>())
            .add(cell.column().sqlName());
      }
    }
    insert.execute(database, table.name, Tables.rowKey(table) + " " + merge(setColumnsOfFields));
    rows.clear();
  }

  /** A field without a value stays as it is. One with a value loses that of any other type. */
  private String merge(Map<String, Set<String>> setColumnsOfFields) {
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
