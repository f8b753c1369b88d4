package io.iotdbwal.testing.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A worker's REST API. Requests that meet a rebalance are sent again. */
public final class ConnectRest {
  private static final int NOT_FOUND = 404;
  private static final int REBALANCING = 409;

  private final URI url;

  ConnectRest(URI url) {
    this.url = url;
  }

  public URI url() {
    return url;
  }

  /** The worker's Kafka version. */
  public String version() {
    return call("GET", "/", "").path("version").asText();
  }

  /** Creates a connector, or replaces its configuration. */
  public void put(String connector, Map<String, String> config) {
    call("PUT", path(connector, "/config"), JsonText.print(config));
  }

  public void delete(String connector) {
    call("DELETE", path(connector, ""), "");
  }

  /** Pauses a connector, and waits until its tasks are no longer polled. */
  public void pause(String connector) {
    call("PUT", path(connector, "/pause"), "");
    Wait.until(
        connector + " to pause",
        () -> status(connector).findValuesAsText("state").stream().allMatch("PAUSED"::equals));
  }

  public void resume(String connector) {
    call("PUT", path(connector, "/resume"), "");
  }

  /** Stops a connector, and waits until it and its tasks are gone from the worker. */
  public void stop(String connector) {
    call("PUT", path(connector, "/stop"), "");
    Wait.until(
        connector + " to stop",
        () -> {
          JsonNode status = status(connector);
          return status.at("/connector/state").asText().equals("STOPPED")
              && status.path("tasks").isEmpty();
        });
  }

  /** Restarts whatever has failed, of the connector and its tasks. */
  public void restartFailed(String connector) {
    call("POST", path(connector, "/restart?includeTasks=true&onlyFailed=true"), "");
  }

  /** The connector's status; a missing node while it has none. */
  public JsonNode status(String connector) {
    HttpResponse<String> response = send("GET", path(connector, "/status"), "");
    return JsonText.parse(response.statusCode() == NOT_FOUND ? "" : Http.body(response));
  }

  /** The stored offsets, by the value of each source partition's one key. */
  public Map<String, JsonNode> offsets(String connector) {
    Map<String, JsonNode> offsets = new HashMap<>();
    for (JsonNode stored : call("GET", path(connector, "/offsets"), "").path("offsets")) {
      offsets.put(stored.at("/partition/wal").asText(), stored.path("offset"));
    }
    return offsets;
  }

  /** The stack traces of whatever has failed, of the connector and its tasks. */
  public List<String> failures(String connector) {
    return failures(status(connector));
  }

  /** Waits until the connector and its tasks run, and fails at once if one of them has failed. */
  public void awaitRunning(String connector) {
    Wait.until(
        connector + " to run",
        () -> {
          JsonNode status = status(connector);
          List<String> failures = failures(status);
          if (!failures.isEmpty()) {
            throw new SandboxException(connector + " failed: " + failures.get(0));
          }
          return !status.path("tasks").isEmpty()
              && status.findValuesAsText("state").stream().allMatch("RUNNING"::equals);
        });
  }

  /** Sends any other request. */
  public JsonNode call(String method, String path, String json) {
    return JsonText.parse(Http.body(send(method, path, json)));
  }

  boolean isHealthy() {
    return Http.send("GET", url.resolve("/health"), "").statusCode() == 200;
  }

  private HttpResponse<String> send(String method, String path, String json) {
    long start = System.nanoTime();
    while (true) {
      HttpResponse<String> response = Http.send(method, url.resolve(path), json);
      boolean rebalancing =
          response.statusCode() == REBALANCING
              || (response.statusCode() == 500 && response.body().contains("rebalanc"));
      if (!rebalancing || System.nanoTime() - start > Wait.TIMEOUT.toNanos()) {
        return response;
      }
      Wait.pause(Duration.ofMillis(100));
    }
  }

  private static List<String> failures(JsonNode status) {
    List<String> traces = new ArrayList<>();
    for (JsonNode part : status.findParents("state")) {
      if (part.path("state").asText().equals("FAILED")) {
        traces.add(part.path("trace").asText());
      }
    }
    return traces;
  }

  private static String path(String connector, String rest) {
    return "/connectors/" + URLEncoder.encode(connector, UTF_8).replace("+", "%20") + rest;
  }
}
