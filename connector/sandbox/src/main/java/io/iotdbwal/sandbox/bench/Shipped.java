package io.iotdbwal.sandbox.bench;

import io.iotdbwal.sandbox.Checkout;
import io.iotdbwal.sandbox.Disk;
import io.iotdbwal.sandbox.SandboxException;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** The settings in {@code config/}. The benchmark has none of its own, so it measures these. */
final class Shipped {
  static final String STOCK_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";
  static final String STREAMING_CONVERTER = "io.iotdbwal.connect.json.StreamingJsonConverter";

  private static final String OVERRIDE = "producer.override.";

  private Shipped() {}

  static Map<String, String> connector() {
    return load("connector.properties");
  }

  static String worker(String key) {
    return Objects.requireNonNull(load("connect-distributed.properties").get(key), key);
  }

  static String converter() {
    return connector().getOrDefault("value.converter", worker("value.converter"));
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

  private static Map<String, String> load(String name) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(Disk.read(Checkout.config(name))));
    } catch (IOException e) {
      throw new SandboxException("Cannot read " + name, e);
    }
    Map<String, String> values = new HashMap<>();
    properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
    return values;
  }
}
