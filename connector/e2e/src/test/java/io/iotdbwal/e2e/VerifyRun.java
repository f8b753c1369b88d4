package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.JsonText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A finished run of the {@code verify} command. */
record VerifyRun(int exit, String output) {
  /** Gives a connector the connection, and heartbeats that keep the waits short. */
  static Pipeline connect(Scenario s, Pipeline pipeline) {
    return connect(s.node, pipeline);
  }

  /** A connector like that, for a node that is not the shared one. */
  static Pipeline on(Scenario s, String name, IotdbNode node) {
    return connect(node, s.pipeline(name, s.worker, node, "topic.prefix", s.name));
  }

  private static Pipeline connect(IotdbNode node, Pipeline pipeline) {
    pipeline.config.putAll(node.cluster().reader().connectorConfig());
    pipeline.config.put("heartbeat.interval.ms", "500");
    return pipeline;
  }

  static VerifyRun json(Scenario s, Pipeline pipeline, String... flags) {
    return of(start(s, pipeline, concat("--json", flags)));
  }

  static VerifyRun text(Scenario s, Pipeline pipeline, String... flags) {
    return of(start(s, pipeline, flags));
  }

  static JavaProcess start(Scenario s, Pipeline pipeline, String... flags) {
    return s.command(pipeline, "verify", concat("--bootstrap-server=" + s.broker.address(), flags));
  }

  static VerifyRun of(JavaProcess process) {
    return new VerifyRun(process.awaitExit(), process.log());
  }

  JsonNode result() {
    return JsonText.parse(
        output.lines().filter(line -> line.startsWith("{")).findAny().orElseThrow(this::failure));
  }

  Map<String, Long> outcomes() {
    Map<String, Long> cells = new HashMap<>();
    JsonNode outcomes = result().required("outcomes");
    outcomes.fieldNames().forEachRemaining(name -> cells.put(name, outcomes.get(name).asLong()));
    return cells;
  }

  /** Each example as its outcome, time and column. */
  List<String> examples() {
    List<String> all = new ArrayList<>();
    for (JsonNode each : result().required("examples")) {
      all.add(
          "%s %s %s"
              .formatted(
                  each.get("outcome").asText(), each.get("time"), each.get("column").asText()));
    }
    return all;
  }

  VerifyRun exits(int expected) {
    assertThat(exit).as(output).isEqualTo(expected);
    return this;
  }

  private AssertionError failure() {
    return new AssertionError("No result in " + output);
  }

  private static String[] concat(String first, String[] rest) {
    return Stream.concat(Stream.of(first), Stream.of(rest)).toArray(String[]::new);
  }
}
