package io.iotdbwal.connect.catalog;

import static io.iotdbwal.connect.TaskRig.DEVICES;
import static io.iotdbwal.connect.TaskRig.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.connect.IoTDBWalSourceConnector;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.connection.ConnectionException.Kind;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The schema and device topics of a real task, whose IoTDB is a fake. */
class CatalogTopicsTest {
  private static final List<String> EVERYTHING =
      List.of("upsert plant", "upsert plant pump", "upsert plant pump a acme");

  @TempDir Path dir;

  private final FakeIotdb iotdb =
      new FakeIotdb().table("pump", null, "rpm").device("pump", "a", "acme");
  private Path node;
  private TaskRig rig;

  @BeforeEach
  void makeRig() throws IOException {
    node = RegionFolder.emptyDataNode(dir);
    rig = new TaskRig(node).withoutThreads().connectWith((settings, cluster) -> iotdb.open());
    rig.set("slot.dir", dir.resolve("slot")).deliver(TaskRig.Delivery.AT_LEAST_ONCE);
  }

  @AfterEach
  void closeRig() {
    rig.close();
  }

  @Test
  void keysAndValuesAreAsTheManualShowsThem() throws IOException {
    iotdb.table("pump", 3_600_000L, "rpm");
    rig.start();
    poll();
    String manual =
        Files.readString(Path.of(System.getProperty("iotdbwal.root"), "docs/schema.md"))
            .replaceAll("\\s", "");

    assertThat(records(0).subList(1, 3))
        .allSatisfy(
            record ->
                assertThat(manual)
                    .contains((String) record.key())
                    .contains(rig.json(record).toString().replace(":1}", ":1767225600000}")));
  }

  @Test
  void eachChangeIsSentOnceAndADropEndsWithATombstone() {
    rig.start();
    assertThat(poll()).isEqualTo(EVERYTHING);
    assertThat(poll()).isEmpty();

    iotdb.table("pump", 5L, "rpm").device("pump", "a", "bolt").device("pump", "bare", null);
    assertThat(poll()).containsExactly("upsert plant pump 5", "upsert plant pump a bolt");
    iotdb.device("pump", "a", null).device("pump", "bare", "acme");
    assertThat(poll()).containsExactly("drop plant pump a", "null", "upsert plant pump bare acme");
    iotdb.drop("pump");
    iotdb.databases.clear();
    assertThat(poll())
        .containsExactly(
            "drop plant pump", "null", "drop plant", "null", "drop plant pump bare", "null");
    assertThat(poll()).isEmpty();
    assertThat(compacted()).isEmpty();
  }

