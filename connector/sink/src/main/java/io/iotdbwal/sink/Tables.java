package io.iotdbwal.sink;

import io.iotdbwal.client.DeviceChange;
import io.iotdbwal.client.apply.FieldType;
import io.iotdbwal.client.apply.Insert;
import io.iotdbwal.sink.SqlTable.Category;
import io.iotdbwal.sink.SqlTable.Column;
import io.iotdbwal.sink.SqlTable.Kind;
import io.iotdbwal.sink.SqlTable.Subject;
import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates the copy's tables and columns, and lists them in {@code iotdb_tables} and {@code
 * iotdb_columns}. It changes no table that it has not created.
 */
final class Tables {
  /** PostgreSQL's 1,600, less the sink's own. */
  private static final int MAX_COLUMNS = 1597;

  private static final Logger LOG = LoggerFactory.getLogger(Tables.class);

  private final Database database;
  private final Map<Subject, SqlTable> tables = new HashMap<>();
  private final Set<SqlTable> withTimeUnit = new HashSet<>();
  private long changes;

  Tables(Database database) throws SQLException {
    this.database = database;
    Map<String, SqlTable> byName = new HashMap<>();
    for (SqlTable table :
        database.query(
            "SELECT kind, database_name, table_name, sql_table FROM "
                + database.table("iotdb_tables"),
            row ->
                new SqlTable(
                    new Subject(
                        constant(Kind.class, row.getString(1)),
                        SqlText.unescape(row.getString(2)),
                        SqlText.unescape(row.getString(3))),
                    row.getString(4)))) {
      tables.put(table.subject, table);
      byName.put(table.name, table);
    }
    database
        .query(
            "SELECT sql_table, sql_column, category, column_name, type FROM "
                + database.table("iotdb_columns"),
            row ->
                Map.entry(
                    row.getString(1),
                    new Column(
                        row.getString(2),
                        constant(Category.class, row.getString(3)),
                        SqlText.unescape(row.getString(4)),
                        constant(SqlType.class, row.getString(5)))))
        .forEach(each -> Objects.requireNonNull(byName.get(each.getKey())).add(each.getValue()));
  }

  /** Counts the tables and columns that this has added. */
  long changes() {
    return changes;
  }

  @Nullable SqlTable find(Subject subject) {
    return tables.get(subject);
  }

  SqlTable get(Subject subject) {
    return Objects.requireNonNull(find(subject));
  }

  /** Adds what an insert needs. */
  void prepare(Insert insert) throws SQLException {
    Subject subject = Subject.dataOf(insert.database(), insert.table());
    SqlTable table = ensure(subject);
    String timeUnit = insert.source().timeUnit();
    if (timeUnit != null && withTimeUnit.add(table)) {
      database.update(
          "UPDATE %s SET time_unit = ? WHERE sql_table = ?"
              .formatted(database.table("iotdb_tables")),
          timeUnit,
          table.name);
    }
    if (subject.kind() == Kind.POINTS) {
      return;
    }
    for (int row = 0; row < insert.rows(); row++) {
      // All rows name the same attributes, so only another device can need a column.
      if (row > 0 && insert.device(row).equals(insert.device(row - 1))) {
        continue;
      }
      Collection<String> tags = insert.device(row).tags().keySet();
      ensureTexts(table, Category.TAG, tags);
      Collection<String> attributes = insert.attributes(row).keySet();
      if (!attributes.isEmpty()) {
        prepareAttributes(subject.database(), subject.table(), tags, attributes);
      }
    }
    for (int field = 0; field < insert.fields().size(); field++) {
      FieldType type = Objects.requireNonNull(insert.type(field));
      String name = insert.fields().get(field);
      SqlType usual = SqlType.of(type, null);
      ensure(table, Category.FIELD, name, usual);
      // Only a text's column depends on its value.
      for (int row = 0; usual == SqlType.STRING && row < insert.rows(); row++) {
        SqlType needed = SqlType.of(type, insert.value(row, field));
        if (needed != usual) {
          ensure(table, Category.FIELD, name, needed);
        }
      }
    }
  }

  void prepare(DeviceChange change) throws SQLException {
    prepareAttributes(
        change.database(), change.table(), change.tags().keySet(), change.attributes().keySet());
  }

