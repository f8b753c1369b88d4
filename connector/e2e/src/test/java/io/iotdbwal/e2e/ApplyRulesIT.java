package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.client.apply.TagOrder;
import io.iotdbwal.testing.servers.IotdbClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** After each kind of delete, the client's copy of each format equals SELECT. */
@ExtendWith(EndToEnd.class)
class ApplyRulesIT {
  private static final List<Long> TIMES = List.of(-100L, 1L, 2L, Duration.ofDays(7).toMillis());

  private static final List<String> DEVICES =
      List.of("pump1", "pump1.motor", "pump2", "`p.x`", "`p``q`.motor", "fan");
  private static final List<String> MEASUREMENTS =
      List.of("temp", "temp_in", "in_raw", "`in.bar`", "`a``b`", "`it's \"x\"`", "`t*`", "温度");

  /** {@code %1$s} is the database. */
  private static final List<String> TREE_DELETES =
      List.of(
          "DELETE FROM %1$s.pump1.temp WHERE time = 1",
          "DELETE FROM %1$s.pump1.* WHERE time < 2",
          "DELETE FROM %1$s.pump1.** WHERE time > 1",
          "DELETE FROM %1$s.*.temp* WHERE time >= 1 AND time <= 2",
          "DELETE FROM %1$s.pump*.*_raw, %1$s.*.*_in",
          "DELETE FROM %1$s.**.mot*.*b*",
          "DELETE FROM %1$s.*p*.`in.bar`, %1$s.fan.temp",
          "DELETE FROM %1$s.`p.x`.`a``b`, %1$s.`p``q`.*.`it's \"x\"`, %1$s.**.温度",
          "DELETE FROM %1$s.pump2.`t*`",
          "DELETE TIMESERIES %1$s.pump*.temp*",
          "DELETE FROM %1$s.**");

  private static final String TABLE = "\"pu mp\"\"s\"";
  private static final String LINE = "\"li.ne\"";
  private static final String RPM = "\"r`p'm\"";
  private static final List<String> TAG_VALUES =
      List.of("null", "''", "'null'", "'a.b'", "'''*\"`'");

  private static final List<String> CONDITIONS =
      List.of(
          "time >= 1 AND time < 2",
          LINE + " IS NULL",
          LINE + " = '' AND time > 1",
          "unit = 'null'",
          "unit IS NULL AND " + LINE + " = 'a.b'",
          LINE + " = '''*\"`' AND time = 1 OR unit = '' AND time <= -1");

  private IotdbClient client;
  private Copies copies;
  private String select;
  private int value;
  private long fills;

  @Test
  void treeDeletes(Scenario s) {
    treeDeletes(s, false);
  }

  @Test
  @Tag("faults")
  void treeDeletesOfFlushedData(Scenario s) {
    treeDeletes(s, true);
  }

  @Test
  void tableDeletes(Scenario s) {
    useTables(s);
    createTable(LINE + " STRING TAG, unit STRING TAG");
    fillTable(LINE, "unit");
    for (String condition : CONDITIONS) {
      delete("DELETE FROM " + TABLE + " WHERE " + condition);
    }
    delete("DELETE DEVICES FROM " + TABLE + " WHERE unit = 'a.b'");

    client.execute("ALTER TABLE " + TABLE + " ADD COLUMN bay STRING TAG");
    fillTable("bay", LINE);
    delete("DELETE FROM " + TABLE + " WHERE bay = '' AND unit IS NULL");
    delete("DELETE FROM " + TABLE + " WHERE bay IS NULL AND " + LINE + " = 'null'");
    delete("ALTER TABLE " + TABLE + " DROP COLUMN " + RPM);

    client.execute("DROP TABLE " + TABLE);
    createTable("unit STRING TAG, " + LINE + " STRING TAG");
    compare("DROP TABLE");
    fillTable(LINE, "unit");
    delete("DELETE FROM " + TABLE + " WHERE unit = 'a.b'");
    delete("DELETE FROM " + TABLE);
    fillTable(LINE, "unit");
    // IoTDB itself swaps the tags from the second row on, as docs/limits.md says.
    client.execute(
        "INSERT INTO %s(time, %s, unit, note) VALUES (900, 'l', 'u', ''), (901, 'l', 'u', '')"
            .formatted(TABLE, LINE));
    assertThat(compare("the last insert"))
        .contains(
            Map.of("time", "900", "li.ne", "l", "unit", "u", "note", ""),
            Map.of("time", "901", "li.ne", "u", "unit", "l", "note", ""));
    assertThat(copies.origins()).hasSize(2);
  }

