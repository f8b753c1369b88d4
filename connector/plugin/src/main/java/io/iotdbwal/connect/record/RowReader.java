package io.iotdbwal.connect.record;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Column.Category;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import io.iotdbwal.connect.record.layout.CellSchemas;
import io.iotdbwal.connect.record.layout.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Reads the rows of inserts that have one list of columns. Columns of the same name and category
 * become one field, since an insert that names a series and its alias has the name twice.
 */
final class RowReader {
  /** In {@link #fieldOfColumn}: an earlier column has this name, and another type or category. */
  private static final int TYPE_CLASH = -1;

  private final List<Column> fields = new ArrayList<>();
  private final int[] fieldOfColumn;
  private final DataType[] types;
  private final int[] variableWidthColumns;

  /**
   * Makes a reader.
   *
   * @param padding the first fields, which are null unless they are among the columns
   * @param fieldName gives a column's name in records
   * @param oneLevel whether a name can be that of only one field, whatever its category
   */
  RowReader(
      List<Column> columns,
      List<Column> padding,
      UnaryOperator<String> fieldName,
      boolean oneLevel) {
    Map<List<?>, Integer> fieldByName = new HashMap<>();
    for (Column column : padding) {
      fieldByName.put(identity(column.category(), column.name(), oneLevel), fields.size());
      fields.add(new Column(fieldName.apply(column.name()), column.type(), column.category()));
    }
    fieldOfColumn = new int[columns.size()];
    for (int i = 0; i < fieldOfColumn.length; i++) {
      Column column = columns.get(i);
      Category category = column.category() == Category.TIME ? Category.FIELD : column.category();
      int field =
          fieldByName.computeIfAbsent(
              identity(category, column.name(), oneLevel), k -> fields.size());
      if (field == fields.size()) {
        fields.add(new Column(fieldName.apply(column.name()), column.type(), category));
      }
      Column first = fields.get(field);
      boolean fits =
          category == first.category()
              && CellSchemas.of(column.type()).equals(CellSchemas.of(first.type()));
      fieldOfColumn[i] = fits ? field : TYPE_CLASH;
      if (fits && field < padding.size()) {
        // INT64 and TIMESTAMP share a schema, as TEXT and STRING do. The log overrules the padding.
        fields.set(field, new Column(first.name(), column.type(), category));
      }
    }
    types = columns.stream().map(Column::type).toArray(DataType[]::new);
    variableWidthColumns =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).type().variableWidth())
            .toArray();
  }

  private static List<?> identity(Category category, String name, boolean oneLevel) {
    return oneLevel ? List.of(name) : List.of(category, name);
  }

  /** The columns as records have them, in the order of their cells in {@link Rows}. */
  List<Column> fields() {
    return fields;
  }

  /** The bytes of a row's texts and BLOBs, which are known without loading them. */
  long variableBytes(Insert insert, int row) {
    long bytes = 0;
    for (int column : variableWidthColumns) {
      bytes += insert.length(row, column);
    }
    return bytes;
  }

  /** Adds a row. If it is invalid, a part of it may have been added. */
  void read(Insert insert, int row, CellReader reader, Rows into) throws InvalidCellException {
    int added = into.add(insert.time(row));
    for (int column = 0; column < fieldOfColumn.length; column++) {
      if (insert.isNull(row, column)) {
        continue;
      }
      int field = fieldOfColumn[column];
      if (field == TYPE_CLASH) {
        throw new InvalidCellException(column, "is logged twice, with different types");
      }
      DataType type = types[column];
      if (!type.variableWidth() && type != DataType.DATE) {
        long bits = insert.bits(row, column);
        if (!CellNotes.isSpecialFloat(type, bits)) {
          into.setBits(added, field, bits);
          continue;
        }
      }
      // Only these cells can need a note, or more room than their type shows.
      into.setObject(added, field, reader.read(insert, row, column));
    }
  }
}
