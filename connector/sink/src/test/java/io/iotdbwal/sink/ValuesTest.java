package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.delete;
import static io.iotdbwal.sink.Records.json;
import static io.iotdbwal.sink.Records.map;
import static io.iotdbwal.sink.Records.row;
import static io.iotdbwal.sink.Records.treeRow;
import static io.iotdbwal.sink.Records.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values arrive exactly, in every format and through every converter. */
class ValuesTest extends OnDatabase {
  private static final Map<String, String> A = Map.of("line", "a");
  private static final long NANOS = 1_767_225_600_123_456_789L;
  private static final String VALUES =
      "value_boolean, value_int32, value_int64, value_float, value_double, value_string,"
          + " value_bytes, value_date";

  /** The float is one that parsing as a double would round wrongly. */
  private static final Object[] EVERY_TYPE = {
    "b",
    "BOOLEAN",
    true,
    "i",
    "INT32",
    Integer.MIN_VALUE,
    "l",
    "INT64",
    Long.MAX_VALUE,
    "ts",
    "TIMESTAMP",
    -NANOS,
    "f",
    "FLOAT",
    7.038531e-26f,
    "d",
    "DOUBLE",
    Double.MIN_VALUE,
    "t",
    "TEXT",
    "it's \"\\ {a,b} 温度😀\n",
    "s",
    "STRING",
    "NULL",
    "x",
    "BLOB",
    new byte[] {0, -1, 92},
    "day",
    "DATE",
    -354_285
  };

