package io.iotdbwal.bench;

import static java.util.stream.Collectors.joining;

import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.PostgresServer.Database;
import java.util.List;
import java.util.Map;

/** The SQL sink, with its defaults and the converter that does the least work. */
record OurSink(String label, SinkInput input) implements SinkSetup {
  /** Fills the topic. A region's records share a key, so one partition has them all. */
  static OurSink of(
      String label, Rig rig, ConnectWorker worker, RecordedBacklog backlog, Source format) {
    SinkInput input =
        new SinkInput(rig, backlog, 1, ConnectorSetup.shipped(format).records(backlog));
    input.fill(worker, format, Map.of("record.types", "true"));
    return new OurSink(label, input);
  }

  @Override
  public Map<String, String> config(Database database) {
    return Map.of(
        "connector.class",
        "io.iotdbwal.sink.IoTDBJdbcSinkConnector",
        "topics",
        input.topic,
        "value.converter",
        "org.apache.kafka.connect.converters.ByteArrayConverter",
        "connection.url",
        database.url(),
        "connection.user",
        database.user(),
        "connection.password",
        database.password());
  }

  @Override
  public List<String> preparation() {
    return List.of();
  }

  @Override
  public List<String> rewind() {
    return List.of("DELETE FROM iotdb_offsets");
  }

  @Override
  public String table() {
    Workload workload = input.backlog.workload();
    return workload.table() ? workload.name() + "_" + Workload.TABLE : "root_" + workload.name();
  }

  @Override
  public String rowQuery() {
    Workload workload = input.backlog.workload();
    if (workload.table()) {
      return "SELECT %s, time, %s FROM %s"
          .formatted(Workload.TAG, String.join(", ", workload.columnNames()), table());
    }
    String pivoted =
        workload.columnNames().stream()
            .map(name -> "sum(value_double) FILTER (WHERE measurement = '" + name + "')")
            .collect(joining(", "));
    return "SELECT device, time, %s FROM %s GROUP BY device, time".formatted(pivoted, table());
  }
}