  private void prepareAttributes(
      String database, String table, Collection<String> tags, Collection<String> attributes)
      throws SQLException {
    SqlTable target = ensure(Subject.attributesOf(database, table));
    ensureTexts(target, Category.TAG, tags);
    ensureTexts(target, Category.ATTRIBUTE, attributes);
  }

  private SqlTable ensure(Subject subject) throws SQLException {
    SqlTable known = tables.get(subject);
    if (known != null) {
      return known;
    }
    SqlNames names = new SqlNames(database.relations());
    tables.values().forEach(other -> names.add(other.name));
    SqlTable table = new SqlTable(subject, names.choose(plainName(subject), label(subject.kind())));
    String id = subject.kind().idColumn;
    database.update(
        "CREATE TABLE %s (%s)"
            .formatted(
                database.table(table.name),
                subject.kind() == Kind.ATTRIBUTES
                    ? id + " UUID PRIMARY KEY"
                    : id
                        + " UUID NOT NULL, _origin INTEGER NOT NULL, \"time\" BIGINT NOT NULL,"
                        + " PRIMARY KEY "
                        + rowKey(table)));
    database.update(
        "INSERT INTO %s (sql_table, kind, database_name, table_name) VALUES (?,?,?,?)"
            .formatted(database.table("iotdb_tables")),
        table.name,
        label(subject.kind()),
        SqlText.escape(subject.database()),
        SqlText.escape(subject.table()));
    tables.put(subject, table);
    changes++;
    LOG.info("Creating the table {}", Json.quote(table.name));
    if (subject.kind() == Kind.POINTS) {
      ensure(table, Category.TAG, SqlTable.DEVICE, SqlType.STRING);
      ensure(table, Category.TAG, SqlTable.MEASUREMENT, SqlType.STRING);
      table.columnNames.add(SqlTable.VALUE); // So that each column is named after its type.
      for (SqlType type : EnumSet.complementOf(EnumSet.of(SqlType.UUID))) {
        ensure(table, Category.FIELD, SqlTable.VALUE, type);
      }
    }
    return table;
  }

  /** The primary key of a table of points or rows, in parentheses. */
  static String rowKey(SqlTable table) {
    return "(" + table.subject.kind().idColumn + ", \"time\", _origin)";
  }

  private static String plainName(Subject subject) {
    String database = subject.database().replace('.', '_');
    return switch (subject.kind()) {
      case POINTS -> database;
      case ROWS -> database + "_" + subject.table();
      case ATTRIBUTES -> database + "_" + subject.table() + "_attributes";
    };
  }

  private void ensureTexts(SqlTable table, Category category, Collection<String> names)
      throws SQLException {
    for (String name : names) {
      ensure(table, category, name, SqlType.STRING);
    }
  }

  private void ensure(SqlTable table, Category category, String name, SqlType type)
      throws SQLException {
    if (table.find(category, name, type) != null) {
      return;
    }
    if (table.width() >= MAX_COLUMNS) {
      throw new ConnectException(
          "The table %s would need more than %d columns. Leave its topic out of topics.regex"
              .formatted(Json.quote(table.name), MAX_COLUMNS));
    }
    String qualifier = label(category == Category.FIELD ? type : category);
    Column column = new Column(table.columnNames.choose(name, qualifier), category, name, type);
    database.update(
        "ALTER TABLE %s ADD COLUMN %s %s"
            .formatted(database.table(table.name), SqlNames.quote(column.sqlName()), type.sql));
    database.update(
        "INSERT INTO %s (sql_table, sql_column, category, column_name, type) VALUES (?,?,?,?,?)"
            .formatted(database.table("iotdb_columns")),
        table.name,
        column.sqlName(),
        label(category),
        SqlText.escape(name),
        label(type));
    table.add(column);
    changes++;
    if (table.subject.kind() != Kind.POINTS && !column.sqlName().equals(name)) {
      LOG.warn(
          "In the table {}, the {} {} of type {} has the column {}",
          Json.quote(table.name),
          label(category),
          Json.quote(name),
          type,
          Json.quote(column.sqlName()));
    }
  }

  private static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static <E extends Enum<E>> E constant(Class<E> type, String label) {
    return Enum.valueOf(type, label.toUpperCase(Locale.ROOT));
  }
}
