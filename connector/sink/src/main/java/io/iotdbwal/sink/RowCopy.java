package io.iotdbwal.sink;

import io.iotdbwal.sink.SqlTable.Category;
import io.iotdbwal.sink.SqlTable.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Writes rows with PostgreSQL's COPY, which fails if the table has one of their keys. */
final class RowCopy {
  /**
   * Has no rows for a view, or if row-level security applies to the user: COPY refuses both. Nor if
   * a trigger runs before each inserted row, which the type's low three bits say. It could change a
   * key, or block the COPY with INFO messages, which no setting suppresses.
   */
  private static final String COLUMN_TYPES =
      """
      SELECT attname, format_type(atttypid, atttypmod)
      FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_class c ON c.oid = attrelid
      WHERE attrelid = CAST(CAST(? AS text) AS regclass)
        AND relkind IN ('r', 'p') AND NOT row_security_active(attrelid)
        AND NOT EXISTS (
          SELECT FROM pg_catalog.pg_trigger
          WHERE tgtype & 7 = 7 AND tgenabled <> 'D'
            AND tgrelid IN (SELECT c.oid UNION SELECT relid FROM pg_partition_tree(c.oid)))""";

  private RowCopy() {}

  /**
   * Whether COPY would store what an INSERT does, from now until the transaction ends. It casts
   * nothing: if a user has made a BIGINT column DOUBLE PRECISION, it takes an integer's bits for a
   * double's.
   */
  static boolean suits(Database database, SqlTable table) throws SQLException {
    String name = database.table(table.name);
    Map<String, String> types = new HashMap<>();
    database.update("LOCK TABLE ONLY " + name + " IN ROW EXCLUSIVE MODE");
    database
        .query(COLUMN_TYPES, row -> Map.entry(row.getString(1), row.getString(2)), name)
        .forEach(column -> types.put(column.getKey(), column.getValue()));
    BiPredicate<String, SqlType> has =
        (column, type) -> type.sql.equalsIgnoreCase(types.get(column));
    return has.test(table.subject.kind().idColumn, SqlType.UUID)
        && has.test("_origin", SqlType.INT32)
        && has.test("time", SqlType.INT64)
        && table.columns().stream().allMatch(column -> has.test(column.sqlName(), column.type()));
  }

  /** {@code fields} has the column for each of a row's elements. */
  static void write(Database database, SqlTable table, List<Column> fields, List<SeriesRows> all)
      throws SQLException {
    if (all.isEmpty()) {
      return;
    }
    List<Column> tags =
        table.columns().stream().filter(column -> column.category() == Category.TAG).toList();
    List<String> names = new ArrayList<>(List.of(table.subject.kind().idColumn, "_origin", "time"));
    tags.forEach(column -> names.add(column.sqlName()));
    fields.forEach(column -> names.add(column.sqlName()));
    try {
      BinaryCopy copy = new BinaryCopy(database, table.name, names);
      for (SeriesRows rows : all) {
        write(copy, tags, fields, rows);
      }
      copy.finish();
    } catch (SQLException e) {
      throw Database.inTable(table.name, e);
    }
  }

  private static void write(
      BinaryCopy copy, List<Column> tags, List<Column> fields, SeriesRows rows)
      throws SQLException {
    UUID id = UUID.fromString(rows.id);
    Map<String, String> named = rows.series.tags();
    List<byte @Nullable []> texts = new ArrayList<>(tags.size());
    for (Column tag : tags) {
      String text = named.get(tag.name());
      texts.add(text == null ? null : SqlText.bytes(SqlText.readable(text)));
    }
    for (SeriesRows.Row row : rows.rows()) {
      copy.startRow();
      copy.uuid(id);
      copy.int32(rows.origin);
      copy.int64(row.time);
      for (byte[] text : texts) {
        copy.element(SqlType.BYTES, text);
      }
      for (int slot = 0; slot < fields.size(); slot++) {
        copy.element(fields.get(slot).type(), row.get(slot));
      }
    }
  }
}
