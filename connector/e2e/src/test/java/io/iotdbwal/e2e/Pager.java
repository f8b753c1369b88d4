package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.Metrics;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Has {@code promtool} evaluate the shipped alerts over real scrapes. Each scrape stands for four
 * minutes, which is longer than a repaired gap pages, and shorter than a restart is tolerated.
 */
final class Pager {
  private static final int MINUTES = 4;

  private final Path file;

  /** The values of each scrape, by series. */
  private final List<Map<String, String>> scrapes = new ArrayList<>();

  Pager(Path folder) {
    file = folder.resolve("alerts-test.json");
  }

  /** Adds a scrape, and checks that exactly these alerts then fire. */
  void expect(Metrics scrape, String... alerts) throws IOException, InterruptedException {
    scrapes.add(
        scrape.samples().stream()
            .collect(
                Collectors.toMap(
                    sample -> sample.line().substring(0, sample.line().lastIndexOf(' ')),
                    sample -> Long.toString((long) sample.value()))));
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    root.putArray("rule_files").add(Checkout.config("prometheus-alerts.yaml").toString());
    ObjectNode test = root.putArray("tests").addObject().put("interval", "1m");
    ArrayNode input = test.putArray("input_series");
    scrapes.stream()
        .flatMap(each -> each.keySet().stream())
        .distinct()
        .forEach(series -> input.addObject().put("series", series).put("values", values(series)));
    ObjectNode check = test.putArray("promql_expr_test").addObject();
    // The slot's early warning extrapolates over time, which these scrapes do not keep.
    check.put(
        "expr",
        "group by (alertname) (ALERTS{alertstate='firing', alertname!='IoTDBWalSlotFilling'})");
    check.put("eval_time", MINUTES * scrapes.size() - 1 + "m");
    ArrayNode expected = check.putArray("exp_samples");
    for (String alert : alerts) {
      expected.addObject().put("labels", "{alertname='" + alert + "'}").put("value", 1);
    }
    Files.writeString(file, root.toString());
    Process promtool =
        new ProcessBuilder("promtool", "test", "rules", file.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(promtool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(promtool.waitFor()).as(output).isZero();
  }

  private String values(String series) {
    return scrapes.stream()
        .map(scrape -> (scrape.getOrDefault(series, "stale") + " ").repeat(MINUTES))
        .collect(Collectors.joining())
        .strip();
  }
}
