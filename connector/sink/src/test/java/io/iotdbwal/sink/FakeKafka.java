package io.iotdbwal.sink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Topics of one partition, and a worker's consumer of them that resets to the earliest offset. */
final class FakeKafka implements SinkTaskContext {
  record Stored(
      String topic, long offset, long timestamp, String key, byte[] value, String floats) {}

  private static final class Log {
    final NavigableMap<Long, Stored> records = new TreeMap<>();
    long start;
    long end;
  }

  private final Map<String, Log> logs = new LinkedHashMap<>();
  private final Map<String, Long> positions = new HashMap<>();
  private final Set<TopicPartition> paused = new HashSet<>();
  final Set<String> delayed = new HashSet<>();
  int maxPollRecords = 500;

  void append(String topic, long timestamp, String key, byte[] value, String floats) {
    Log log = logs.computeIfAbsent(topic, name -> new Log());
    log.records.put(log.end, new Stored(topic, log.end++, timestamp, key, value, floats));
  }

  /** Leaves offsets without records, as transactions and compaction do. */
  void skipOffsets(String topic, int count) {
    logs.computeIfAbsent(topic, name -> new Log()).end += count;
  }

  /** What retention does to all that a topic has now. */
  void expire(String topic) {
    logs.get(topic).records.clear();
    logs.get(topic).start = logs.get(topic).end;
  }

  void recreate(String topic) {
    logs.put(topic, new Log());
  }

  /** A new consumer, whose group has committed the end of each topic. */
  void reconnect() {
    paused.clear();
    logs.forEach((topic, log) -> positions.put(topic, log.end));
  }

  List<Stored> poll() {
    List<Stored> polled = new ArrayList<>();
    logs.forEach(
        (topic, log) -> {
          if (paused.contains(new TopicPartition(topic, 0)) || delayed.contains(topic)) {
            return;
          }
          long position = positions.getOrDefault(topic, 0L);
          position = position < log.start || position > log.end ? log.start : position;
          for (Stored record :
              log.records.tailMap(position).values().stream().limit(maxPollRecords).toList()) {
            polled.add(record);
            position = record.offset() + 1;
          }
          positions.put(topic, position);
        });
    return polled;
  }

  @Override
  public Set<TopicPartition> assignment() {
    Set<TopicPartition> all = new HashSet<>();
    logs.keySet().forEach(topic -> all.add(new TopicPartition(topic, 0)));
    return all;
  }

  @Override
  public void offset(TopicPartition partition, long offset) {
    positions.put(partition.topic(), offset);
  }

  @Override
  public void offset(Map<TopicPartition, Long> offsets) {
    offsets.forEach(this::offset);
  }

  @Override
  public void pause(TopicPartition... partitions) {
    paused.addAll(List.of(partitions));
  }

  @Override
  public void resume(TopicPartition... partitions) {
    List.of(partitions).forEach(paused::remove);
  }

  @Override
  public Map<String, String> configs() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void timeout(long millis) {}

  @Override
  public void requestCommit() {}
}
