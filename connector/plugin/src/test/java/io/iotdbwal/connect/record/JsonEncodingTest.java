package io.iotdbwal.connect.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.change.DataType;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.json.StreamingJsonConverter;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.Entries;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The task's own JSON is what a converter makes of its structs, byte for byte. */
class JsonEncodingTest {
  private static final String JSON = "record.encoding=json value.converter=ByteArrayConverter";
  private static final String STRUCT = "value.converter=StreamingJsonConverter";
  private static final List<String> FORMATS = List.of("row", "tablet", "point", "flat");

  @TempDir Path temp;

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.Corpus#cases")
  void forWhatRealServersLogged(String name) throws Exception {
    for (String format : FORMATS) {
      assertSameRecords(Corpus.dataNode(name), "record.types=true record.format=" + format);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "record.types=true",
        "record.key=device field.name.adjustment.mode=avro",
        "special.float.handling.mode=nullify invalid.text.handling.mode=base64"
      })
  void forExtremeValuesAndOddNames(String settings) throws Exception {
    TabletEntry entry =
        new TabletEntry("a \"b\"/c")
            .times(Long.MIN_VALUE, -1, 0, Long.MAX_VALUE)
            .tag("li ne", null, "", "😀", "\"`\\")
            .attribute("_u0031x", "温度", null, "", "x")
            .field("on", DataType.BOOLEAN, true, false, null, true)
            .field("time", DataType.INT32, Integer.MIN_VALUE, -1, null, Integer.MAX_VALUE)
            .field("payload", DataType.FLOAT, -7.038531e-26f, -0.0f, Float.NaN, Float.MIN_VALUE)
            .field("1x", DataType.DOUBLE, 2e23, -0.0, Double.NEGATIVE_INFINITY, Double.MAX_VALUE)
            .field("1x", DataType.DOUBLE, Double.NaN, 1.5, null, null)
            .field("_", DataType.TIMESTAMP, Long.MIN_VALUE, Long.MAX_VALUE, 0, null)
            .field("$1\\", DataType.DATE, 10000101, 99991231, 19691231, null)
            .field("😀", DataType.BLOB, new byte[0], new byte[] {-1, 0}, null, null)
            .field("values", DataType.TEXT, "NaN", new byte[] {-1}, "\u0000\n", null);
    Path node = Published.node(temp, "plant", entry.bytes(1));

    for (String format : FORMATS) {
      assertSameRecords(node, settings + " record.format=" + format);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "tablet", "point", "flat"})
  void forRecordsThatAreSplitOrTooLarge(String format) throws Exception {
    Random random = new Random(17);
    byte[][] entries =
        Stream.generate(() -> SizeTest.arbitraryTablet(random)).limit(30).toArray(byte[][]::new);

    assertSameRecords(
        Published.node(temp, "plant", entries), "record.max.bytes=4096 record.format=" + format);
  }

  /** A row is measured only if a loose bound says that it might be too large. */
  @ParameterizedTest
  @CsvSource({"row, 2", "flat, 3"})
  void aRowWhoseTextIsAllEscapesIsStillMeasured(String format, int copies) throws Exception {
    int length = 20_000;
    TabletEntry entry =
        new TabletEntry("pump").tag("line", "\u0001".repeat(length)).field("on", DataType.INT32, 1);
    Path node = Published.node(temp, "plant", entry.bytes(1));
    String settings = JSON + " record.key=device record.format=" + format + " record.max.bytes=";

    assertThat(Published.of(node, (settings + 6 * copies * length).split(" ")))
        .singleElement()
        .matches(Published::isGap);
    assertThat(Published.of(node, (settings + (6 * copies * length + 2000)).split(" ")))
        .singleElement()
        .matches(record -> !Published.isGap(record));
  }

  /** Batches this large are cut into slices, and a gap event stands between the rows. */
  @ParameterizedTest
  @CsvSource({"row, true", "row, false", "tablet, true", "tablet, false"})
  void forEveryRecordOfATask(String format, boolean secondThread) throws Exception {
    byte[][] entries =
        IntStream.range(0, 60)
            .mapToObj(
                i ->
                    i == 30
                        ? Entries.blobRow(i + 1, 500 * i, new byte[90_000])
                        : Entries.tablet(i + 1, 500 * i, 500))
            .toArray(byte[][]::new);
    Path node = Published.node(temp, "root.sg", entries);
    String settings = " slot.mode=off record.max.bytes=65536 record.format=" + format;

    List<SourceRecord> json = sent(node, JSON + settings, secondThread);

    assertThat(json).extracting(SourceRecord::topic).contains(TaskRig.GAPS, TaskRig.HEARTBEATS);
    assertThat(json).allMatch(record -> record.valueSchema().type() == Schema.Type.BYTES);
    assertSame(json, sent(node, STRUCT + settings, secondThread));
  }

