package io.iotdbwal.deployment;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.sandbox.Checkout;
import io.iotdbwal.sandbox.Disk;
import io.iotdbwal.sandbox.Json;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** The files of {@code config/}, as maps that a test may change. */
final class Shipped {
  private Shipped() {}

  static Map<String, String> properties(String name) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(Disk.read(Checkout.config(name))));
    Map<String, String> values = new HashMap<>();
    properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
    return values;
  }

  static Map<String, String> connectorJson() {
    JsonNode json = Json.parse(Disk.read(Checkout.config("connector.json")));
    Map<String, String> values = new HashMap<>(Map.of("name", json.path("name").asText()));
    json.path("config").properties().forEach(e -> values.put(e.getKey(), e.getValue().asText()));
    return values;
  }
}
