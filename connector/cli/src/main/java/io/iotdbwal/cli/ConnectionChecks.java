package io.iotdbwal.cli;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionException;
import io.iotdbwal.connection.ConnectionSettings;
import io.iotdbwal.connection.RegionPrivilege;
import io.iotdbwal.connection.Server;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks the connection to IoTDB, if one is configured. */
final class ConnectionChecks {
  private static final String TOPIC = "connection";
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  /** What IoTDB said. */
  record Answer(Server server, Catalog catalog) {}

  private ConnectionChecks() {}

  /** Null if there is no answer. Without the node, the cluster's id goes unchecked. */
  static @Nullable Answer run(Findings findings, ConnectorConfig config, @Nullable DataNode node) {
    ConnectionSettings settings;
    try {
      settings = Settings.connection(config);
    } catch (SetupException e) {
      findings.unchecked(TOPIC, e.problem(), e.remedy().orElse("Correct it"));
      return null;
    }
    if (settings == null) {
      return null;
    }
    try (Connection connection =
        Connection.open(settings.withTimeout(PATIENCE), node == null ? null : node.cluster())) {
      Server server = connection.server();
      Catalog catalog = connection.catalog();
      findings.ok(
          TOPIC,
          "IoTDB %s of cluster %s, %s TLS. The user %s may read everything. Databases: %d. Tables: %d"
              .formatted(
                  server.version(),
                  Text.quote(server.clusterId()),
                  settings.trustStore() == null ? "without" : "with",
                  Text.quote(settings.user()),
                  catalog.databases().size(),
                  catalog.tables().size()));
      String unit = node == null ? null : config.timeUnit(node);
      if (unit != null && !unit.equals(server.timeUnit())) {
        findings.fail(
            TOPIC,
            "Records would say that times are in %s, but IoTDB says %s"
                .formatted(unit, server.timeUnit()),
            "Set %s=%s".formatted(Keys.TIMESTAMP_PRECISION, server.timeUnit()));
      }
      if (config.hasRegionOwners()) {
        regionPrivilege(findings, config, catalog, settings.user());
      }
      return new Answer(server, catalog);
    } catch (ConnectionException e) {
      report(findings, config, e);
      return null;
    }
  }

  private static void regionPrivilege(
      Findings findings, ConnectorConfig config, Catalog catalog, String user) {
    try {
      RegionPrivilege.require(catalog, config::publishes, user);
      new ReplicationChecks(findings, config).laterDatabases(catalog);
    } catch (ConnectionException e) {
      report(findings, config, e);
    }
  }

  private static void report(Findings findings, ConnectorConfig config, ConnectionException e) {
    String meanwhile =
        config.hasRegionOwners()
            ? "A region whose owner is not known waits for it"
            : "Streaming goes on without it";
    findings.failOrWarn(
        e.kind() == ConnectionException.Kind.REFUSED,
        TOPIC,
        e.problem(),
        Objects.requireNonNullElse(
            e.remedy(), "Check that IoTDB runs at %s. %s".formatted(Keys.NODE_URLS, meanwhile)));
  }
}