  @Test
  void aGapEventIsAcknowledgedBeforeTheTaskFails() throws Exception {
    Path node = Published.node(temp, "root.sg", Entries.blobRow(1, 1, new byte[9000]));
    try (TaskRig rig = new TaskRig(node)) {
      settings(JSON + " slot.mode=off record.max.bytes=4096 gap.policy=fail").forEach(rig::set);

      assertThat(rig.start().poll()).extracting(SourceRecord::topic).contains(TaskRig.GAPS);
      assertThat(rig.poll()).isEmpty();
      assertThatThrownBy(rig.acknowledge()::poll).hasMessageContaining("gap.policy is fail");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "record.encoding=json | the worker's converter would encode again",
        "record.encoding=JSON value.converter=JsonConverter | \"JsonConverter\" would encode again",
        "value.converter=ByteArray | ByteArrayConverter cannot write structs",
        JSON
            + " transforms=a,b transforms.b.type=org.apache.kafka.connect.transforms.Flatten$Value"
            + " | The transformation \"b\" reads a value's fields",
        JSON + " transforms=k transforms.k.type=ValueToKey | \"k\" reads a value's fields",
      })
  void settingsThatDoNotFitAreRefused(String settings, String problem) {
    assertThat(problems(settings)).singleElement().asString().contains(problem);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "record.encoding=json value.converter=org.apache.kafka.connect.converters.ByteArrayConverter",
        JSON + " transforms=r transforms.r.type=org.apache.kafka.connect.transforms.RegexRouter",
        JSON + " transforms=e transforms.e.type=com.example.Encrypt$Value",
        "value.converter=ByteArrayConverter transforms=j transforms.j.type=com.example.ToBytes"
      })
  void settingsThatFitAreAccepted(String settings) {
    assertThat(problems(settings)).isEmpty();
  }

  private static List<String> problems(String settings) {
    return ConnectorConfig.validate(settings(settings + " iotdb.datanode.dir=/unread"))
        .configValues()
        .stream()
        .flatMap(value -> value.errorMessages().stream())
        .toList();
  }

  private static Map<String, String> settings(String settings) {
    Map<String, String> map = new HashMap<>();
    Arrays.stream(settings.split(" "))
        .map(setting -> setting.split("=", 2))
        .forEach(parts -> map.put(parts[0], parts[1]));
    return map;
  }

  private static List<SourceRecord> sent(Path node, String settings, boolean secondThread) {
    try (TaskRig rig = new TaskRig(node)) {
      settings(settings).forEach(rig::set);
      (secondThread ? rig : rig.withoutThreads()).start();
      while (!rig.acknowledge().poll().isEmpty()) {
        assertThat(rig.sent()).hasSizeLessThan(40_000);
      }
      return List.copyOf(rig.sent());
    }
  }

  /** A dump's gap events stay structs, and have the time at which they were made. */
  private static void assertSameRecords(Path node, String settings) throws Exception {
    List<SourceRecord> json = Published.of(node, (JSON + " " + settings).split(" "));
    List<SourceRecord> structs = Published.of(node, (STRUCT + " " + settings).split(" "));

    assertThat(json.stream().map(SourceRecord::sourceOffset).toList())
        .isEqualTo(structs.stream().map(SourceRecord::sourceOffset).toList());
    assertSame(data(json), data(structs));
  }

  private static List<SourceRecord> data(List<SourceRecord> records) {
    return records.stream().filter(record -> !Published.isGap(record)).toList();
  }

  private static void assertSame(List<SourceRecord> json, List<SourceRecord> structs) {
    StreamingJsonConverter converter = new StreamingJsonConverter();
    assertThat(json).isNotEmpty().hasSameSizeAs(structs);
    for (int i = 0; i < json.size(); i++) {
      SourceRecord struct = structs.get(i);
      byte[] converted = converter.fromConnectData("", struct.valueSchema(), struct.value());
      assertThat(parts(json.get(i), (byte[]) json.get(i).value()))
          .isEqualTo(parts(struct, converted));
    }
  }

  private static List<Object> parts(SourceRecord record, byte[] value) {
    return Arrays.asList(
        record.topic(),
        record.keySchema(),
        record.key(),
        record.headers(),
        record.sourceOffset(),
        new String(value, UTF_8));
  }
}
