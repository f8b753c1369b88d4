package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.testing.servers.ConnectWorker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** A recipe's connectors on one worker, and the workload that they carry. */
final class RecipeRun {
  final Scenario scenario;
  final ConnectWorker worker;
  final RecipeData data;

  private final List<String> connectors = new ArrayList<>();

  /** The worker must have been started. */
  RecipeRun(Scenario scenario, ConnectWorker worker) {
    this.scenario = scenario;
    this.worker = worker;
    data = new RecipeData(scenario);
    worker.awaitReady();
  }

  /** Starts the connector of {@code config/}, with a page's settings on top. */
  Pipeline startSource(Map<String, String> settings) {
    Pipeline source = scenario.pipeline(scenario.name, worker, scenario.node);
    ExampleConnector.fillIn(source.config);
    source.config.putAll(settings);
    connectors.add(source.connector);
    return source.start();
  }

  /** Starts a sink, whose consumer group is then this test's own. */
  void startSink(Map<String, String> settings) {
    String name = scenario.name + "-" + settings.remove("name");
    worker.rest().put(name, settings);
    worker.rest().awaitRunning(name);
    connectors.add(name);
  }

  void awaitSelect(String after, Callable<Map<Cell, String>> copy) {
    awaitCells(after, data.select(), copy);
  }

  /** Waits until the copy has exactly these cells. A failed connector ends the wait. */
  void awaitCells(String after, Map<Cell, String> cells, Callable<Map<Cell, String>> copy) {
    assertThat(cells).isNotEmpty();
    await("the copy after " + after)
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(
            () -> {
              requireHealthy();
              new Difference(copy.call(), cells).assertEmpty();
            });
    scenario.report("cells after " + after, cells.size());
  }

  void requireHealthy() {
    connectors.forEach(worker::requireHealthy);
  }
}
