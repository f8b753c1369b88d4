package io.iotdbwal.connect;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.task.SlotLease;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionException;
import io.iotdbwal.connection.ConnectionSettings;
import io.iotdbwal.connection.RegionPrivilege;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigTransformer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tries the connection during validation. Only a refusal is an error: a connector must be able to
 * start, and to drain its slot, while IoTDB is down.
 *
 * <p>A standalone worker validates at each start, and exits on an error. So a refusal is only a
 * warning for a connector that starts again, since its log would otherwise be lost.
 */
final class ConnectionTrial {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionTrial.class);

  /** For all addresses together, so that Connect's own time-out is never reached. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private ConnectionTrial() {}

  /** Adds what IoTDB refuses to the result of validating these settings. */
  static void run(Map<String, String> settings, Config result) {
    if (result.configValues().stream().anyMatch(value -> !value.errorMessages().isEmpty())) {
      return;
    }
    ConnectorConfig config = new ConnectorConfig(settings);
    ConnectionSettings connection = config.connection();
    if (connection == null) {
      return;
    }
    for (String key : Keys.CREDENTIALS) {
      if (config.originals().get(key) instanceof String value
          && ConfigTransformer.DEFAULT_PATTERN.matcher(value).find()) {
        refuse(
            config,
            result,
            key,
            "The worker has not filled in the placeholder in %s. Check its config.providers, and that the provider has this entry"
                .formatted(key));
        return;
      }
    }
    String cluster = clusterOfFolder(config);
    ConnectionSettings.TrustStore trustStore = connection.trustStore();
    if (cluster == null && trustStore != null && Files.notExists(trustStore.file())) {
      return; // Any worker may be asked, also one that will not run the connector.
    }
    Duration share = PATIENCE.dividedBy(connection.nodes().size());
    try (Connection opened = Connection.open(connection.withTimeout(share), cluster)) {
      if (config.hasRegionOwners()) {
        RegionPrivilege.require(opened.catalog(), config::publishes, connection.user());
      }
    } catch (ConnectionException e) {
      if (e.kind() == ConnectionException.Kind.REFUSED) {
        refuse(config, result, keyOf(e.setting()), e.getMessage());
      } else {
        LOG.warn("The settings of the connection to IoTDB are unchecked. {}", e.getMessage());
      }
    }
  }

  /** Null if this worker cannot see the folder. */
  private static @Nullable String clusterOfFolder(ConnectorConfig config) {
    try {
      return config.dataNode(Disk.LOCAL).cluster();
    } catch (IOException | SetupException e) {
      return null;
    }
  }

  private static String keyOf(ConnectionException.Setting setting) {
    return switch (setting) {
      case NODES -> Keys.NODE_URLS;
      case USER -> Keys.USER;
      case PASSWORD -> Keys.PASSWORD;
      case TRUST_STORE -> Keys.TRUSTSTORE;
    };
  }

  private static boolean startsAgain(ConnectorConfig config) {
    try {
      return SlotLease.isDormant(config, config.dataNode(Disk.LOCAL), Platform.SYSTEM);
    } catch (IOException | SetupException e) {
      return false;
    }
  }

  private static void refuse(ConnectorConfig config, Config result, String key, String message) {
    if (startsAgain(config)) {
      LOG.warn("The connector has run before, so it may start without its connection. {}", message);
      return;
    }
    result.configValues().stream()
        .filter(value -> value.name().equals(key))
        .forEach(value -> value.addErrorMessage(message));
  }
}
