package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.map;
import static io.iotdbwal.sink.Records.row;
import static io.iotdbwal.sink.Records.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever IoTDB allows as a name gets a table or a column of its own. */
class NamesTest extends OnDatabase {
  private static final String LONG = "温".repeat(30);

  @Test
  void oddColumnsStayApartThroughARestart() {
    List<String> names =
        List.of(
            "select",
            "time",
            "_device",
            "_origin",
            "xmin",
            "rowid",
            "excluded",
            "stored",
            "a",
            "A",
            "a_int32",
            "a\"); DROP TABLE db_t; --",
            "what?",
            "%s",
            "$1",
            "{fn x}",
            "a\\",
            "\0",
            "1",
            LONG + "1",
            LONG + "2",
            LONG + "3",
            "line");
    for (int round = 1; round <= 2; round++) {
      for (int i = 0; i < names.size(); i++) {
        rig.send("r1", row("t", Map.of("line", "x"), 1, names.get(i), "INT32", 100 * round + i));
      }
      rig.drain();
      rig.crash();
    }

    List<String> columns =
        rig.query("SELECT column_name, sql_column FROM iotdb_columns WHERE category = 'field'");
    assertThat(columns)
        .hasSameSizeAs(names)
        .contains("select|select", "time|time_int32", "A|A_int32", "line|line_int32");
    for (String column : columns) {
      String[] parts = column.split("\\|");
      assertThat(rig.query("SELECT db_t." + SqlNames.quote(parts[1]) + " FROM db_t"))
          .as(column)
          .containsExactly(String.valueOf(200 + names.indexOf(SqlText.unescape(parts[0]))));
    }
  }

  @Test
  void tablesWithClashingNamesStayApartAndLeaveTheUsersOwnAlone() {
    rig.execute("CREATE TABLE db_mine (x INTEGER)");
    List<String> names =
        List.of(
            "db|mine",
            "db|a_b",
            "db_a|b",
            "db|a_b_pkey",
            "iotdb|gaps",
            "pg|class",
            "db|\"?'; --",
            "db|" + LONG + "1",
            "db|" + LONG + "2");
    for (int i = 0; i < names.size(); i++) {
      String[] name = names.get(i).split("\\|");
      rig.send("r1", with(row(name[1], Map.of(), 1, "v", "INT32", i), "database", name[0]));
    }
    rig.drain();

    String schema = rig.query("SELECT current_schema()").get(0);
    List<String> tables =
        rig.query("SELECT database_name, table_name, sql_table FROM iotdb_tables");
    assertThat(tables).hasSameSizeAs(names).contains("db|mine|db_mine_rows", "db|a_b|db_a_b");
    for (String table : tables) {
      int bar = table.lastIndexOf('|');
      assertThat(
              rig.query("SELECT v FROM " + schema + "." + SqlNames.quote(table.substring(bar + 1))))
          .containsExactly(String.valueOf(names.indexOf(table.substring(0, bar))));
    }
    assertThat(rig.query("SELECT * FROM db_mine")).isEmpty();
  }

  @Test
  void tagsMayBeNullEmptyAddedOrLongerThanAnIndexTakes() {
    String huge = new BigInteger(40_000, new Random(1)).toString(36);
    rig.send("r1", row("t", map("a", null), 1, "v", "INT32", 1));
    rig.send("r1", row("t", map("a", ""), 1, "v", "INT32", 2));
    rig.drain();
    rig.send("r1", row("t", map("a", "", "b", huge), 1, "v", "INT32", 3));
    rig.send("r1", row("t", map("b", null, "a", ""), 1, "v", "INT32", 4));
    rig.drain();

    assertThat(rig.query("SELECT a, b, v FROM db_t ORDER BY v"))
        .containsExactly("null|null|1", "|" + huge + "|3", "|null|4");
  }

  @Test
  void avroNamesAreIotdbsAgain() {
    rig.settings.put("field.name.adjustment.mode", "avro");
    rig.send("r1", row("t", Map.of(), 1, "a_u002Eb", "INT32", 1));
    rig.drain();

    assertThat(rig.query("SELECT \"a.b\" FROM db_t")).containsExactly("1");
  }

  @Test
  void aTableBeyondTheLimitOfColumnsIsRefusedAtOnce() {
    Object[] cells =
        IntStream.range(0, 1600).boxed().flatMap(i -> Stream.of("c" + i, "INT32", i)).toArray();
    rig.send("r1", row("t", Map.of(), 1, cells));

    assertThatThrownBy(rig::drain)
        .hasMessageContaining("\"db_t\" would need more than 1597 columns");
  }
}
