package io.iotdbwal.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.util.HashMap;
import java.util.Map;

/** The connector of {@code config/connector.json}, as a map that a test may change. */
final class ExampleConnector {
  private ExampleConnector() {}

  static Map<String, String> fromJson() {
    JsonNode json = JsonText.parse(SandboxFiles.read(Checkout.config("connector.json")));
    Map<String, String> values = new HashMap<>(Map.of("name", json.path("name").asText()));
    json.path("config").properties().forEach(e -> values.put(e.getKey(), e.getValue().asText()));
    return values;
  }

  /** Adds the settings that a test's own connector does not have. */
  static void fillIn(Map<String, String> config) {
    Map<String, String> shipped = fromJson();
    shipped.remove("name");
    shipped.forEach(config::putIfAbsent);
  }
}
