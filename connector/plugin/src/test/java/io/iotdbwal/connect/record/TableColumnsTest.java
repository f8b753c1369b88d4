package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static io.iotdbwal.connect.record.Published.parse;
import static io.iotdbwal.connect.record.Published.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Column.Category;
import io.iotdbwal.change.DataType;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.connect.catalog.FakeIotdb;
import io.iotdbwal.testing.ManualThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code record.columns=table}, with catalogs that are right, wrong and missing. */
class TableColumnsTest {
  private static final List<DataType> TYPES =
      List.of(DataType.INT32, DataType.INT64, DataType.DOUBLE, DataType.FLOAT);

  @TempDir Path temp;

  private final Feed feed = new Feed();

  private static final class Feed implements CatalogFeed {
    Catalog catalog;
    int requests;

    @Override
    public Catalog latest() {
      return catalog;
    }

    @Override
    public void requestReading() {
      requests++;
    }

    void has(List<Column> columns) {
      catalog =
          new Catalog(
              0, 0, List.of(), List.of(new Table("plant", "pump", columns, null)), List.of());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "tablet"})
  void sparseInsertsShareOneSchemaAndKeepTheirCells(String format) throws Exception {
    feed.has(pump(8));
    Path node = node(temp, "plant", sparse(new Random(1), 40, false));
    List<SourceRecord> plain = Published.of(node, "record.format=" + format);

    List<SourceRecord> records = publish(node, "record.format", format);

    assertThat(schemas(plain)).isGreaterThan(30);
    assertThat(schemas(records)).isOne();
    assertThat(rows(records)).hasSize(40).isEqualTo(rows(plain));
    assertThat(feed.requests).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "tablet", "point"})
  void noCatalogHoweverWrongChangesACell(String format) throws Exception {
    for (int seed = 0; seed < 8; seed++) {
      Random random = new Random(seed);
      List<Column> columns = new ArrayList<>();
      for (Column column : pump(8)) {
        Category category = Category.values()[random.nextInt(4)];
        columns.add(new Column(column.name(), DataType.values()[random.nextInt(10)], category));
      }
      Collections.shuffle(columns, random);
      feed.has(columns.subList(0, random.nextInt(columns.size())));
      Path node = node(temp, "plant", sparse(random, 20, true));

      assertThat(rows(publish(node, "record.format", format)))
          .as("seed %s", seed)
          .isEqualTo(rows(Published.of(node, "record.format=" + format)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "tablet"})
  void typesNameTheNullsTooAndFollowTheLog(String format) throws IOException {
    feed.has(pump(3));
    TabletEntry entry = new TabletEntry("pump").field("f1", DataType.TIMESTAMP, 1);
    Path node = node(temp, "plant", entry.bytes(1));

    List<SourceRecord> records = publish(node, "record.format", format, "record.types", "true");

    assertThat(json(records.get(0)).get("types"))
        .isEqualTo(parse("{\"f0\":\"INT32\",\"f1\":\"TIMESTAMP\",\"f2\":\"DOUBLE\"}"));
  }

  @Test
  void anAttributeIsNullOnlyIfItsInsertClearedIt() throws IOException {
    feed.has(pump(1));
    TabletEntry clears = new TabletEntry("pump").tag("line", "a").attribute("maker", (Object) null);
    TabletEntry leaves = new TabletEntry("pump").field("f0", DataType.INT32, 1);

    List<SourceRecord> records = publish(node(temp, "plant", clears.bytes(1), leaves.bytes(2)));

    assertThat(schemas(records)).isOne();
    assertThat(json(records.get(0)).get("attributes")).isEqualTo(parse("{\"maker\":null}"));
    assertThat(json(records.get(0)).get("values")).isEqualTo(parse("{\"f0\":null}"));
    assertThat(json(records.get(1)).get("attributes")).isEqualTo(parse("{}"));
    assertThat(json(records.get(1)).get("tags")).isEqualTo(parse("{\"line\":null}"));
  }

  @Test
  void beforeTheFirstReadingEachNewColumnGivesASchemaAndAReadingIsRequested() throws IOException {
    List<SourceRecord> records = publish(node(temp, "plant", sparse(new Random(1), 40, false)));

    assertThat(records).hasSize(40);
    assertThat(schemas(records)).isBetween(2L, 9L);
    assertThat(feed.requests).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"whole", "", "null", "[null]", "[{\"columns\":[{}]}]"})
  void aRestartedTaskKnowsTheTablesBeforeItsFirstPoll(String content) throws IOException {
    FakeIotdb iotdb = new FakeIotdb().table("pump", null, "f0", "f1");
    TabletEntry entry = new TabletEntry("pump").field("f1", DataType.INT32, 1);
    try (TaskRig rig = new TaskRig(node(temp, "plant", entry.bytes(1))).withoutThreads()) {
      rig.connectWith((connection, cluster) -> iotdb.open()).set("record.columns", "table");
      rig.set("slot.dir", temp.resolve("slot")).start().jobs.turn(ManualThreads.CATALOG);
      rig.stop();
      boolean whole = content.equals("whole");
      if (!whole) {
        Files.writeString(temp.resolve("slot/catalog/tables.json"), content);
      }

      assertThat(rig.start().drain().records())
          .extracting(record -> record.get("values"))
          .containsExactly(parse(whole ? "{\"f0\":null,\"f1\":1}" : "{\"f1\":1}"));
      assertThat(rig.warnings())
          .filteredOn(line -> line.contains("tables.json"))
          .hasSize(whole ? 0 : 1);
    }
  }

  @Test
  void anAlteredTableGivesItsRecordsANewSchema() throws IOException {
    feed.has(pump(1));
    TabletEntry entry =
        new TabletEntry("pump").attribute("maker", "acme").field("f0", DataType.INT32, 1);
    Path node = node(temp, "plant", entry.bytes(1), entry.bytes(2));
    try (TaskRig rig = new TaskRig(node).withoutThreads().catalog(feed).set("max.batch.size", 1)) {
      rig.connectWith((connection, cluster) -> null).set("record.columns", "table").start();
      while (rig.records().isEmpty()) {
        rig.poll();
      }
      feed.has(pump(2));

      assertThat(rig.drain().records())
          .extracting(record -> record.get("values"))
          .containsExactly(parse("{\"f0\":1}"), parse("{\"f0\":1,\"f1\":null}"));
    }
  }

  @Test
  void aRowThatOnlyItsNullsMakeTooLargeGoesWithoutThem() throws Exception {
    feed.has(pump(500));
    Path node = node(temp, "plant", sparse(new Random(1), 5, false));

    for (String format : List.of("row", "tablet")) {
      List<SourceRecord> records =
          publish(node, "record.format", format, "record.max.bytes", "4096");

      assertThat(rows(records)).isEqualTo(rows(Published.of(node)));
      assertThat(records).allMatch(record -> SizeTest.produced(record) <= 4096);
    }
  }

  @Test
  void aTabletIsSplitInTimeThoughItsAttributesNamesAreInNoSchema() throws IOException {
    feed.has(pump(0));
    Object[] cells = Stream.generate(() -> "x".repeat(50)).limit(200).toArray();
    TabletEntry entry = new TabletEntry("pump").attribute("n".repeat(3000), cells);

    List<SourceRecord> records =
        publish(
            node(temp, "plant", entry.bytes(1)),
            "record.format",
            "tablet",
            "record.max.bytes",
            "8000");

    assertThat(rows(records)).hasSize(200);
    assertThat(records).allMatch(record -> SizeTest.produced(record) <= 8000);
  }

  private List<SourceRecord> publish(Path node, String... settings) {
    try (TaskRig rig = new TaskRig(node).withoutThreads().catalog(feed)) {
      rig.connectWith((connection, cluster) -> null).set("slot.mode", "off");
      for (int i = 0; i < settings.length; i += 2) {
        rig.set(settings[i], settings[i + 1]);
      }
      rig.set("record.columns", "table").start().drain();
      assertThat(rig.gaps()).isEmpty();
      return rig.sent().stream().filter(record -> record.topic().startsWith("iotdb.")).toList();
    }
  }

  private static long schemas(List<SourceRecord> records) {
    return records.stream().map(SourceRecord::valueSchema).distinct().count();
  }

  private static List<Column> pump(int fields) {
    return Stream.concat(
            Stream.of(
                new Column("time", DataType.TIMESTAMP, Category.TIME),
                new Column("line", DataType.STRING, Category.TAG),
                new Column("maker", DataType.STRING, Category.ATTRIBUTE)),
            IntStream.range(0, fields)
                .mapToObj(i -> new Column("f" + i, TYPES.get(i % TYPES.size()), Category.FIELD)))
        .toList();
  }

  /** Inserts of one row into some columns in any order and, if {@code recreated}, of any type. */
  private static byte[][] sparse(Random random, int count, boolean recreated) {
    byte[][] entries = new byte[count][];
    for (int i = 0; i < count; i++) {
      List<Column> columns = new ArrayList<>(pump(8).subList(1, 11));
      Collections.shuffle(columns, random);
      TabletEntry entry = new TabletEntry("pump").times(i);
      for (Column column : columns.subList(0, 2 + random.nextInt(4))) {
        DataType type = recreated ? TYPES.get(random.nextInt(TYPES.size())) : column.type();
        switch (column.category()) {
          case TAG -> entry.tag(column.name(), "a");
          case ATTRIBUTE -> entry.attribute(column.name(), "acme");
          default -> entry.field(column.name(), type, random.nextDouble() * 1e12);
        }
      }
      entries[i] = entry.bytes(i + 1);
    }
    return entries;
  }
}
