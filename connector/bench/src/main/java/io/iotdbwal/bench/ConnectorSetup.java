package io.iotdbwal.bench;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.testing.servers.IotdbNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * What a worker runs: a source of records in some format.
 *
 * @param changes settings that differ from those of {@code config/}
 */
record ConnectorSetup(Source source, String label, Map<String, String> changes) {
  enum Source {
    ROW("iotdb-wal row"),
    TABLET("iotdb-wal tablet"),
    MEMORY("rows from memory");

    private final String label;

    Source(String label) {
      this.label = label;
    }
  }

  /** With the settings of {@code config/}. */
  static ConnectorSetup shipped(Source source) {
    return new ConnectorSetup(source, source.label, Map.of());
  }

  /** With structs for a JSON converter, in place of the task's own JSON. */
  ConnectorSetup withConverter(String converter) {
    return changed(
        ShippedSettings.shortName(converter),
        Map.of(
            "record.encoding", "struct",
            "value.converter", converter,
            "value.converter.schemas.enable", "false"));
  }

  ConnectorSetup with(Map.Entry<String, String> change) {
    return changed(change.toString().replace("producer.override.", ""), Map.ofEntries(change));
  }

  private ConnectorSetup changed(String how, Map<String, String> more) {
    Map<String, String> all = new HashMap<>(changes);
    all.putAll(more);
    return new ConnectorSetup(source, label + ", " + how, all);
  }

  /** The connector of {@code config/} on the log alone, with topics that start with its name. */
  Map<String, String> config(String name, Path dataNode) {
    Map<String, String> config = ShippedSettings.connector();
    config.put("name", name);
    config.put("iotdb.datanode.dir", dataNode.toString());
    config.put("topic.prefix", name);
    config.put("gap.topic", "iotdb-gaps");
    config.put("heartbeat.topic", "iotdb-heartbeat");
    config.put("notification.sink.topic.name", "iotdb-notifications");
    config.put("gap.policy", "fail");
    config.put("snapshot.mode", "no_data");
    config.put("record.format", source == Source.TABLET ? "tablet" : "row");
    config.putAll(changes);
    return config;
  }

  Map<String, String> config(String name, RecordedBacklog backlog) {
    Map<String, String> config = config(name, backlog.dataNode());
    if (source == Source.MEMORY) {
      config.put("max.batch.size", String.valueOf(new ConnectorConfig(config).maxBatchSize()));
      config.putAll(MemoryScript.write(backlog, name));
    }
    return config;
  }

  /** For a snapshot of one workload's database. */
  Map<String, String> snapshotConfig(
      String name, IotdbNode node, Workload workload, Topic notifications) {
    Map<String, String> config = config(name, node.dataDir());
    config.put("database.include.list", workload.database());
    config.put("snapshot.mode", "when_needed");
    config.put("notification.sink.topic.name", notifications.name());
    config.put("topic.creation.notifications.include", notifications.name());
    return config;
  }

  long records(RecordedBacklog backlog) {
    long rows = backlog.expected().rows();
    return source == Source.TABLET ? rows / backlog.workload().rowsPerInsert() : rows;
  }
}
