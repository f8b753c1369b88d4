package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.TopicReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code verify} command on every type, on odd names, and under the connector's settings. */
@ExtendWith(EndToEnd.class)
class VerifyDataIT {
  private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";
  private static final List<String> TYPES =
      List.of(
          "BOOLEAN",
          "INT32",
          "INT64",
          "FLOAT",
          "DOUBLE",
          "TEXT",
          "STRING",
          "BLOB",
          "DATE",
          "TIMESTAMP");
  private static final String VALUES =
      "true, -2147483648, 9223372036854775807, 1.2345678, 0.1234567890123456789, '温''度', 'NaN',"
          + " X'00ff80', '2024-02-29', -5";

  /** Those that {@link #writeOddData} leaves. */
  private static final long CELLS = 2 * 2 * 10 + 3 + 6 + 1;

  @Test
  void everyTypeAndOddNamesAreEqual(Scenario s) {
    assertOddDataIsEqual(s);
  }

  @ParameterizedTest
  @Tag("faults")
  @ValueSource(
      strings = {
        "record.format point record.key device producer.override.compression.type zstd",
        "record.format tablet producer.override.compression.type snappy",
        "field.name.adjustment.mode avro producer.override.compression.type gzip"
            + " value.converter "
            + JSON
            + " value.converter.schemas.enable true"
      })
  void soTheyAreInOtherForms(String settings, Scenario s) {
    assertOddDataIsEqual(s, settings.split(" "));
  }

  @Test
  @Tag("faults")
  void whatIsMeantToDifferIsLeftOut(Scenario s) {
    Pipeline pipeline =
        VerifyRun.connect(
                s,
                s.pipeline(
                    "device.exclude.list", ".*\\.secret",
                    "table.exclude.list", ".*\\.secret",
                    "special.float.handling.mode", "nullify"))
            .start();
    try (IotdbClient tree = s.node.tree();
        IotdbClient table = tables(s)) {
      String db = s.database;
      tree.execute("CREATE TIMESERIES " + db + ".d.rle FLOAT ENCODING=RLE");
      tree.execute("CREATE TIMESERIES " + db + ".d.nan DOUBLE");
      tree.execute("CREATE TIMESERIES " + db + ".d.sdt DOUBLE 'LOSS'='SDT' 'COMPDEV'='2'");
      tree.execute("INSERT INTO " + db + ".d(time, rle, nan) VALUES (1, 1.2345678, NaN)");
      tree.execute("INSERT INTO " + db + ".d(time, sdt) VALUES (1, 5), (2, 5), (3, 5), (4, 5)");
      tree.execute("INSERT INTO " + db + ".secret(time, v) VALUES (1, 1)");
      tree.execute("INSERT INTO " + db + ".old.d(time, v) VALUES (1, 1), (now(), 2)");
      table.execute("CREATE TABLE secret (v INT32 FIELD)");
      table.execute("CREATE TABLE old (v INT32 FIELD)");
      table.execute("INSERT INTO secret(time, v) VALUES (1, 1)");
      table.execute("INSERT INTO old(time, v) VALUES (1, 1), (now(), 2)");
      tree.execute("SET TTL TO " + db + ".old.** 86400000");
      table.execute("ALTER TABLE old SET PROPERTIES ttl=86400000");
      tree.execute("FLUSH");
    }
    List<Object> records = new ArrayList<>();
    try (TopicReader reader = s.broker.read(s.name + "\\..*")) {
      Scenario.await("the nine rows")
          .until(
              () -> {
                reader.drain(records::add);
                return records.size() == 9;
              });
    }

    assertThat(VerifyRun.json(s, pipeline).exits(0).outcomes())
        .isEqualTo(
            Map.of(
                "equal", 4L, "present", 1L, "nullified", 1L, "dropped_by_sdt", 2L, "expired", 2L));
  }

