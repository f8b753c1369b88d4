package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.delete;
import static io.iotdbwal.sink.Records.device;
import static io.iotdbwal.sink.Records.map;
import static io.iotdbwal.sink.Records.row;
import static io.iotdbwal.sink.Records.treeDelete;
import static io.iotdbwal.sink.Records.treeRow;
import static io.iotdbwal.sink.Records.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Copy;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.TagOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The copy follows the client's rules, whatever the batches and wherever the task dies. */
class ChangesTest extends OnDatabase {
  private static final String[] PATTERNS = {
    "root.sg.**", "root.sg.*.a", "root.sg.d1.*", "root.sg.d*.b", "root.sg.d2.a", "root.sg.d.a"
  };
  private static final String[] MATCHES = {
    "'match':[]",
    "'match':[{'tag':1,'name':'line','is':'equal','value':'1'}]",
    "'match':[{'tag':2,'name':'unit','is':'null'}]",
    "'match':[{'tag':2,'name':'unit','is':'not_null'}]",
    "'match':[{'tag':1,'name':'line','is':'equal','value':'2'}],'last_tag':1"
  };

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aSeededHistoryEqualsTheClientsCopy(long seed) {
    Random random = new Random(seed);
    Copy copy = Copy.forRegionKeys(TagOrder.UNKNOWN);
    rig.settings.put("batch.max.bytes", "3000");
    rig.kafka.maxPollRecords = 7;
    for (int round = 0; round < 6; round++) {
      for (int i = 0; i < 50; i++) {
        int region = random.nextInt(2);
        Map<String, Object> change = change(random, region);
        rig.send("r" + region, change);
        copy.apply(new ChangeParser().parse(Json.bytes(change)));
      }
      rig.runFor(100 * random.nextInt(6));
      if (random.nextBoolean()) {
        rig.crash();
      }
      rig.drain();

      assertRowsOf(copy);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void soDoesOneWithHandoversAndLateRecords(long seed) {
    Random random = new Random(seed);
    Copy copy = Copy.forRegionKeys(TagOrder.UNKNOWN);
    rig.settings.put("batch.max.bytes", "3000");
    for (int round = 0; round < 5; round++) {
      for (int i = 0; i < 50; i++) {
        Integer term = round == 0 ? null : 1 + random.nextInt(round);
        // Without terms the nodes have times of their own, since they have no order.
        int node = term == null ? random.nextInt(2) : term % 3;
        Map<String, Object> change = change(random, term == null ? node : random.nextInt(2));
        rig.sendFrom(node, term, change);
        copy.apply(new ChangeParser().parse(Json.bytes(change)));
      }
      rig.runFor(100 * random.nextInt(6));
      rig.crash();
      rig.drain();

      assertRowsOf(copy);
    }
  }

  /** In some runs, DuckDB 2.0.0 corrupts its index here or crashes the JVM. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void soDoesOneThatDeletesManyRowsInTheTransactionThatWroteThem(long seed) {
    Random random = new Random(seed);
    Copy copy = Copy.forRegionKeys(TagOrder.UNKNOWN);
    rig.settings.put("batch.max.bytes", "10000000");
    rig.kafka.maxPollRecords = Integer.MAX_VALUE;
    List<Map<String, Object>> changes =
        new ArrayList<>(List.of(treeRow("root.sg.d", 1, "a", "INT32", 1)));
    for (int end = 10; end < 330; end += 2) {
      for (int i = random.nextInt(random.nextInt(8) == 0 ? 300 : 30); i >= 0; i--) {
        int time = random.nextBoolean() ? random.nextInt(end) : end - random.nextInt(5);
        Map<String, String> tags = Map.of("line", "" + random.nextInt(6), "unit", "1");
        changes.add(row("t", tags, time, "a", "INT32", random.nextInt(), "b", "INT32", i));
      }
      int from = random.nextInt(15) == 0 ? 0 : random.nextInt(end);
      changes.add(
          delete(
              "t",
              "{%s,'from':%d,'to':%d}"
                  .formatted(MATCHES[random.nextInt(2)], from, from == 0 ? end : from + 1)));
      for (Map<String, Object> change : changes) {
        rig.send("r1", change);
        copy.apply(new ChangeParser().parse(Json.bytes(change)));
      }
      changes.clear();
      if (random.nextInt(20) == 0) {
        rig.drain();
      }
    }
    rig.drain();

    assertRowsOf(copy);
  }

  @ParameterizedTest
  @ValueSource(strings = {"old", "new"})
  void aDroppedDatabaseLeavesItsSuccessorWholeInEitherOrder(String late) {
    rig.send(
        "old",
        row("t", Map.of(), 1, "a", "INT32", 1, "b", "INT32", 1),
        delete("t", "{'match':[]}"));
    rig.send("new", row("t", Map.of(), 1, "a", "INT32", 2));
    rig.kafka.delayed.add(late);
    rig.drain();
    rig.kafka.delayed.clear();
    rig.drain();

    assertThat(rig.query("SELECT a, b, region FROM db_t JOIN iotdb_origins ON id = _origin"))
        .containsExactly("2|null|new");
    assertThat(rig.query("SELECT count(*) FROM iotdb_series")).containsExactly("1");
  }

  @Test
  void aDeleteOfMoreRowsThanOneTransactionTakesIsWhole() {
    rig.send("r1", row("t", Map.of("line", "a"), 0, "v", "INT32", 1));
    rig.drain();
    rig.execute(
        "INSERT INTO db_t (_device, _origin, time, v)"
            + " SELECT _device, _origin, n, v FROM db_t, generate_series(1, 200002) AS numbers(n)");
    rig.send("r1", delete("t", "{'match':[],'columns':['v'],'from':1}"));
    rig.drain();
    assertThat(rig.query("SELECT count(*), count(v) FROM db_t")).containsExactly("200003|1");

    long commits = Long.parseLong(rig.query("SELECT commits FROM iotdb_sink").get(0));
    rig.send("r1", delete("t", "{'match':[],'from':1}"), row("t", Map.of("line", "a"), 5));
    rig.drain();
    assertThat(rig.query("SELECT time FROM db_t ORDER BY 1")).containsExactly("0", "5");
    assertThat(rig.query("SELECT commits FROM iotdb_sink")).containsExactly("" + (commits + 2));
  }

  @Test
  void attributesBelongToTheDeviceAndANullClearsOne() {
    rig.send("r1", withAttributes("a", 1, map("maker", "x", "model", "m")));
    rig.send("r1", withAttributes("b", 1, map("maker", "y")));
    rig.drain();
    rig.send(
        "r1",
        withAttributes("a", 2, map("maker", "z")),
        withAttributes("b", 2, map("maker", null)));
    rig.drain();

    assertThat(
            rig.query(
                "SELECT r.line, time, maker, model FROM db_t r"
                    + " LEFT JOIN db_t_attributes USING (_device) ORDER BY 1, 2"))
        .containsExactly("a|1|z|m", "a|2|z|m", "b|1|null|null", "b|2|null|null");
  }

  @Test
  void theDeviceTopicTakesOverTheAttributesForGood() {
    rig.send("r1", withAttributes("stale", 1, map("maker", "x")));
    rig.drain();
    rig.sendTo("devices", device("a", Map.of("maker", "1", "model", "m")));
    rig.sendTo("devices", device("b", Map.of("maker", "2")));
    rig.drain();
    rig.crash();
    rig.sendTo("devices", device("a", Map.of("maker", "3")));
    String key = Json.text(device("b", Map.of()));
    rig.kafka.append("devices", 0, key, null, null);
    rig.send("r1", withAttributes("a", 1, map("maker", "from the backlog")));
    rig.drain();

    assertThat(rig.query("SELECT line, maker, model FROM db_t_attributes"))
        .containsExactly("a|3|null");
  }

  private void assertRowsOf(Copy copy) {
    List<String> rows = rig.query("SELECT line, unit, time, a, b FROM db_t");
    rows.addAll(rig.query("SELECT device, time, measurement, value_int32 FROM root_sg"));
    assertThat(rows).isNotEmpty().containsExactlyInAnyOrderElementsOf(rowsOf(copy));
  }

  private static Map<String, Object> withAttributes(String line, long time, Map<String, ?> values) {
    return with(row("t", Map.of("line", line), time), "attributes", values);
  }

  /** The regions have times of their own, as IoTDB's partitions do. */
  private static Map<String, Object> change(Random random, int region) {
    long time = 2 * random.nextInt(5) + region;
    String range = random.nextInt(5) == 0 ? "" : ",'from':%d,'to':%d".formatted(time, time + 3);
    Object[] cells = {"a", "INT32", cell(random), "b", "INT32", cell(random)};
    String line = String.valueOf(random.nextInt(3));
    return switch (random.nextInt(12)) {
      case 0 -> treeDelete("{'paths':['%s']%s}".formatted(pick(random, PATTERNS), range));
      case 1 -> delete("t", "{" + pick(random, MATCHES) + range + "}");
      case 2 -> delete("t", "{" + pick(random, MATCHES) + range + ",'columns':['a','unknown']}");
      case 3, 4, 5, 6 -> treeRow("root.sg.d" + line, time, cells);
      default ->
          row("t", map("line", line, "unit", random.nextBoolean() ? "u" : null), time, cells);
    };
  }

  private static Integer cell(Random random) {
    return random.nextInt(3) == 0 ? null : random.nextInt();
  }

  private static String pick(Random random, String[] choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static List<String> rowsOf(Copy copy) {
    List<String> rows = new ArrayList<>();
    for (Device device : copy.devices()) {
      copy.rows(device)
          .forEach(
              (time, cells) -> {
                if (device.table() == null) {
                  cells.forEach(
                      (name, value) ->
                          rows.add(device.path() + "|" + time + "|" + name + "|" + value));
                } else {
                  Map<String, String> tags = device.tags();
                  rows.add(
                      "%s|%s|%d|%s|%s"
                          .formatted(
                              tags.get("line"),
                              tags.get("unit"),
                              time,
                              cells.get("a"),
                              cells.get("b")));
                }
              });
    }
    return rows;
  }
}
