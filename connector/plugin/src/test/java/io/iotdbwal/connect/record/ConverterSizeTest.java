package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.gaps;
import static io.iotdbwal.connect.record.Published.node;
import static io.iotdbwal.connect.record.Published.rows;
import static io.iotdbwal.testing.Entries.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.DataType;
import io.iotdbwal.connect.json.StreamingJsonConverter;
import io.iotdbwal.testing.Entries;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.AbstractRecords;
import org.apache.kafka.common.record.CompressionType;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.apache.kafka.connect.storage.StringConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A record is a gap only if it is too large as the connector's converters write it. */
class ConverterSizeTest {
  private static final String STREAMING =
      "value.converter=" + StreamingJsonConverter.class.getName();
  private static final String JSON = "value.converter=org.apache.kafka.connect.json.JsonConverter";
  private static final String NO_SCHEMAS = "value.converter.schemas.enable=false";

  /** The most by which the measure exceeds the producer's, when every converter is named. */
  private static final int SLACK = 24;

  @TempDir Path temp;

  /** Converters, and the settings that name them. */
  record Converters(String settings, Converter key, Converter value, HeaderConverter header) {
    int produced(SourceRecord record) {
      List<Header> headers = new ArrayList<>();
      for (var each : record.headers()) {
        byte[] bytes = header.fromConnectHeader("t", each.key(), each.schema(), each.value());
        headers.add(new RecordHeader(each.key(), bytes));
      }
      return AbstractRecords.estimateSizeInBytesUpperBound(
          RecordBatch.CURRENT_MAGIC_VALUE,
          CompressionType.NONE,
          key.fromConnectData("t", record.keySchema(), record.key()),
          value.fromConnectData("t", record.valueSchema(), record.value()),
          headers.toArray(new Header[0]));
    }

    @Override
    public String toString() {
      return settings;
    }
  }

  static Stream<Converters> converters() {
    Converter streaming = new StreamingJsonConverter();
    streaming.configure(Map.of(), false);
    return Stream.of(
        new Converters(
            STREAMING + " key.converter=StringConverter header.converter=SimpleHeaderConverter",
            new StringConverter(),
            streaming,
            new SimpleHeaderConverter()),
        new Converters(
            JSON + " " + NO_SCHEMAS + " key.converter=Json header.converter=JsonConverter",
            Published.WITH_SCHEMAS,
            Published.PLAIN,
            Published.WITH_SCHEMAS),
        new Converters(
            JSON
                + " key.converter=Json key.converter.schemas.enable=false"
                + " header.converter=StringConverter",
            Published.PLAIN,
            Published.WITH_SCHEMAS,
            new StringConverter()));
  }

