package io.iotdbwal.connect.config;

import static io.iotdbwal.connect.config.ConnectorConfig.raw;

import io.iotdbwal.connection.Address;
import io.iotdbwal.connection.ConnectionSettings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** How the keys of the connection to IoTDB go together. */
final class ConnectionKeys {
  private ConnectionKeys() {}

  /** Whether some settings, which need not be valid, ask for a connection. */
  static boolean connects(Map<String, String> settings) {
    return !raw(settings, Keys.NODE_URLS, "").replace(",", "").isBlank();
  }

  /** What is refused, by key. No key that is named here has a value, so no password is shown. */
  static Map<String, String> conflicts(Map<String, String> settings) {
    Map<String, String> problems = new LinkedHashMap<>();
    if (!connects(settings)) {
      return problems;
    }
    for (String key : List.of(Keys.USER, Keys.PASSWORD)) {
      if (raw(settings, key, "").isEmpty()) {
        problems.put(key, "It needs a value, since " + Keys.NODE_URLS + " is set");
      }
    }
    if (raw(settings, Keys.TRUSTSTORE, "").isEmpty()
        && !raw(settings, Keys.TRUSTSTORE_PASSWORD, "").isEmpty()) {
      problems.put(
          Keys.TRUSTSTORE,
          "It needs a value, since %s is set. Without it the connection would not use TLS"
              .formatted(Keys.TRUSTSTORE_PASSWORD));
    }
    return problems;
  }

  /** Reads valid settings. Null if they ask for no connection. */
  static @Nullable ConnectionSettings read(AbstractConfig config) {
    List<Address> nodes =
        Stream.ofNullable(config.getList(Keys.NODE_URLS))
            .flatMap(List::stream)
            .filter(address -> !address.isEmpty())
            .map(Address::parse)
            .toList();
    if (nodes.isEmpty()) {
      return null;
    }
    String file = config.getString(Keys.TRUSTSTORE);
    Password secret = config.getPassword(Keys.TRUSTSTORE_PASSWORD);
    return new ConnectionSettings(
        nodes,
        config.getString(Keys.USER),
        config.getPassword(Keys.PASSWORD).value(),
        file == null || file.isEmpty()
            ? null
            : new ConnectionSettings.TrustStore(
                Path.of(file), secret == null || secret.value().isEmpty() ? null : secret.value()));
  }
}
