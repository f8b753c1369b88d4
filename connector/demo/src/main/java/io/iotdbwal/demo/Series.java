package io.iotdbwal.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.client.apply.Change;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Copy;
import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Insert;
import io.iotdbwal.client.apply.TagOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** One series as a consumer has it, built from the records alone, and where its rows came from. */
final class Series {
  static final String PATH = Tour.TREE_DATABASE + ".fan";
  static final String MEASUREMENT = "vibration";

  private static final Device DEVICE = Device.ofPath(Tour.TREE_DATABASE, PATH);

  private final ChangeParser parser = new ChangeParser();
  private final Copy copy = Copy.forRegionKeys(TagOrder.UNKNOWN);
  private final Set<Long> fromLog = new HashSet<>();
  private final List<ConsumerRecord<String, String>> repairSample = new ArrayList<>();
  private long repairedRows;

  void apply(ConsumerRecord<String, String> record) {
    Change change = parser.parse(record.value().getBytes(UTF_8));
    copy.apply(change);
    boolean repair = "repair".equals(change.source().snapshot());
    if (change instanceof Delete delete) {
      Checks.require(repair, "a delete came that nobody made: " + record.value());
      String database = Tour.TREE_DATABASE + ".**";
      Checks.require(
          delete.alternatives().stream().allMatch(each -> database.equals(each.path())),
          "a clear is not of the whole database: " + record.value());
      repairSample.add(record);
    } else if (change instanceof Insert insert && insert.device(0).equals(DEVICE)) {
      long time = insert.time(0);
      if (!repair) {
        Checks.require(fromLog.add(time), "a record came twice: " + record.value());
      } else if (!fromLog.contains(time) && repairedRows++ == 0) {
        repairSample.add(record);
      }
    }
  }

  Map<Long, Object> values() {
    Map<Long, Object> values = new HashMap<>();
    copy.rows(DEVICE).forEach((time, row) -> values.put(time, row.get(MEASUREMENT)));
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
}
