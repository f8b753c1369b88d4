package io.iotdbwal.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.Http;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.Ports;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** An Apicurio Registry that belongs to one test, with its schemas in memory. */
final class ApicurioRegistry {
  private final int port = Ports.free();
  private final JavaProcess process;

  /** Starts the registry and returns at once. */
  ApicurioRegistry(Scenario s) {
    process = s.servers.sandbox.process("registry");
    s.closeAfter(process::kill);
    process.start(
        List.of("-Xmx256m", "-Dquarkus.http.host=" + Ports.HOST, "-Dquarkus.http.port=" + port),
        Checkout.thirdParty("apicurio", "registry") + "/*",
        "io.quarkus.runner.GeneratedMain");
  }

  String address() {
    return Ports.HOST + ":" + port;
  }

  /** Waits for the registry, and sets the compatibility rule of all artifacts. */
  void requireCompatibility(String level) {
    process.await("to listen", () -> Ports.isListening(port));
    call("POST", "admin/rules", JsonText.print(Map.of("type", "COMPATIBILITY", "config", level)));
  }

  void removeRule() {
    call("DELETE", "admin/rules/COMPATIBILITY", "");
  }

  /** The number of schema versions, over all topics whose names begin so. */
  int versions(String topicPrefix) {
    return get("groups/default/artifacts").findValuesAsText("id").stream()
        .filter(artifact -> artifact.startsWith(topicPrefix))
        .map(artifact -> get("groups/default/artifacts/" + artifact + "/versions"))
        .mapToInt(versions -> versions.required("count").asInt())
        .sum();
  }

  private JsonNode get(String path) {
    return JsonText.parse(call("GET", path, ""));
  }

  private String call(String method, String path, String json) {
    return Http.body(
        Http.send(method, URI.create("http://" + address() + "/apis/registry/v2/" + path), json));
  }
}
