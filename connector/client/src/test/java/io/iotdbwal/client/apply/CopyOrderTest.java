package io.iotdbwal.client.apply;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** In any order that Kafka allows, and with repeats, a copy ends as the log's order gives. */
class CopyOrderTest {
  private static final TagOrder TAGS = (database, table) -> Samples.TAGS;

  private record Key(Device device, long time) {}

  static LongStream seeds() {
    return LongStream.range(0, 30);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void partitionsMayInterleaveAndRestartsMayRepeat(long seed) {
    Random random = new Random(seed);
    Samples samples = new Samples(random);
    List<Change> log = new ArrayList<>();
    for (int entry = 0; entry < 400; entry++) {
      String source = Records.source("r1", entry);
      log.add(random.nextInt(6) == 0 ? samples.delete(source) : samples.insert(source));
    }
    List<Change> sent = new ArrayList<>(log.subList(0, 300));
    sent.addAll(log.subList(random.nextInt(300), log.size()));

    Map<Key, Map<String, Object>> expected = byTryingEveryRow(log);

    assertThat(expected).isNotEmpty();
    assertThat(consume(Copy.forRegionKeys(TAGS), sent, change -> "region", random))
        .isEqualTo(expected);
    assertThat(consume(Copy.forDeviceKeys(TAGS), sent, CopyOrderTest::deviceKey, random))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anOldOwnersRepeatsMayArriveAmongTheNewOwnersChanges(long seed) {
    Random random = new Random(seed);
    Samples samples = new Samples(random);
    List<Change> log = new ArrayList<>();
    for (int entry = 0; entry < 400; entry++) {
      String source = entry < 200 ? Records.source(1, 5, entry) : Records.source(2, 6, entry - 200);
      log.add(random.nextInt(6) == 0 ? samples.delete(source) : samples.insert(source));
    }
    List<Change> sent = new ArrayList<>(log);
    int repeatedFrom = random.nextInt(200);
    sent.addAll(300 + random.nextInt(100), log.subList(repeatedFrom, 200));

    Map<Key, Map<String, Object>> expected = byTryingEveryRow(log);

    assertThat(expected).isNotEmpty();
    assertThat(consume(Copy.forDeviceKeys(TAGS), sent, CopyOrderTest::deviceKey, random))
        .isEqualTo(expected);
    assertThat(consume(Copy.forRegionKeys(TAGS), sent, change -> "region", random))
        .isEqualTo(expected);
  }

  private static Object deviceKey(Change change) {
    return change instanceof Insert insert ? Math.floorMod(insert.device(0).hashCode(), 3) : 3;
  }

  private static Map<Key, Map<String, Object>> consume(
      Copy copy, List<Change> sent, Function<Change, Object> partitioner, Random random) {
    Map<Object, Queue<Change>> byKey = new LinkedHashMap<>();
    sent.forEach(c -> byKey.computeIfAbsent(partitioner.apply(c), k -> new ArrayDeque<>()).add(c));
    List<Queue<Change>> partitions = new ArrayList<>(byKey.values());
    while (!partitions.isEmpty()) {
      Queue<Change> partition = partitions.get(random.nextInt(partitions.size()));
      for (int fetch = random.nextInt(60); fetch >= 0 && !partition.isEmpty(); fetch--) {
        copy.apply(partition.remove());
      }
      partitions.removeIf(Queue::isEmpty);
    }
    Map<Key, Map<String, Object>> rows = new HashMap<>();
    for (Device device : copy.devices()) {
      copy.rows(device).forEach((time, row) -> rows.put(new Key(device, time), row));
    }
    return rows;
  }

  private static Map<Key, Map<String, Object>> byTryingEveryRow(List<Change> log) {
    Map<Key, Map<String, Object>> rows = new HashMap<>();
    for (Change change : log) {
      if (change instanceof Insert insert) {
        Map<String, Object> row =
            rows.computeIfAbsent(new Key(insert.device(0), insert.time(0)), key -> new HashMap<>());
        for (int field = 0; field < insert.fields().size(); field++) {
          if (insert.value(0, field) != null) {
            row.put(insert.fields().get(field), insert.value(0, field));
          }
        }
        continue;
      }
      Deletion deletion = ((Delete) change).alternatives().get(0);
      for (Key key : List.copyOf(rows.keySet())) {
        if (deletion.matches(key.device(), Samples.TAGS)
            && key.time() >= deletion.from()
            && key.time() <= deletion.to()) {
          rows.get(key).keySet().removeIf(field -> deletion.covers(key.device(), field));
          rows.keySet().removeIf(each -> each.equals(key) && deletion.wholeRows());
        }
      }
    }
    rows.entrySet()
        .removeIf(row -> row.getValue().isEmpty() && row.getKey().device().path() != null);
    return rows;
  }
}
