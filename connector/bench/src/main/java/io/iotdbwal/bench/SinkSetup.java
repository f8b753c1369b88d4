package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.PostgresServer.Database;
import java.util.List;
import java.util.Map;

/** A sink connector, the topic that it reads, and the table that it fills. */
interface SinkSetup {
  String label();

  SinkInput input();

  Map<String, String> config(Database database);

  /** The statements that an empty database needs before the connector starts. */
  List<String> preparation();

  /** The statements after which a connector with a new name writes all rows again. */
  List<String> rewind();

  String table();

  /** A query for each row's device, its time, and then its values in the workload's order. */
  String rowQuery();
}