  @Test
  void aRestartSendsOnlyWhatChangedMeanwhile() {
    iotdb.table("fan", null).device("fan", "b", "acme");
    rig.start();
    poll();
    rig.restart();
    assertThat(poll()).isEmpty();

    rig.commit().stop();
    iotdb.drop("fan");
    rig.start();

    assertThat(poll()).containsExactly("drop plant fan", "null", "drop plant fan b", "null");
    rig.restart();
    assertThat(poll()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void theTopicsEndEqualToIotdbThroughAnyCrashes(TaskRig.Delivery delivery) {
    Random random = new Random(delivery.ordinal());
    rig.deliver(delivery).set("max.batch.size", 4).start();
    for (int step = 0; step < 600; step++) {
      String table = "t" + random.nextInt(3);
      switch (random.nextInt(9)) {
        case 0 -> iotdb.drop(table);
        case 1, 2 ->
            iotdb
                .table(table, (long) random.nextInt(2))
                .device(table, "d" + random.nextInt(3), "m" + random.nextInt(2));
        case 3, 4 -> query();
        case 5 -> rig.poll();
        case 6 -> {
          // An exactly-once worker acknowledges only what it has committed.
          if (delivery == TaskRig.Delivery.AT_LEAST_ONCE) {
            rig.acknowledge();
          } else {
            rig.commit();
          }
        }
        case 7 -> {
          int unstored = rig.sent().size() - rig.committed();
          rig.commitFirst(rig.committed() + random.nextInt(unstored + 1));
          rig.stop().start();
        }
        default -> {
          poll();
          assertThat(compacted()).as("step %s", step).containsExactlyInAnyOrderElementsOf(truth());
        }
      }
    }
  }

  @Test
  void erasingOneOffsetSendsItsTopicAgainWithItsDrops() {
    iotdb.device("pump", "b", "bolt");
    rig.start();
    poll();
    rig.commit().stop().offsets.put(Map.of("wal", "devices"), null);
    iotdb.makers.get("pump").remove("b");
    rig.start();

    assertThat(poll()).containsExactly("drop plant pump b", "null", "upsert plant pump a acme");
  }

  @Test
  void aLedgerFromABackupIsNotTrusted() throws IOException {
    rig.start();
    poll();
    byte[] backup = Files.readAllBytes(ledger());
    iotdb.device("pump", "a", "bolt");
    poll();
    rig.commit().stop();
    Files.write(ledger(), backup);
    iotdb.device("pump", "a", "acme");
    rig.start();

    assertThat(poll()).containsExactly("upsert plant pump a acme");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "{\"version\":1}",
        "{\"version\":2,\"topic\":\"iotdb-devices\",\"sequence\":1,\"keys\":{}}",
        "{\"version\":1,\"topic\":\"iotdb-devices\",\"sequence\":1,\"keys\":{\"{}\":null}}",
        "{\"version\":1,\"topic\":\"t\",\"sequence\":1,\"keys\":{\"{}\":{\"digest\":\"1\",\"sequence\":1}}}"
      })
  void aDamagedLedgerIsReportedAndItsTopicIsSentAgain(String content) throws IOException {
    rig.start();
    poll();
    rig.commit().stop();
    Files.writeString(ledger(), content);
    rig.start();

    assertThat(poll()).containsExactly("upsert plant pump a acme");
    assertThat(rig.warnings()).filteredOn(line -> line.contains("devices.json")).hasSize(1);
  }

  @Test
  void changesWaitWhileTheLedgerCannotBeWritten() {
    rig.start();
    poll();
    rig.disk.fail(
        FaultyDisk.Call.WRITE_DURABLY, FaultyDisk.named("devices.json"), new IOException("full"));
    iotdb.device("pump", "a", "bolt");

    assertThat(poll()).isEmpty();
    assertThat(poll()).isEmpty();
    assertThat(rig.warnings()).filteredOn(line -> line.contains("full")).hasSize(1);
    rig.disk.heal();
    assertThat(poll()).containsExactly("upsert plant pump a bolt");
  }

  @Test
  void aNewPrefixGetsEverything() {
    rig.start();
    poll();
    rig.set("topic.prefix", "other").restart();

    assertThat(poll()).isEqualTo(EVERYTHING);
  }

  @Test
  void withNoSlotEachStartSendsEverything() {
    rig.set("slot.mode", "off").start();
    poll();
    assertThat(poll()).isEmpty();
    rig.restart();

    assertThat(poll()).isEqualTo(EVERYTHING);
  }

  @ParameterizedTest
  @EnumSource
  void aFailedAnswerDropsNothing(Kind kind) {
    iotdb.device("pump", "b", "bolt").table("valve", null).device("valve", "c", "acme");
    rig.start();
    poll();

    iotdb.failure = kind;
    assertThat(poll()).isEmpty();
    iotdb.failure = null;
    iotdb.midway.put("pump", FakeIotdb.failing(kind));
    iotdb.device("valve", "c", "bolt");
    List<String> sent = new ArrayList<>(poll());
    assertThat(sent).hasSize(kind == Kind.QUERY_FAILED ? 1 : 0);
    assertThat(rig.attribute("connection", "", "Connected")).isEqualTo(0L);
    iotdb.midway.clear();
    sent.addAll(poll());

    assertThat(sent).containsExactly("upsert plant valve c bolt");
    assertThat(rig.attribute("connection", "", "Connected")).isEqualTo(1L);
  }

  @Test
  void aTableThatIsDroppedDuringAPollIsNoFailure() {
    rig.start();
    poll();
    iotdb.midway.put(
        "pump",
        () -> {
          iotdb.drop("pump");
          FakeIotdb.failing(Kind.QUERY_FAILED).run();
        });
    poll();

    assertThat(rig.warnings()).noneMatch(line -> line.contains("catalog"));
    assertThat(poll()).containsExactly("drop plant pump", "null", "drop plant pump a", "null");
  }

  @Test
  void filtersApplyAndANewFilterIsNoDrop() {
    Stream.of("root.a", "root.ab", "root.b.c", "root.__system")
        .forEach(name -> iotdb.databases.add(new Database(name, false, null)));
    Stream.of("root.**", "root.a.**", "root.a.d", "root.a.x", "root.ab.**", "root.ab", "root.b.**")
        .forEach(path -> iotdb.treeTtls.add(new TreeTtl(path, 7L)));
    rig.set("database.exclude.list", "root.ab").set("device.exclude.list", ".*x").start();
    assertThat(poll())
        .containsExactly(
            "upsert plant",
            "upsert root.a",
            "upsert root.b.c",
            "upsert plant pump",
            "upsert root.** 7",
            "upsert root.a.** 7",
            "upsert root.a.d 7",
            "upsert root.b.** 7",
            "upsert plant pump a acme");

    rig.set("table.exclude.list", "Plant.Pump").restart();
    iotdb.table("pump", 5L).device("pump", "a", "bolt").deviceQueries = 0;
    assertThat(poll()).isEmpty();
    assertThat(iotdb.deviceQueries).isZero();

    iotdb.drop("pump");
    assertThat(poll()).containsExactly("drop plant pump", "null", "drop plant pump a", "null");
  }

  @ParameterizedTest
  @CsvSource({"task.index, 1, 0", "catalog.topics, none, 0", "catalog.topics, Schema, 2"})
  void onlyTheFirstTaskPublishesAndOnlyTheChosenTopics(String key, String value, int records) {
    rig.set("task.count", 2).set(key, value).start();

    assertThat(poll()).isEqualTo(EVERYTHING.subList(0, records));
    assertThat(iotdb.catalogQueries).isOne();
    assertThat(iotdb.deviceQueries).isZero();
  }

  @Test
  void whatIsTooLargeIsTruncatedOrLeftOutWithOneWarningEach() {
    String large = "x".repeat(5000);
    iotdb.table("pump", null, large).device("pump", "a", large).device("pump", large, "acme");
    rig.set("record.max.bytes", 4096).start();
    poll();
    assertThat(poll()).isEmpty();

    List<JsonNode> values = records(0).stream().map(rig::json).toList();
    assertThat(values)
        .extracting(v -> v.get("truncated").asBoolean())
        .containsExactly(false, true, true);
    assertThat(values.get(1).get("columns").findValuesAsText("name")).containsExactly("line");
    assertThat(values.get(2).get("attributes").isNull()).isTrue();
    assertThat(rig.warnings()).filteredOn(line -> line.contains("record.max.bytes")).hasSize(3);

    rig.set("record.max.bytes", 20_000).restart();
    assertThat(poll()).hasSize(3);
  }

  @Test
  void manyDevicesNeitherHoldUpRowsNorPileUpWhileKafkaIsDown() throws IOException {
    RegionFolder.of(node, "root.sg-1").add(0, 0, new WalWriter().requests(1, 3).sealed());
    rig.start();
    for (String maker : List.of("first", "skipped", "last")) {
      IntStream.range(0, 20_000).forEach(i -> iotdb.device("pump", "d" + i, maker));
      query();
    }
    rig.poll();
    rig.poll();
    assertThat(rig.times()).hasSize(3);
    assertThat(records(0)).hasSizeLessThan(3000);
    poll();
    poll();

    assertThat(records(0)).filteredOn(r -> r.topic().equals(DEVICES)).hasSize(40_001);
    rig.restart();
    iotdb.device("pump", "d7", "one");
    assertThat(poll()).containsExactly("upsert plant pump d7 one");
  }

  @Test
  void anAcknowledgedDropLeavesTheLedger() throws IOException {
    rig.start();
    poll();
    iotdb.makers.get("pump").clear();
    poll();
    rig.acknowledge();
    iotdb.device("pump", "b", "bolt");
    poll();

    assertThat(Files.readString(ledger())).containsOnlyOnce("digest").doesNotContain("tombstone");
  }

  @Test
  void settingsAndOffsetsThatCannotWorkAreRefused() {
    IoTDBWalSourceConnector connector = new IoTDBWalSourceConnector();
    Map<String, ?> partition = Map.of("wal", "schema");

    assertThat(connector.alterOffsets(Map.of(), Map.of(partition, Map.of("sequence", 7)))).isTrue();
    assertThatThrownBy(
            () -> connector.alterOffsets(Map.of(), Map.of(partition, Map.of("sequence", -1))))
        .hasMessageContaining("needs sequence");
    assertThatThrownBy(rig.set("gap.topic", SCHEMA)::start)
        .hasMessageContainingAll("gap.topic", "catalog goes to iotdb-schema");
  }

  private Path ledger() {
    return dir.resolve("slot/catalog/devices.json");
  }

  private void query() {
    rig.time.advance(30_000);
    rig.jobs.turn(ManualThreads.CATALOG);
  }

  /** Lets the poller and the task run, and describes what that sent. */
  private List<String> poll() {
    int from = rig.sent().size();
    query();
    while (!rig.poll().isEmpty()) {
      if (rig.sent().size() - from > 5000) {
        rig.acknowledge();
      }
    }
    return records(from).stream().map(this::describe).toList();
  }

  private List<SourceRecord> records(int from) {
    return rig.sent().stream()
        .skip(from)
        .filter(record -> record.topic().matches(".*-(schema|devices)"))
        .toList();
  }

  private String describe(SourceRecord record) {
    if (record.value() == null) {
      return "null";
    }
    JsonNode value = rig.json(record);
    return Stream.of("op", "database", "table", "path", "ttl_ms", "tags/line", "attributes/maker")
        .map(field -> value.at("/" + field).asText(""))
        .filter(text -> !text.isEmpty())
        .collect(Collectors.joining(" "));
  }

  private List<String> compacted() {
    Map<Object, SourceRecord> last = new HashMap<>();
    records(0).forEach(record -> last.put(record.key(), record));
    return last.values().stream().filter(r -> r.value() != null).map(this::describe).toList();
  }

  private List<String> truth() {
    List<String> all = new ArrayList<>(List.of("upsert plant"));
    iotdb.tables.forEach(
        (name, table) -> {
          String head = "upsert plant " + name + " ";
          all.add((head + Objects.toString(table.ttlMillis(), "")).trim());
          iotdb.makers.get(name).forEach((line, maker) -> all.add(head + line + " " + maker));
        });
    return all;
  }
}