  @Test
  void rowsOfNullsAndAttributes(Scenario s) {
    useTables(s);
    select = "SELECT * FROM t";
    client.execute(
        "CREATE TABLE t(k STRING TAG, m STRING ATTRIBUTE, a INT64 FIELD, b INT64 FIELD)");
    client.execute("INSERT INTO t(time, k, m, a, b) VALUES (1, 'x', 'old', 1, 1)");
    client.execute(
        "INSERT INTO t(time, k, a, b) VALUES (1, 'x', null, 2), (2, 'x', null, 3), (3, 'x', null, null)");
    client.execute("INSERT INTO t(time, k, m) VALUES (4, 'x', 'new')");
    assertThat(compare("inserts of nulls")).hasSize(4).allMatch(row -> row.get("m").equals("new"));
    assertThat(delete("ALTER TABLE t DROP COLUMN b")).hasSize(4);

    client.execute("DELETE FROM t");
    client.execute("INSERT INTO t(time, k, a) VALUES (1, 'x', 5)");
    Map<String, String> kept = Map.of("time", "1", "k", "x", "m", "new", "a", "5");
    assertThat(compare("a delete of all rows")).containsExactly(kept);

    // From here on the copies differ from SELECT, in the ways that the manual names.
    client.execute("INSERT INTO t(time, k, m) VALUES (1, 'x', null)");
    client.execute("INSERT INTO t(time, k, a) VALUES (1, 'y', null)");
    for (int i = 0; i < 2; i++) {
      client.execute("INSERT INTO t(time, k, a) VALUES (2, 'z', 1), (3, 'z', 1), (4, 'z', 1)");
    }
    Map<String, String> cleared = Map.of("time", "1", "k", "x", "a", "5");
    Map<String, String> neverDeleted = Map.of("time", "1", "k", "y");
    Map<String, String> deleted = Map.of("time", "3", "k", "z");
    assertThat(client.query(select)).contains(cleared, neverDeleted);
    client.execute("DELETE FROM t WHERE time > 1");
    assertThat(client.query(select)).containsExactlyInAnyOrder(cleared, deleted);
    copies.awaitEqual(
        "a null attribute, and a delete among rows of nulls",
        variant -> List.of(variant.format().equals("point") ? kept : cleared, neverDeleted));
  }

  private void treeDeletes(Scenario s, boolean flushed) {
    client = s.closeAfter(s.node.tree());
    client.execute("CREATE DATABASE " + s.database + " WITH DATA_REGION_GROUP_NUM=2");
    copies = new Copies(s, TagOrder.UNKNOWN);
    select = "SELECT * FROM " + s.database + ".**";
    for (String statement : TREE_DELETES) {
      fillTree(s.database, TIMES);
      if (flushed) {
        compare("inserts");
        client.execute("FLUSH " + s.database);
      }
      delete(statement.formatted(s.database));
      // A statement can give several records. These rows follow them all.
      fillTree(s.database, List.of(3L));
      compare("all records of " + statement);
    }
    assertThat(copies.origins()).hasSize(2);
  }

  /** Every other device is aligned. */
  private void fillTree(String database, List<Long> times) {
    for (int i = 0; i < DEVICES.size(); i++) {
      StringJoiner rows = new StringJoiner(", ");
      for (long time : times) {
        List<String> cells = Collections.nCopies(MEASUREMENTS.size(), "'v" + value++ + "'");
        rows.add("(" + time + ", " + String.join(", ", cells) + ")");
      }
      client.execute(
          "INSERT INTO %s.%s(time, %s) %s VALUES %s"
              .formatted(
                  database,
                  DEVICES.get(i),
                  String.join(", ", MEASUREMENTS),
                  i % 2 == 0 ? "" : "ALIGNED",
                  rows));
    }
  }

  private void useTables(Scenario s) {
    client = s.closeAfter(s.node.table(null));
    client.execute("CREATE DATABASE " + s.name + " WITH (data_region_group_num=2)");
    client.execute("USE " + s.name);
    select = "SELECT * FROM " + TABLE;
    copies =
        new Copies(
            s,
            (database, table) ->
                client.query("DESCRIBE \"" + table.replace("\"", "\"\"") + "\"").stream()
                    .filter(column -> column.get("Category").equals("TAG"))
                    .map(column -> column.get("ColumnName"))
                    .toList());
  }

  private void createTable(String tags) {
    client.execute(
        "CREATE TABLE %s(%s, %s INT64 FIELD, note TEXT FIELD)".formatted(TABLE, tags, RPM));
  }

  /**
   * Writes a device for each pair of values of two tags. The times are new, because SELECT can keep
   * a deleted row once rows were overwritten.
   */
  private void fillTable(String firstTag, String secondTag) {
    long shift = 10 * fills++;
    StringJoiner rows = new StringJoiner(", ");
    for (String first : TAG_VALUES) {
      for (String second : TAG_VALUES) {
        TIMES.forEach(
            time ->
                rows.add(
                    "(%d, %s, %s, %d, 'v%<d')".formatted(time + shift, first, second, value++)));
      }
    }
    client.execute(
        "INSERT INTO %s(time, %s, %s, %s, note) VALUES %s"
            .formatted(TABLE, firstTag, secondTag, RPM, rows));
  }

  private List<Map<String, String>> delete(String statement) {
    List<Map<String, String>> before = client.query(select);
    client.execute(statement);
    List<Map<String, String>> after = compare(statement);
    assertThat(after.containsAll(before)).as("%s deleted nothing", statement).isFalse();
    return after;
  }

  private List<Map<String, String>> compare(String after) {
    List<Map<String, String>> rows = client.query(select);
    copies.awaitEqual(after, rows);
    return rows;
  }
}
