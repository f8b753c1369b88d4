package io.iotdbwal.sink;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The last record of each Kafka partition that the copy has, in {@code iotdb_offsets}. */
final class Offsets {
  /**
   * A partition's last record.
   *
   * @param offset -1 if there is none
   * @param timestamp tells the record from that of a re-created topic, unless it is null
   * @param hasMarkers whether the partition has offsets without records, as transactions leave
   */
  record Last(long offset, @Nullable Long timestamp, boolean hasMarkers) {
    static final Last NONE = new Last(-1, null, false);
  }

  private final Database database;
  private final Map<TopicPartition, Last> stored = new HashMap<>();

  Offsets(Database database) throws SQLException {
    this.database = database;
    database
        .query(
            "SELECT topic, kafka_partition, last_offset, last_timestamp, has_markers FROM "
                + database.table("iotdb_offsets"),
            row ->
                Map.entry(
                    new TopicPartition(row.getString(1), row.getInt(2)),
                    new Last(row.getLong(3), (Long) row.getObject(4), row.getBoolean(5))))
        .forEach(each -> stored.put(each.getKey(), each.getValue()));
  }

  Last of(TopicPartition partition) {
    return stored.getOrDefault(partition, Last.NONE);
  }

  Map<TopicPartition, Last> all() {
    return Map.copyOf(stored);
  }

  boolean anyHasMarkers() {
    return stored.values().stream().anyMatch(Last::hasMarkers);
  }

  void store(Map<TopicPartition, Last> offsets) throws SQLException {
    BulkInsert insert = new BulkInsert(offsets.size());
    int row = 0;
    for (Map.Entry<TopicPartition, Last> each : offsets.entrySet()) {
      insert.set(row, "topic", SqlType.STRING, each.getKey().topic());
      insert.set(row, "kafka_partition", SqlType.INT32, each.getKey().partition());
      insert.set(row, "last_offset", SqlType.INT64, each.getValue().offset());
      insert.set(row, "last_timestamp", SqlType.INT64, each.getValue().timestamp());
      insert.set(row++, "has_markers", SqlType.BOOLEAN, each.getValue().hasMarkers());
    }
    insert.execute(
        database,
        "iotdb_offsets",
        "(topic, kafka_partition) DO UPDATE SET last_offset = excluded.last_offset,"
            + " last_timestamp = excluded.last_timestamp, has_markers = excluded.has_markers");
    stored.putAll(offsets);
  }
}
