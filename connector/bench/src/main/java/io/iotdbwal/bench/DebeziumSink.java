package io.iotdbwal.bench;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.PostgresServer.Database;
import java.util.List;
import java.util.Map;

/**
 * Debezium's JDBC sink, tuned for speed. It reads flat records that have only a table's tag, time
 * and fields. The converter is given their schema as a setting, so no record carries one.
 */
record DebeziumSink(SinkInput input) implements SinkSetup {
  private static final int TASKS = 2;
  private static final String BATCH_ROWS = "20000";

  /** The flat format renames a tag that is called {@code device}. */
  private static final String TAG = Workload.TAG + "_";

  /** Fills a topic that has a partition for each task. */
  static DebeziumSink of(Rig rig, ConnectWorker worker, RecordedBacklog backlog) {
    SinkInput input = new SinkInput(rig, backlog, TASKS, backlog.expected().rows());
    input.fill(
        worker,
        ConnectorSetup.Source.ROW,
        Map.of(
            "record.format", "flat",
            "record.encoding", "struct",
            "key.converter", ShippedSettings.STOCK_CONVERTER,
            "key.converter.schemas.enable", "false",
            "value.converter", ShippedSettings.STREAMING_CONVERTER,
            "transforms", "columns",
            "transforms.columns.type", "org.apache.kafka.connect.transforms.ReplaceField$Value",
            "transforms.columns.include", columns(backlog.workload())));
    return new DebeziumSink(input);
  }

  @Override
  public String label() {
    return "Debezium JDBC sink";
  }

  @Override
  public Map<String, String> config(Database database) {
    return Map.ofEntries(
        entry("connector.class", "io.debezium.connector.jdbc.JdbcSinkConnector"),
        entry("tasks.max", String.valueOf(TASKS)),
        entry("topics", input.topic),
        entry("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter"),
        entry("value.converter", ShippedSettings.STOCK_CONVERTER),
        entry("value.converter.schemas.enable", "true"),
        entry("value.converter.schema.content", schema()),
        entry("consumer.override.max.poll.records", BATCH_ROWS),
        entry("connection.url", database.url()),
        entry("connection.username", database.user()),
        entry("connection.password", database.password()),
        entry("collection.name.format", table()),
        entry("insert.mode", "upsert"),
        entry("primary.key.mode", "record_value"),
        entry("primary.key.fields", TAG + ",time"),
        entry("batch.size", BATCH_ROWS),
        entry("dialect.postgres.unnest.insert.enabled", "true"));
  }

  @Override
  public List<String> preparation() {
    return List.of(
        "CREATE TABLE %s (%s TEXT, time BIGINT, %s, PRIMARY KEY (%2$s, time))"
            .formatted(table(), TAG, eachField("%s DOUBLE PRECISION")));
  }

  @Override
  public List<String> rewind() {
    return List.of();
  }

  @Override
  public String table() {
    return Workload.TABLE;
  }

  @Override
  public String rowQuery() {
    return "SELECT " + columns(input.backlog.workload()) + " FROM " + table();
  }

  private static String columns(Workload workload) {
    return TAG + ",time," + String.join(",", workload.columnNames());
  }

  private String schema() {
    return """
    {"type": "struct", "name": "row", "fields": [
      {"field": "%s", "type": "string"}, {"field": "time", "type": "int64"}, %s]}"""
        .formatted(TAG, eachField("{\"field\": \"%s\", \"type\": \"double\", \"optional\": true}"));
  }

  private String eachField(String format) {
    return input.backlog.workload().columnNames().stream()
        .map(format::formatted)
        .collect(joining(", "));
  }
}