  @ParameterizedTest
  @MethodSource("converters")
  void aRowOrADeleteIsAGapJustWhenTheProducerWouldRefuseIt(Converters converters) throws Exception {
    String text = "a\"\\\n\u0001é温😀".repeat(300);
    TabletEntry wide =
        new TabletEntry("pump")
            .tag("line", text)
            .field("day", DataType.DATE, 20240229)
            .field("image", DataType.BLOB, (Object) new byte[1000])
            .field("frame\"", DataType.TEXT, (Object) new byte[] {-1})
            .field("rpm", DataType.DOUBLE, Double.NaN);
    TabletEntry narrow = new TabletEntry(DEVICE).field("note", DataType.TEXT, text);
    Map<String, byte[]> entries =
        Map.of(
            "record.format=row record.key=device", wide.bytes(1),
            "record.format=tablet", wide.bytes(1),
            "record.format=row record.types=true", wide.bytes(1),
            "record.format=tablet record.types=true", wide.bytes(1),
            "record.format=point", narrow.bytes(1),
            "record.format=row", Entries.treeDelete(1, "root.sg." + text, 0, 5));

    for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
      Path node = node(temp, "plant", entry.getValue());
      String settings = converters.settings() + " " + entry.getKey();
      List<SourceRecord> whole = publish(node, settings);
      int size = converters.produced(whole.get(0));

      assertThat(rows(publish(node, settings + " record.max.bytes=" + (size + SLACK))))
          .as(entry.getKey())
          .hasSize(1)
          .isEqualTo(rows(whole));
      assertThat(publish(node, settings + " record.max.bytes=" + (size - 1)))
          .as(entry.getKey())
          .singleElement()
          .matches(Published::isGap);
    }
  }

  @ParameterizedTest
  @MethodSource("converters")
  void aFlatRowIsAGapJustWhenTheProducerWouldRefuseIt(Converters converters) throws Exception {
    TabletEntry entry =
        new TabletEntry("pump")
            .times(Long.MIN_VALUE)
            .tag("line", "a,=\"\\\n\u0001é温😀".repeat(300))
            .field("unset", DataType.INT32, (Object) null)
            .field("device", DataType.TEXT, (Object) new byte[] {-1})
            .field("rpm", DataType.DOUBLE, Double.NaN);
    Path node = node(temp, "plant", entry.bytes(1));
    String settings = converters.settings() + " record.format=flat";
    SourceRecord whole = publish(node, settings).get(0);
    int size = converters.produced(whole);

    assertThat(publish(node, settings + " record.max.bytes=" + (size + SLACK)))
        .extracting(Published::json)
        .containsExactly(Published.json(whole));
    assertThat(publish(node, settings + " record.max.bytes=" + (size - 1)))
        .singleElement()
        .matches(Published::isGap);
  }

  @ParameterizedTest
  @CsvSource({"row, true", "tablet, true", "row, false"})
  void aRowOfTenThousandColumnsFitsWithoutItsSchema(String format, boolean streaming)
      throws Exception {
    String converter = streaming ? STREAMING : JSON + " " + NO_SCHEMAS;

    List<SourceRecord> records = publish(wideRow(), converter + " record.format=" + format);

    assertThat(records).hasSize(1);
    assertThat(rows(records).get(0).get("values").size()).isEqualTo(10_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name=the-workers-converter",
        "value.converter=JsonConverter",
        "value.converter=com.example.MyJsonConverter value.converter.schemas.enable=false",
        "value.converter=StreamingJsonConverter transforms=flatten"
      })
  void thatRowIsAGapWhereItsSchemaMayBeWritten(String settings) throws Exception {
    List<SourceRecord> records = publish(wideRow(), settings);

    assertThat(records).hasSize(1);
    assertThat(gaps(records).get(0).get("error").asText())
        .contains("is skipped: it has 10000 columns, and its record needs");
  }

  @Test
  void theConverterDoesNotChangeWhereATabletIsSplit() throws Exception {
    Path node = node(temp, "root.sg", Entries.tablet(1, 0, 2000));
    String settings = "record.format=tablet record.max.bytes=8192";

    assertThat(publish(node, settings + " " + STREAMING).stream().map(Published::json).toList())
        .hasSizeGreaterThan(1)
        .isEqualTo(publish(node, settings).stream().map(Published::json).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "2000000, 1",
    "' +2000000 ', 1",
    "999999999, 1",
    "1073741824, 1",
    "2147483647, 1",
    "1200000, 0",
    "2147483648, 0",
    "many, 0"
  })
  void theProducersLimitIsAnyPositiveInt(String limit, int published) throws Exception {
    TabletEntry entry = new TabletEntry(DEVICE).field("note", DataType.TEXT, "x".repeat(1_200_000));
    Path node = node(temp, "root.sg", entry.bytes(1));

    for (String format : List.of("row", "point", "tablet")) {
      List<SourceRecord> records =
          Published.of(
              node, "record.format=" + format, "producer.override.max.request.size=" + limit);

      assertThat(rows(records)).hasSize(published);
      assertThat(gaps(records)).hasSize(1 - published);
    }
  }

  private Path wideRow() throws Exception {
    TabletEntry entry = new TabletEntry(DEVICE);
    for (int i = 0; i < 10_000; i++) {
      entry.field("boiler_inlet_temperature_" + (10_000 + i), DataType.INT64, i);
    }
    return node(temp, "root.sg", entry.bytes(1));
  }

  private static List<SourceRecord> publish(Path node, String settings) throws Exception {
    return Published.of(node, settings.split(" "));
  }
}