  /** IoTDB merges these three writes wrongly in a scan, but not in a query for one time. */
  @Test
  @Tag("faults")
  void anOverwrittenValueThatAScanReturnsIsNoDifference(Scenario s) {
    var node = s.ownNode("enable_cross_space_compaction", "false");
    Pipeline pipeline = VerifyRun.on(s, s.name, node).start();
    String insert = "INSERT INTO " + s.database + ".d(time, ";
    try (IotdbClient tree = node.tree()) {
      tree.execute(insert + "a, b) ALIGNED VALUES (1, 1, 1), (2, 1, 1), (3, 1, 1)");
      tree.execute("FLUSH");
      tree.execute(insert + "a) ALIGNED VALUES (2, 2), (3, 2)");
      tree.execute("FLUSH");
      tree.execute(insert + "b) ALIGNED VALUES (1, 3), (2, 3), (3, 3)");
      assertThat(tree.query("SELECT * FROM " + s.database + ".d ALIGN BY DEVICE").get(1))
          .containsEntry("a", "1.0");
    }

    assertThat(VerifyRun.json(s, pipeline).exits(0).outcomes()).isEqualTo(Map.of("equal", 6L));
  }

  private static void assertOddDataIsEqual(Scenario s, String... settings) {
    Pipeline pipeline = VerifyRun.connect(s, s.pipeline(settings)).start();
    writeOddData(s);

    assertThat(VerifyRun.json(s, pipeline).exits(0).outcomes()).isEqualTo(Map.of("equal", CELLS));
    assertThat(
            VerifyRun.json(s, pipeline, "--from=-9223372036854775807", "--to=-1")
                .exits(0)
                .outcomes())
        .isEqualTo(Map.of("equal", 20L));
  }

  private static void writeOddData(Scenario s) {
    String names = String.join(", ", TYPES.stream().map(type -> "c_" + type).toList());
    String twoRows = " VALUES (-7, " + VALUES + "), (1, " + VALUES + ")";
    try (IotdbClient tree = s.node.tree();
        IotdbClient table = tables(s)) {
      TYPES.forEach(
          type -> tree.execute("CREATE TIMESERIES %s.all.c_%s %2$s".formatted(s.database, type)));
      tree.execute("INSERT INTO %s.all(time, %s)%s".formatted(s.database, names, twoRows));
      String odd = s.database + ".`a.b``c'\"`";
      tree.execute(
          "INSERT INTO " + odd + "(time, `x.y`, `1`) ALIGNED VALUES (1, 1, 'a'), (2, 2, 'b')");
      tree.execute("DELETE FROM " + odd + ".`1` WHERE time = 2");
      // The database is a device too, and its measurement has another type than elsewhere.
      tree.execute("INSERT INTO " + s.database + "(time, `x.y`) VALUES (1, true)");

      String columns = String.join(", ", TYPES.stream().map("c_%s %1$s FIELD"::formatted).toList());
      table.execute("CREATE TABLE untagged (" + columns + ")");
      table.execute("INSERT INTO untagged(time, " + names + ")" + twoRows);
      String name = "\"t\"\"x`'; --\"";
      table.execute("CREATE TABLE " + name + " (\"a.\"\"\" STRING TAG, \"select\" INT32 FIELD)");
      table.execute("INSERT INTO " + name + "(time, \"a.\"\"\", \"select\") VALUES (1, 'old', 0)");
      table.execute("ALTER TABLE " + name + " ADD COLUMN b STRING TAG");
      table.execute(
          ("INSERT INTO %s(time, \"a.\"\"\", b, \"select\") VALUES (1, null, null, 1), (1, '', null, 2),"
                  + " (1, 'null', '', 3), (1, null, 'it''s\\', 4), (1, 'x'' OR 1=1 --', '`.', 5),"
                  + " (1, 'gone', 'b', 6)")
              .formatted(name));
      table.execute("DELETE FROM " + name + " WHERE b = 'b'");
    }
  }

  private static IotdbClient tables(Scenario s) {
    IotdbClient table = s.node.table(null);
    table.execute("CREATE DATABASE " + s.name);
    table.execute("USE " + s.name);
    return table;
  }
}
