package io.iotdbwal.connect.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.iotdbwal.connect.record.Published;
import io.iotdbwal.testing.Corpus;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka's own converter is the oracle. */
class StreamingJsonConverterTest {
  private static final Pattern FLOAT = Pattern.compile("-?\\d+\\.\\d+(E-?\\d+)?");

  private final Converter ours = new StreamingJsonConverter();
  private final Converter kafkas = new JsonConverter();

  @BeforeEach
  void configure() {
    configure("BASE64", true);
  }

  private void configure(String decimals, boolean defaults) {
    Map<String, Object> settings =
        Map.of(
            "schemas.enable",
            "false",
            "decimal.format",
            decimals,
            "replace.null.with.default",
            defaults);
    ours.configure(settings, false);
    kafkas.configure(settings, false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void writesTheWholeCorpusAlike(String format) throws Exception {
    for (String name : Corpus.cases()) {
      List<SourceRecord> records = Published.of(Corpus.dataNode(name), "record.format=" + format);
      assertThat(records).isNotEmpty().allSatisfy(this::assertAlike);
    }
  }

  @Test
  void writesGapsAndHeartbeatsAlike(@TempDir Path temp) throws Exception {
    assertThat(Published.events(temp)).allSatisfy(this::assertAlike);
  }

  @ParameterizedTest
  @CsvSource({"BASE64, true", "numeric, false"})
  void writesArbitraryValuesAlike(String decimals, boolean defaults) {
    configure(decimals, defaults);
    ConnectValues values = new ConnectValues(new Random(7));
    for (int i = 0; i < 1500; i++) {
      Schema schema = values.schema(3);
      assertAlike(schema, values.value(schema));
      assertAlike(null, values.schemaless(3));
    }
  }

  @Test
  void textsThatRepeatAndChangeAreWrittenAlike() {
    List<String> texts =
        Arrays.asList(null, "", "a", "b", "温\"", "x".repeat(11), "y".repeat(100), "z".repeat(5000));
    Schema schema =
        SchemaBuilder.struct()
            .field("a", Schema.OPTIONAL_STRING_SCHEMA)
            .field("fourteen_chars", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    Struct struct = new Struct(schema);
    Random random = new Random(11);
    for (int i = 0; i < 2000; i++) {
      if (random.nextBoolean()) {
        struct.put(schema.fields().get(random.nextInt(2)), texts.get(random.nextInt(texts.size())));
      }
      assertAlike(schema, struct);
    }
  }

  @Test
  void everyKindOfValueCanStraddleTheEndOfTheBuffer() {
    Schema schema =
        SchemaBuilder.struct()
            .field("padding", Schema.STRING_SCHEMA)
            .field("real", Schema.FLOAT64_SCHEMA)
            .field("none", Schema.OPTIONAL_STRING_SCHEMA)
            .field("integer", Schema.INT64_SCHEMA)
            .build();
    Struct struct = new Struct(schema).put("real", -9999999.999999).put("integer", Long.MIN_VALUE);
    for (int length = 7900; length < 8020; length++) {
      struct.put("padding", "x".repeat(length));
      assertThat(text(new StreamingJsonConverter(), schema, struct))
          .isEqualTo(text(kafkas, schema, struct));
    }
  }

  @Test
  void aBuilderThatIsUsedAsASchemaMayChange() {
    SchemaBuilder day = SchemaBuilder.int32();
    SchemaBuilder schema = SchemaBuilder.struct().field("day", day);
    assertAlike(schema, new Struct(schema).put("day", 1));

    day.name(Date.LOGICAL_NAME);
    schema.field("more", Schema.BOOLEAN_SCHEMA);
    assertAlike(schema, new Struct(schema).put("day", Date.toLogical(day, 2)).put("more", true));
  }

  @Test
  void floatsKeepTheirBits() {
    Random random = new Random(3);
    for (int i = 0; i < 5000; i++) {
      double wide = Double.longBitsToDouble(random.nextLong());
      float narrow = Float.intBitsToFloat(random.nextInt());
      assertThat(Double.valueOf(text(ours, null, wide).replace("\"", "")))
          .isEqualTo(Double.valueOf(wide));
      assertThat(Float.valueOf(text(ours, null, narrow).replace("\"", "")))
          .isEqualTo(Float.valueOf(narrow));
    }
  }

  @Test
  void readingsWithFewDecimalsHaveJustTheirDigits() {
    Random random = new Random(5);
    for (int i = 0; i < 20_000; i++) {
      long digits = random.nextLong() % (long) Math.pow(10, random.nextInt(1, 15));
      BigDecimal reading = BigDecimal.valueOf(digits, random.nextInt(9));
      double value = reading.doubleValue();
      assertThat(new BigDecimal(text(ours, null, value))).isEqualByComparingTo(reading);
      assertThat(text(ours, null, value)).isEqualTo(NumberOutput.toString(value, true));
      assertThat(Double.valueOf(text(ours, null, Math.nextUp(value))))
          .isEqualTo(Double.valueOf(Math.nextUp(value)));
    }
    assertAlike(null, List.of(0.0, -0.0, 0.001, 0.000999, 9999999.999999, 1e7, -1.0, 100.0));
  }

  @Test
  void refusesWhatKafkasRefusesAndThenGoesOn() {
    Schema pair = SchemaBuilder.struct().field("n", Schema.INT32_SCHEMA).build();
    List<SchemaAndValue> wrong =
        List.of(
            new SchemaAndValue(Schema.STRING_SCHEMA, null),
            new SchemaAndValue(Schema.INT32_SCHEMA, 1L),
            new SchemaAndValue(Schema.BYTES_SCHEMA, "text"),
            new SchemaAndValue(Timestamp.SCHEMA, 1L),
            new SchemaAndValue(pair, new Struct(pair)),
            new SchemaAndValue(SchemaBuilder.struct().build(), new Struct(pair).put("n", 1)),
            new SchemaAndValue(null, List.of("x".repeat(20_000), new Object())));
    for (SchemaAndValue each : wrong) {
      for (Converter converter : List.of(kafkas, ours)) {
        assertThatThrownBy(() -> converter.fromConnectData("t", each.schema(), each.value()))
            .isInstanceOf(DataException.class);
      }
      assertThat(text(ours, pair, new Struct(pair).put("n", 1))).isEqualTo("{\"n\":1}");
    }
  }

  @Test
  void saysWhatToUseForSchemasAndForSinks() {
    assertThatThrownBy(() -> ours.configure(Map.of("schemas.enable", "true"), false))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(JsonConverter.class.getName());
    assertThatThrownBy(() -> ours.toConnectData("t", new byte[] {'1'}))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(JsonConverter.class.getName());
  }

  @Test
  void theServiceLoaderFindsIt() {
    assertThat(ServiceLoader.load(Converter.class))
        .hasAtLeastOneElementOfType(StreamingJsonConverter.class);
  }

  private void assertAlike(SourceRecord record) {
    assertAlike(record.keySchema(), record.key());
    assertAlike(record.valueSchema(), record.value());
  }

  /** Byte for byte, but for the digits of floats. */
  private void assertAlike(Schema schema, Object value) {
    String expected = text(kafkas, schema, value);
    String actual = text(ours, schema, value);
    if (!Objects.equals(actual, expected)) {
      assertThat(FLOAT.matcher(actual).replaceAll("#"))
          .isEqualTo(FLOAT.matcher(expected).replaceAll("#"));
      assertThat(floats(actual))
          .zipSatisfy(floats(expected), StreamingJsonConverterTest::assertSameValue);
    }
  }

  /** Kafka's text is compared as a FLOAT only if a FLOAT prints that way. */
  private static void assertSameValue(String actual, String expected) {
    if (Float.valueOf(expected).toString().equals(expected)) {
      assertThat(Float.valueOf(actual)).isEqualTo(Float.valueOf(expected));
    } else {
      assertThat(Double.valueOf(actual)).isEqualTo(Double.valueOf(expected));
    }
  }

  private static List<String> floats(String json) {
    return FLOAT.matcher(json).results().map(MatchResult::group).toList();
  }

  private static String text(Converter converter, Schema schema, Object value) {
    byte[] bytes = converter.fromConnectData("t", schema, value);
    return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
  }
}
