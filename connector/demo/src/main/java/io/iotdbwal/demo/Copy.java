package io.iotdbwal.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.JsonText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** One series as a consumer has it, built from the records alone. */
final class Copy {
  static final String DEVICE = Tour.TREE_DATABASE + ".fan";
  static final String SERIES = "vibration";

  private final NavigableMap<Long, Double> values = new TreeMap<>();
  private final Set<Long> fromLog = new HashSet<>();
  private final List<ConsumerRecord<String, String>> repairSample = new ArrayList<>();
  private long repairedRows;

  void apply(ConsumerRecord<String, String> record) {
    JsonNode change = JsonText.parse(record.value());
    boolean repair = change.at("/source/snapshot").asText().equals("repair");
    if (change.path("op").asText().equals("delete")) {
      Checks.require(repair, "a delete came that nobody made: " + record.value());
      change.path("delete").forEach(this::clear);
      repairSample.add(record);
    } else if (change.path("device").asText().equals(DEVICE)) {
      long time = change.path("time").asLong();
      values.put(time, change.path("values").path(SERIES).asDouble());
      if (!repair) {
        Checks.require(fromLog.add(time), "a record came twice: " + record.value());
      } else if (!fromLog.contains(time) && repairedRows++ == 0) {
        repairSample.add(record);
      }
    }
  }

  Map<Long, Double> values() {
    return values;
  }

  /** The times of the rows that came from the WAL. */
  Set<Long> fromLog() {
    return fromLog;
  }

  /** The rows that only a repair has brought. */
  long repairedRows() {
    return repairedRows;
  }

  /** A repair's deletes, and the first row that it has brought back. */
  List<ConsumerRecord<String, String>> repairSample() {
    return repairSample;
  }

  /** The database has one region, so a clear covers all of it. */
  private void clear(JsonNode delete) {
    Checks.requireFields(delete, "{\"paths\": [\"" + Tour.TREE_DATABASE + ".**\"]}");
    long from = delete.path("from").asLong(Long.MIN_VALUE);
    long to = delete.path("to").asLong(Long.MAX_VALUE);
    values.subMap(from, true, to, true).clear();
  }
}
