package io.iotdbwal.testing.servers;

import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One scrape of Prometheus's text format. */
public record Metrics(List<Sample> samples) {
  private static final Pattern SAMPLE = Pattern.compile("([\\w:]+)(?:\\{(.*)})? (\\S+)");
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:[^\"\\\\]|\\\\.)*+)\"");

  /** One series, with the {@code line} that it was read from. */
  public record Sample(String name, Map<String, String> labels, double value, String line) {}

  /** The series of one connector. */
  public Metrics of(String connector) {
    return where("connector", connector);
  }

  public Metrics where(String label, String value) {
    return new Metrics(samples.stream().filter(s -> value.equals(s.labels().get(label))).toList());
  }

  /** The sum of a gauge's series. It is empty, not zero, if there are none. */
  public OptionalLong sum(String name) {
    return samples.stream()
        .filter(sample -> sample.name().equals(name))
        .mapToLong(sample -> (long) sample.value())
        .reduce(Long::sum);
  }

  static Metrics scrape(URI url) {
    return parse(Http.body(Http.send("GET", url, "")));
  }

  static String agentOption(int port) {
    return "-javaagent:%s=%s:%d:%s"
        .formatted(Checkout.jmxAgent(), Ports.HOST, port, Checkout.config("jmx-exporter.yaml"));
  }

  static Metrics parse(String text) {
    return new Metrics(
        text.lines().map(SAMPLE::matcher).filter(Matcher::matches).map(Metrics::sample).toList());
  }

  private static Sample sample(Matcher line) {
    Map<String, String> labels = new HashMap<>();
    if (line.group(2) != null) {
      for (Matcher label = LABEL.matcher(line.group(2)); label.find(); ) {
        labels.put(label.group(1), label.group(2).translateEscapes());
      }
    }
    double value = Double.parseDouble(line.group(3).replace("Inf", "Infinity"));
    return new Sample(line.group(1), labels, value, line.group());
  }
}
