package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static io.iotdbwal.connect.record.Published.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.DataType;
import io.iotdbwal.testing.Corpus;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys and filters. */
class RoutingTest {
  private static final Path TREE = Corpus.dataNode("iotdb-2.0.10/tree-types");
  private static final Path TABLES = Corpus.dataNode("iotdb-2.0.10/table-types");

  @TempDir Path temp;

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void aTreesInsertsAreKeyedByDeviceAndItsDeletesByRegion(String format) throws Exception {
    List<SourceRecord> records = Published.of(TREE, "record.format=" + format, "record.key=device");

    assertThat(records).anyMatch(record -> json(record).hasNonNull("delete"));
    for (SourceRecord record : records) {
      JsonNode value = json(record);
      assertThat(record.key())
          .isEqualTo(
              value.hasNonNull("delete")
                  ? record.sourcePartition().get("wal")
                  : value.get("device").asText());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void aTablesDeviceHasOneKeyOfItsOwn(String format) throws Exception {
    TabletEntry first =
        new TabletEntry("pump")
            .tag("b", "2", "2", null, "", null, null)
            .tag("a", "1", "1", "1,b=2", "1", "1", null)
            .field("n", DataType.INT32, 1, 2, 3, 4, 5, 6);
    TabletEntry reordered = new TabletEntry("pump").tag("a", "1").tag("b", "2");
    Path node = node(temp, "plant", first.bytes(1), reordered.bytes(2));

    List<SourceRecord> records = Published.of(node, "record.format=" + format, "record.key=device");

    assertThat(records).hasSize(format.equals("tablet") ? 6 : 7);
    assertThat(records.stream().flatMap(r -> rows(List.of(r)).stream().map(row -> r.key())))
        .containsExactly(
            "pump,a=1,b=2",
            "pump,a=1,b=2",
            "pump,a=1\\,b\\=2",
            "pump,a=1,b=",
            "pump,a=1",
            "pump",
            "pump,a=1,b=2");
  }

  static Stream<Arguments> filters() {
    Predicate<JsonNode> deletes = has("op", "delete");
    Predicate<JsonNode> devices =
        has("device", "root.brake8.valve11").or(has("device", "root.brake8.winch22"));
    Predicate<JsonNode> lathes = has("table", "lathe46");
    String list = "root\\.brake8\\.valve\\d{1,2}, .*winch22, mill49";
    return Stream.of(
        Arguments.of(
            TREE, "database.include.list=root.brake8,root.lathe9", has("database", "root.brake8")),
        Arguments.of(TABLES, "database.exclude.list=coil.*", has("database", "coil19").negate()),
        Arguments.of(TABLES, "table.include.list=coil19.lathe46,valve51", lathes),
        Arguments.of(TABLES, "table.exclude.list=.*\\.lathe46", lathes.negate()),
        Arguments.of(TABLES, "database.include.list=Coil19", has("database", "coil19")),
        Arguments.of(TABLES, "database.exclude.list=COIL.*", has("database", "coil19").negate()),
        Arguments.of(TABLES, "table.include.list=Coil19\\.Lathe46", lathes),
        Arguments.of(TABLES, "table.exclude.list=coil19\\.LATHE\\d+", lathes.negate()),
        Arguments.of(TREE, "device.include.list=" + list, devices.or(deletes)),
        Arguments.of(TREE, "device.exclude.list=" + list, devices.negate()),
        Arguments.of(TREE, "skipped.operations=insert", deletes),
        Arguments.of(TABLES, "skipped.operations=C", deletes),
        Arguments.of(TABLES, "skipped.operations=delete", deletes.negate()),
        Arguments.of(TREE, "skipped.operations=d", deletes.negate()));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("filters")
  void aFilterLeavesOutExactlyWhatItNames(Path node, String setting, Predicate<JsonNode> kept)
      throws Exception {
    List<JsonNode> all = rows(Published.of(node));
    List<JsonNode> expected = all.stream().filter(kept).toList();

    assertThat(expected).isNotEmpty().hasSizeLessThan(all.size());
    assertThat(rows(Published.of(node, setting))).isEqualTo(expected);
    assertThat(rows(Published.of(node, setting, "record.format=tablet"))).isEqualTo(expected);
  }

  /** IoTDB was given root.Cam.C1, with rows 1 to 3, and Garage.Lift, with rows 4 and 5. */
  @ParameterizedTest
  @CsvSource({
    "table.exclude.list=Garage\\.Lift, 1 2 3",
    "'database.include.list=Garage,root.cam', 4 5",
    "database.include.list=root.Cam, 1 2 3",
    "database.exclude.list=root.cam, 1 2 3 4 5",
    "device.include.list=root.Cam.c1, 4 5",
    "device.exclude.list=root.cam.c1, 1 2 3 4 5"
  })
  void letterCaseMattersOnlyInTheTreeModel(String setting, String times) throws Exception {
    assertThat(rows(Published.of(Corpus.dataNode("iotdb-2.0.1-beta/text-bytes"), setting)))
        .extracting(row -> row.get("time").asText())
        .containsExactlyInAnyOrder(times.split(" "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Übergabe", "ΟΔΟΣ", "İstasyon"})
  void aTableIsExcludedByTheNameItWasCreatedWith(String name) throws Exception {
    byte[] insert = new TabletEntry(name.toLowerCase(Locale.ROOT)).tag("id", "a").bytes(1);
    Path node = node(temp, "plant", insert);

    assertThat(Published.of(node, "table.include.list=plant." + name)).hasSize(1);
    assertThat(Published.of(node, "table.exclude.list=plant." + name)).isEmpty();
  }

  @Test
  void eachModelIgnoresTheOthersFilter() throws Exception {
    assertThat(Published.of(TREE, "table.include.list=none")).hasSameSizeAs(Published.of(TREE));
    assertThat(Published.of(TABLES, "device.include.list=none"))
        .hasSameSizeAs(Published.of(TABLES));
  }

  private static Predicate<JsonNode> has(String field, String value) {
    return row -> row.path(field).asText().equals(value);
  }
}
