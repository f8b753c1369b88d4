package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.gaps;
import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static io.iotdbwal.connect.record.Published.parse;
import static io.iotdbwal.connect.record.Published.rows;
import static io.iotdbwal.testing.Entries.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.DataType;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values at the edges of their types, as consumers get them. */
class ValuesTest {
  private static final Object[] SPECIAL = {
    Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0, 0.0
  };

  @TempDir Path temp;

  @ParameterizedTest
  @CsvSource({
    "row, keep, DOUBLE, NaN Infinity -Infinity -0.0 0.0",
    "point, keep, FLOAT, NaN Infinity -Infinity -0.0 0.0",
    "tablet, keep, FLOAT, NaN Infinity -Infinity -0.0 0.0",
    "row, nullify, FLOAT, none none none -0.0 0.0",
    "point, nullify, DOUBLE, none none none -0.0 0.0",
    "tablet, nullify, DOUBLE, none none none -0.0 0.0"
  })
  void aHeaderNamesEverySpecialFloat(String format, String mode, DataType type, String values)
      throws Exception {
    Path node =
        node(temp, "root.sg", new TabletEntry(DEVICE).field("a\"b", type, SPECIAL).bytes(1));

    List<SourceRecord> records =
        Published.of(node, "record.format=" + format, "special.float.handling.mode=" + mode);

    assertThat(rows(records))
        .extracting(row -> row.path("values").path("a\"b").asText("none"))
        .containsExactly(values.split(" "));
    List<String> named = new ArrayList<>();
    for (SourceRecord record : records) {
      for (var header : record.headers()) {
        assertThat(header.key()).isEqualTo("iotdbwal.special_floats");
        for (JsonNode note : parse((String) header.value())) {
          assertThat(note.get("column").asText()).isEqualTo("a\"b");
          int row = json(record).at("/source/row").asInt() + note.get("row").asInt();
          named.add(row + ":" + note.get("value").asText());
        }
      }
    }
    assertThat(named).containsExactly("0:NaN", "1:Infinity", "2:-Infinity", "3:-0.0");
  }

  @Test
  void theHeaderHasControlCharactersAsUnicodeEscapes() throws Exception {
    String name = "\n\u001f\u007f\u009f\u2028\\é😀";
    TabletEntry entry = new TabletEntry(DEVICE).field(name, DataType.FLOAT, Float.NaN);

    SourceRecord record = Published.of(node(temp, "root.sg", entry.bytes(1))).get(0);

    assertThat(record.headers().lastWithName("iotdbwal.special_floats").value())
        .isEqualTo(
            "[{\"row\":0,\"column\":\"\\u000a\\u001f\\u007f\\u009f\\u2028\\\\é😀\",\"value\":\"NaN\"}]");
  }

  /** The reason for the header. */
  @Test
  void kafkasConverterReadsEverySpecialFloatBackAsZero() throws Exception {
    TabletEntry entry = new TabletEntry(DEVICE).field("s", DataType.DOUBLE, SPECIAL);

    assertThat(Published.of(node(temp, "root.sg", entry.bytes(1))))
        .extracting(record -> readBack(record).getStruct("values").get("s"))
        .containsExactly(0.0, 0.0, 0.0, 0.0, 0.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void timesAndDatesAreExact(String format) throws Exception {
    long[] times = {Long.MIN_VALUE, -1, 0, 1_767_225_600_123_456_789L, Long.MAX_VALUE};
    List<String> days =
        List.of("1000-01-01", "1582-10-10", "1969-12-31", "2024-02-29", "9999-12-31");
    Object[] logged = days.stream().map(day -> Integer.valueOf(day.replace("-", ""))).toArray();
    TabletEntry entry =
        new TabletEntry(DEVICE)
            .times(times)
            .field("at", DataType.TIMESTAMP, LongStream.of(times).boxed().toArray())
            .field("day", DataType.DATE, logged);

    List<SourceRecord> records =
        Published.of(node(temp, "root.sg", entry.bytes(1)), "record.format=" + format);

    List<JsonNode> rows = rows(records);
    assertThat(rows.stream().mapToLong(row -> row.get("time").asLong()).toArray()).isEqualTo(times);
    assertThat(rows).allMatch(row -> row.at("/values/at").equals(row.get("time")));
    assertThat(rows)
        .extracting(row -> LocalDate.ofEpochDay(row.at("/values/day").asLong()).toString())
        .isEqualTo(days);
    assertThat(records).allMatch(record -> readBack(record).equals(record.value()));
  }

  @ParameterizedTest
  @CsvSource({"row, 1 3", "tablet, 1 3", "point, 1 2 3"})
  void anImpossibleDateIsAGap(String format, String kept) throws Exception {
    TabletEntry entry =
        new TabletEntry(DEVICE)
            .field("day", DataType.DATE, 20240229, 20230229, 20240301)
            .field("n", DataType.INT32, 1, 2, 3);

    List<SourceRecord> records =
        Published.of(node(temp, "root.sg", entry.bytes(1)), "record.format=" + format);

    assertThat(rows(records))
        .extracting(row -> row.at("/values/n").asText())
        .containsExactly(kept.split(" "));
    assertThat(gaps(records)).hasSize(1);
    assertThat(gaps(records).get(0).get("cause").asText()).isEqualTo("corrupt");
    assertThat(gaps(records).get(0).get("error").asText())
        .containsSubsequence(DEVICE, "time 2", "\"day\"", "20230229");
  }

  @ParameterizedTest
  @CsvSource({"row, 1 2, 1", "tablet, 1 2, 1", "point, 1 2 text, 0"})
  void aNameLoggedTwiceIsAGapOnlyWhereItsTypesClash(String format, String kept, int gaps)
      throws Exception {
    TabletEntry entry =
        new TabletEntry(DEVICE)
            .field("s", DataType.INT32, 1, 9, 3)
            .field("s", DataType.INT32, null, 2, null)
            .field("s", DataType.TEXT, null, null, "text");

    List<SourceRecord> records =
        Published.of(node(temp, "root.sg", entry.bytes(1)), "record.format=" + format);

    assertThat(rows(records))
        .extracting(row -> row.at("/values/s").asText())
        .containsExactly(kept.split(" "));
    assertThat(gaps(records))
        .hasSize(gaps)
        .allMatch(gap -> gap.get("cause").asText().equals("corrupt"));
  }

  private static Struct readBack(SourceRecord record) {
    byte[] bytes = Published.bytes(Published.WITH_SCHEMAS, record);
    return (Struct) Published.WITH_SCHEMAS.toConnectData("t", bytes).value();
  }
}
