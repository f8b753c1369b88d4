package io.iotdbwal.sink;

import io.iotdbwal.sink.SqlTable.Category;
import io.iotdbwal.sink.SqlTable.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the columns that a table's unwritten rows set, so that a row can be an array. */
final class FieldSlots {
  /** The place of one column, which holds one field's values of one type. */
  static final class Slot {
    private final int index;
    private final SqlType type;
    private final List<Slot> ofField;

    private Slot(int index, SqlType type, List<Slot> ofField) {
      this.index = index;
      this.type = type;
      this.ofField = ofField;
    }

    SqlType type() {
      return type;
    }

    /** Replaces the value that the field has in a row, whatever its type. */
    void set(SeriesRows.Row row, Object value) {
      if (ofField.size() > 1) {
        ofField.forEach(slot -> row.set(slot.index, null));
      }
      row.set(index, type.toElement(value));
    }
  }

  private final SqlTable table;
  private final Map<String, List<Slot>> byField = new HashMap<>();
  private final List<Column> columns = new ArrayList<>();

  FieldSlots(SqlTable table) {
    this.table = table;
  }

  Slot of(String field, SqlType type) {
    List<Slot> ofField = byField.computeIfAbsent(field, name -> new ArrayList<>(1));
    for (Slot slot : ofField) {
      if (slot.type == type) {
        return slot;
      }
    }
    Slot added = new Slot(columns.size(), type, ofField);
    columns.add(table.column(Category.FIELD, field, type));
    ofField.add(added);
    return added;
  }

  /** The column of each slot. */
  List<Column> columns() {
    return columns;
  }
}