  @ParameterizedTest
  @ValueSource(strings = {"json", "bytes", "text"})
  void everyTypeArrivesExactly(String converter) {
    useConverter(converter);
    rig.send(
        "r1", row("t", A, NANOS, EVERY_TYPE), treeRow("root.sg.d", Long.MIN_VALUE, EVERY_TYPE));
    rig.drain();

    assertThat(rig.query("SELECT time, b, i, l, ts, f, d, t, s, x, CAST(day AS TEXT) FROM db_t"))
        .containsExactly(
            NANOS
                + "|true|-2147483648|9223372036854775807|-"
                + NANOS
                + "|7.038531E-26|4.9E-324|it's \"\\ {a,b} 温度😀\n|NULL|00ff5c|1000-01-01");
    assertThat(rig.query("SELECT device, measurement, " + VALUES + " FROM root_sg WHERE time < 0"))
        .map(point -> point.replace("|null", "").replace("root.sg.d|", ""))
        .containsExactlyInAnyOrder(
            "b|true",
            "i|-2147483648",
            "l|9223372036854775807",
            "ts|-" + NANOS,
            "f|7.038531E-26",
            "d|4.9E-324",
            "t|it's \"\\ {a,b} 温度😀\n",
            "s|NULL",
            "x|00ff5c",
            "day|1000-01-01");
    assertThat(rig.query("SELECT DISTINCT time_unit FROM iotdb_tables")).containsExactly("ns");
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "json with schemas", "bytes"})
  void aSchemaGivesTheTypesAndAHeaderTheSpecialFloats(String converter) {
    useConverter(converter);
    String odd = "q\"\\\u0001";
    Map<String, Object> tablet =
        json(
            """
            {'op':'insert','database':'db','table':'t','time':[1,2,3,4],
             'values':{'f':['NaN','Infinity',-0.0,null],'day':[1,null,null,null]}}""");
    RecordJson.object(tablet.get("values")).put(odd, Arrays.asList(0.0, -0.0, "-Infinity", 1.5));
    List<Object> values =
        List.of(
            array("f", json("{'type':'float','optional':true}")),
            array(odd, json("{'type':'double','optional':true}")),
            array(
                "day",
                json(
                    "{'type':'int32','optional':true,'name':'org.apache.kafka.connect.data.Date'}")));
    String notes =
        Json.text(
            List.of(
                map("row", 0, "column", "f", "value", "NaN"),
                map("row", 1, "column", "f", "value", "Infinity"),
                map("row", 2, "column", "f", "value", "-0.0"),
                map("row", 1, "column", odd, "value", "-0.0"),
                map("row", 2, "column", odd, "value", "-Infinity")));
    rig.kafka.append("r1", 0, "c/1/r1", Json.bytes(envelope(tablet, values)), notes);
    rig.drain();

    assertThat(rig.query("SELECT f, " + SqlNames.quote(odd) + ", day FROM db_t ORDER BY time"))
        .containsExactly(
            "NaN|0.0|1970-01-02", "Infinity|-0.0|null", "-0.0|-Infinity|null", "null|1.5|null");
  }

  @Test
  void aTimeUnitThatComesLateIsNoted() {
    rig.send("r1", with(row("t", A, 1), "source", with(Records.source("r1"), "time_unit", null)));
    rig.drain();
    rig.send("r1", row("t", A, 2));
    rig.drain();

    assertThat(rig.query("SELECT time_unit FROM iotdb_tables")).containsExactly("ns");
  }

  @Test
  void pointsMergeIntoARowAndKeepANegativeZero() {
    String point =
        "{'op':'insert','database':'db','table':'t','tags':{'line':'a'},'time':1,'category':'field',%s}";
    Map<String, Object> source = with(Records.source("r1"), "column", 0);
    rig.send(
        "r1",
        with(
            json(point.formatted("'column':'n','type':'INT32','value_int32':4")),
            "source",
            source));
    rig.sendWithFloats(
        "r1",
        with(
            json(point.formatted("'column':'f','type':'FLOAT','value_float':-0.0")),
            "source",
            source),
        "[{\"row\":0,\"column\":\"f\",\"value\":\"-0.0\"}]");
    rig.drain();

    assertThat(rig.query("SELECT line, n, f FROM db_t")).containsExactly("a|4|-0.0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChangedTypeGetsAColumnOfItsOwn(boolean inOneBatch) {
    rig.send("r1", row("t", A, 1, "v", "INT32", 1), row("t", A, 2, "v", "INT32", 2));
    rig.send(
        "r1", treeRow("root.sg.d", 1, "v", "INT32", 1), treeRow("root.sg.d", 2, "v", "INT32", 2));
    if (!inOneBatch) {
      rig.drain();
    }
    rig.send("r1", row("t", A, 2, "v", "DOUBLE", 2.5), row("t", A, 1, "v", "DOUBLE", null));
    rig.send("r1", treeRow("root.sg.d", 2, "v", "DOUBLE", 2.5));
    rig.drain();

    assertThat(rig.query("SELECT v, v_double FROM db_t ORDER BY time"))
        .containsExactly("1|null", "null|2.5");
    assertThat(rig.query("SELECT value_int32, value_double FROM root_sg ORDER BY time"))
        .containsExactly("1|null", "null|2.5");

    rig.send("r1", delete("t", "{'match':[],'columns':['v']}"));
    rig.drain();
    assertThat(rig.query("SELECT v, v_double FROM db_t")).containsExactly("null|null", "null|null");
  }

  @Test
  void textWithANulIsKeptAsBytesAndItsDeviceStaysApart() {
    rig.send("r1", row("t", Map.of("line", "a\0"), 1, "s", "TEXT", "x\0y"));
    rig.send("r1", row("t", Map.of("line", "a\uFFFD"), 1, "s", "TEXT", "plain"));
    rig.drain();
    assertThat(rig.query("SELECT line, s, s_bytes FROM db_t"))
        .containsExactlyInAnyOrder("a\uFFFD|null|780079", "a\uFFFD|plain|null");

    rig.crash();
    rig.send(
        "r1", delete("t", "{'match':[{'tag':1,'name':'line','is':'equal','value':'a\\u0000'}]}"));
    rig.drain();
    assertThat(rig.query("SELECT s FROM db_t")).containsExactly("plain");
  }

  @Test
  void aTabletLargerThanOneStatementArrivesWhole() {
    List<Integer> times = IntStream.range(0, 45_000).map(i -> i % 44_000).boxed().toList();
    List<Integer> values = IntStream.range(0, 45_000).boxed().toList();
    rig.send("r1", with(treeRow("root.sg.d", 0, "v", "INT32", values), "time", times));
    rig.drain();

    assertThat(rig.query("SELECT count(*), min(value_int32), max(value_int32) FROM root_sg"))
        .containsExactly("44000|1000|44999");
  }

  private void useConverter(String name) {
    rig.converter =
        switch (name) {
          case "bytes" -> value -> value;
          case "text" -> value -> new String(value, StandardCharsets.UTF_8);
          default -> SinkRig.json(name.endsWith("schemas"));
        };
  }

  private static Map<String, Object> array(String field, Map<String, Object> items) {
    return map("field", field, "type", "array", "items", items);
  }

  private static Map<String, Object> envelope(Map<String, Object> tablet, List<Object> values) {
    Map<String, Object> source = Records.source("r1");
    List<Object> sourceFields = new ArrayList<>();
    source.forEach(
        (name, value) ->
            sourceFields.add(
                map("field", name, "type", value instanceof String ? "string" : "int64")));
    List<Object> fields =
        List.of(
            map("field", "op", "type", "string"),
            map("field", "database", "type", "string"),
            map("field", "table", "type", "string"),
            array("time", map("type", "int64")),
            map("field", "values", "type", "struct", "fields", values),
            map("field", "source", "type", "struct", "fields", sourceFields));
    return map(
        "schema",
        map("type", "struct", "fields", fields),
        "payload",
        with(tablet, "source", source));
  }
}
