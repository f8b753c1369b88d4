package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.config.Encodings.Encoding.UNKNOWN;
import static io.iotdbwal.connect.record.Published.gaps;
import static io.iotdbwal.connect.record.Published.node;
import static io.iotdbwal.connect.record.Published.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.DataType;
import io.iotdbwal.connect.config.Encodings;
import io.iotdbwal.connect.record.FormatResult.RecordData;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.Wire;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.AbstractRecords;
import org.apache.kafka.common.record.CompressionType;
import org.apache.kafka.common.record.RecordBatch;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No record is too large for the producer, and none that fits is rejected. */
class SizeTest {
  private static final JsonConverter KEYS = Published.converter(true, true);
  private static final int[] CHARACTERS = "az \"\\\n\u0001\u007fé温😀".codePoints().toArray();

  @TempDir Path temp;

  @ParameterizedTest
  @CsvSource({"row, false", "point, false", "tablet, false", "row, true", "tablet, true"})
  void theLimitHoldsAndIsTightForArbitraryTablets(String format, boolean types) throws Exception {
    int rejections = 0;
    for (int seed = 0; seed < 15; seed++) {
      Random random = new Random(seed);
      Path node = node(temp, "plant", arbitraryTablet(random));
      String shape = "record.format=" + format;
      String key = "record.key=" + (random.nextBoolean() ? "device" : "region");
      String named = "record.types=" + types;
      List<SourceRecord> whole = Published.of(node, shape, key, named);
      int largest = whole.stream().mapToInt(SizeTest::produced).max().orElseThrow();
      String all = "record.max.bytes=" + Math.max(4096, largest + 300);
      assertThat(rows(Published.of(node, shape, key, named, all)))
          .as("seed %s", seed)
          .isEqualTo(rows(whole));

      for (int limit : new int[] {largest - 1, largest / 2, 4096 + random.nextInt(4000)}) {
        int max = Math.max(4096, limit);
        List<SourceRecord> cut = Published.of(node, shape, key, named, "record.max.bytes=" + max);
        assertThat(cut.stream().filter(record -> !Published.isGap(record)).map(SizeTest::produced))
            .as("seed %s, limit %s", seed, max)
            .allMatch(size -> size <= max);
        rejections += gaps(cut).size();
        if (format.equals("point")) {
          assertThat(cut).hasSameSizeAs(whole);
        } else {
          assertThat(rows(cut)).hasSize(rows(whole).size() - gaps(cut).size());
        }
      }
    }
    assertThat(rejections).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet", "flat"})
  void theCorpusIsMeasuredFromAbove(String format) throws Exception {
    for (String name : List.of("iotdb-2.0.10/tree-types", "iotdb-2.0.1-beta/table-types")) {
      for (SourceRecord record : Published.of(Corpus.dataNode(name), "record.format=" + format)) {
        RecordData data =
            new RecordData(
                record.topic(),
                record.keySchema(),
                record.key(),
                record.valueSchema(),
                record.value(),
                record.headers(),
                0);
        long measured = new ProducerSize(new Encodings(UNKNOWN, UNKNOWN, UNKNOWN)).of(data);
        RecordSizer sizer = new RecordSizer(record.keySchema(), record.valueSchema(), List.of());
        assertThat(sizer.encodedAtMost(data)).isGreaterThanOrEqualTo(measured);
        assertThat(measured - produced(record)).isBetween(0L, 400L);
      }
    }
  }

  @Test
  void aFlatRowIsMeasuredWithItsKeyAndWithoutItsNulls() throws Exception {
    for (int seed = 0; seed < 15; seed++) {
      Path node = node(temp, "plant", arbitraryTablet(new Random(seed)));
      List<SourceRecord> whole = Published.of(node, "record.format=flat");
      int largest = whole.stream().mapToInt(SizeTest::produced).max().orElseThrow();

      for (int limit : new int[] {largest - 1, largest + 300}) {
        int max = Math.max(4096, limit);
        List<SourceRecord> cut =
            Published.of(node, "record.format=flat", "record.max.bytes=" + max);
        assertThat(cut).allMatch(record -> Published.isGap(record) || produced(record) <= max);
        assertThat(gaps(cut).isEmpty()).as("seed %s", seed).isEqualTo(max >= largest);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s", "\"", "\\", "\n", "\u007f", "\u0085", "\u2028", "😀"})
  void aTabletIsSplitInTimeThoughItsHeaderIsMostOfIt(String character) throws Exception {
    Object[] cells = Stream.generate(() -> Double.NEGATIVE_INFINITY).limit(500).toArray();
    TabletEntry entry =
        new TabletEntry("root.sg.d1").field(character.repeat(40), DataType.DOUBLE, cells);

    List<SourceRecord> records =
        Published.of(
            node(temp, "root.sg", entry.bytes(1)),
            "record.format=tablet",
            "record.max.bytes=20000");

    assertThat(rows(records)).hasSize(cells.length);
    assertThat(records).hasSizeGreaterThan(1).allMatch(record -> produced(record) <= 20_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet", "flat"})
  void largeCellsThatFitTheDefaultLimitGoThrough(String format) throws Exception {
    TabletEntry entry =
        new TabletEntry("root.sg.d1")
            .field("image", DataType.BLOB, new byte[700_000], null)
            .field("note", DataType.TEXT, null, "x".repeat(1_000_000));

    List<SourceRecord> records =
        Published.of(node(temp, "root.sg", entry.bytes(1)), "record.format=" + format);

    assertThat(records).hasSize(2).noneMatch(Published::isGap);
  }

  @ParameterizedTest
  @CsvSource({"row, row, 1 3", "tablet, row, 1 3", "point, cell, 1 2 3"})
  void anOversizedCellCostsNoMoreThanItsFormatMust(String format, String unit, String kept)
      throws Exception {
    TabletEntry entry =
        new TabletEntry("pump")
            .tag("line", "a", "b", "c")
            .field("image", DataType.BLOB, null, new byte[2 << 20], null)
            .field("rpm", DataType.INT32, 1, 2, 3);

    List<SourceRecord> records =
        Published.of(node(temp, "plant", entry.bytes(1)), "record.format=" + format);

    assertThat(rows(records))
        .extracting(row -> row.at("/values/rpm").asText())
        .containsExactly(kept.split(" "));
    assertThat(gaps(records)).hasSize(1);
    assertThat(gaps(records).get(0).get("cause").asText()).isEqualTo("oversized_record");
    assertThat(gaps(records).get(0).get("error").asText())
        .startsWith("The " + unit + " of table \"pump\" with tags {\"line\"=\"b\"} at time 2")
        .contains("column \"image\" has 2097152 bytes");
  }

  @Test
  void longNamesPushNothingOutOfAReason() throws Exception {
    String tail = "\u0001".repeat(5000);
    TabletEntry entry =
        new TabletEntry("pump" + tail)
            .tag("line", tail)
            .field("note" + tail, DataType.TEXT, tail + tail);

    List<SourceRecord> records =
        Published.of(node(temp, "plant", entry.bytes(1)), "record.max.bytes=8192");

    assertThat(gaps(records).get(0).get("error").asText())
        .containsSubsequence("pump", "line", "time 1", "column \"note", "is 8192");
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "point"})
  void aLongDeleteIsSplitAndOnlyAnOversizedPathIsRejected(String format) throws Exception {
    List<String> paths = IntStream.range(0, 300).mapToObj(i -> "root.sg.温" + i).toList();
    Wire entry = Entries.header(6, 44, 1).i32(paths.size() + 1);
    paths.subList(0, 100).forEach(entry::str);
    entry.str("root.sg." + "x".repeat(5000));
    paths.subList(100, 300).forEach(entry::str);
    Path node = node(temp, "root.sg", entry.i64(0).i64(5).bytes());

    List<SourceRecord> records =
        Published.of(node, "record.format=" + format, "record.max.bytes=4096");

    List<String> published = new ArrayList<>();
    rows(records).forEach(r -> r.at("/delete/0/paths").forEach(p -> published.add(p.asText())));
    assertThat(published).isEqualTo(paths);
    assertThat(records).allMatch(record -> Published.isGap(record) || produced(record) <= 4096);
    assertThat(gaps(records)).hasSize(1);
    assertThat(gaps(records).get(0).get("error").asText())
        .containsSubsequence("root.sg.xxx", "from time 0 to 5");
  }

  /** What the producer compares with {@code max.request.size}. */
  static int produced(SourceRecord record) {
    List<Header> headers = new ArrayList<>();
    for (var header : record.headers()) {
      byte[] value = KEYS.fromConnectHeader("t", header.key(), header.schema(), header.value());
      headers.add(new RecordHeader(header.key(), value));
    }
    return AbstractRecords.estimateSizeInBytesUpperBound(
        RecordBatch.CURRENT_MAGIC_VALUE,
        CompressionType.NONE,
        KEYS.fromConnectData("t", record.keySchema(), record.key()),
        Published.bytes(Published.WITH_SCHEMAS, record),
        headers.toArray(new Header[0]));
  }

  static byte[] arbitraryTablet(Random random) {
    int rows = 1 + random.nextInt(12);
    TabletEntry entry = new TabletEntry(text(random, 30)).times(random.longs(rows).toArray());
    entry.tag(
        "k" + text(random, 20), Stream.generate(() -> text(random, 40)).limit(rows).toArray());
    for (int i = random.nextInt(25); i >= 0; i--) {
      DataType type = DataType.values()[random.nextInt(10)];
      Object[] cells = Stream.generate(() -> cell(random, type)).limit(rows).toArray();
      entry.field(i + "n" + text(random, 30), type, cells);
    }
    return entry.bytes(1);
  }

  private static Object cell(Random random, DataType type) {
    if (random.nextInt(8) == 0) {
      return null;
    }
    return switch (type) {
      case BOOLEAN -> false;
      case DATE -> 10000101;
      case FLOAT, DOUBLE ->
          random.nextInt(4) == 0 ? Double.NEGATIVE_INFINITY : -random.nextDouble() * 1e-30;
      case TEXT -> text(random, 1500);
      case STRING -> "\u0001".repeat(random.nextInt(500));
      case BLOB -> new byte[random.nextInt(3000)];
      default -> random.nextLong() | Long.MIN_VALUE;
    };
  }

  private static String text(Random random, int longest) {
    int[] points =
        random
            .ints(random.nextInt(longest), 0, CHARACTERS.length)
            .map(i -> CHARACTERS[i])
            .toArray();
    return new String(points, 0, points.length);
  }
}
