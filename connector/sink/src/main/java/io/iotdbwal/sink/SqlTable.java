package io.iotdbwal.sink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table of the copy, and which of IoTDB's columns each of its columns holds. */
final class SqlTable {
  enum Kind {
    /** A tree database: a row for each point. */
    POINTS("_series"),
    /** A table's tags and fields. */
    ROWS("_device"),
    /** A table's tags and attributes: a row for each device. */
    ATTRIBUTES("_device");

    /** The column with the {@link Series#id id}. */
    final String idColumn;

    Kind(String idColumn) {
      this.idColumn = idColumn;
    }
  }

  enum Category {
    TAG,
    ATTRIBUTE,
    FIELD
  }

  /** What a table holds. {@code table} is empty in the tree model. */
  record Subject(Kind kind, String database, String table) {
    static Subject dataOf(String database, @Nullable String table) {
      return table == null
          ? new Subject(Kind.POINTS, database, "")
          : new Subject(Kind.ROWS, database, table);
    }

    static Subject attributesOf(String database, String table) {
      return new Subject(Kind.ATTRIBUTES, database, table);
    }
  }

  record Column(String sqlName, Category category, String name, SqlType type) {}

  /** In a table of points, the path and the measurement are tags, and the value is a field. */
  static final String DEVICE = "device";

  static final String MEASUREMENT = "measurement";
  static final String VALUE = "value";

  /** The sink's own columns, and those that a database adds to every table. */
  private static final List<String> RESERVED =
      List.of(
          "time",
          "_origin",
          "_device",
          "_series",
          "rowid",
          "ctid",
          "tableoid",
          "xmin",
          "xmax",
          "cmin",
          "cmax");

  private record Key(Category category, String name) {}

  final Subject subject;
  final String name;
  final SqlNames columnNames = new SqlNames(RESERVED);

  private final Map<Key, List<Column>> columns = new HashMap<>();
  private int width;

  SqlTable(Subject subject, String name) {
    this.subject = subject;
    this.name = name;
  }

  void add(Column column) {
    columnNames.add(column.sqlName());
    columns
        .computeIfAbsent(new Key(column.category(), column.name()), key -> new ArrayList<>())
        .add(column);
    width++;
  }

  /** The number of columns, without the sink's own. */
  int width() {
    return width;
  }

  /** All columns, without the sink's own. */
  List<Column> columns() {
    return columns.values().stream().flatMap(List::stream).toList();
  }

  /** A field has a column for each type that it has had. At most one of them is set in a row. */
  List<Column> columns(Category category, String name) {
    return columns.getOrDefault(new Key(category, name), List.of());
  }

  @Nullable Column find(Category category, String name, SqlType type) {
    for (Column column : columns(category, name)) {
      if (column.type() == type) {
        return column;
      }
    }
    return null;
  }

  Column column(Category category, String name, SqlType type) {
    return Objects.requireNonNull(find(category, name, type), name);
  }

  /** Sets a tag or an attribute in a statement. */
  void setText(BulkInsert insert, int row, Category category, String name, @Nullable String text) {
    insert.set(
        row, column(category, name, SqlType.STRING), text == null ? null : SqlText.readable(text));
  }
}
