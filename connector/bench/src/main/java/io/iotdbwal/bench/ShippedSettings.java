package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.Checkout;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The settings in {@code config/}, which the benchmark measures. */
final class ShippedSettings {
  static final String STOCK_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";
  static final String STREAMING_CONVERTER = "io.iotdbwal.connect.json.StreamingJsonConverter";

  private static final String OVERRIDE = "producer.override.";

  private ShippedSettings() {}

  /** Types are left out, since the other contestants do not write them. */
  static Map<String, String> connector() {
    Map<String, String> settings = Checkout.configProperties("connector.properties");
    settings.put("record.types", "false");
    return settings;
  }

  static String worker(String key) {
    return Objects.requireNonNull(
        Checkout.configProperties("connect-distributed.properties").get(key), key);
  }

  /** The connector's producer settings, for a producer outside Connect. */
  static Map<String, Object> producer() {
    Map<String, Object> settings = new HashMap<>();
    connector()
        .forEach(
            (key, value) -> {
              if (key.startsWith(OVERRIDE)) {
                settings.put(key.substring(OVERRIDE.length()), value);
              }
            });
    return settings;
  }

  static String shortName(String converter) {
    return converter.substring(converter.lastIndexOf('.') + 1);
  }
}
