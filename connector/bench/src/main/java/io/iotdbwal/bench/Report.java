package io.iotdbwal.bench;

import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prints figures as they come, and the ratios at the end. */
final class Report {
  /** The ratios that have targets. They are the last lines, in this order. */
  private static final List<String> HEADLINE =
      List.of(
          "row_vs_subscription",
          "row_vs_subscription_full_precision",
          "tablet_vs_subscription",
          "snapshot_vs_subscription",
          "snapshot_10x_rate",
          "sink_vs_debezium_jdbc",
          "row_vs_connect_limit",
          "backlog_10x_rate",
          "decode_vs_iotdb");

  private final PrintStream out;
  private final PrintStream err;
  private final long start = System.nanoTime();
  private final Map<String, Double> ratios = new LinkedHashMap<>();
  private final List<Chart.Bar> bars = new ArrayList<>();

  Report(PrintStream out, PrintStream err) {
    this.out = out;
    this.err = err;
  }

  static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  void progress(String format, Object... args) {
    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
    err.printf("[%3d s] %s%n", seconds, String.format(Locale.ROOT, format, args));
  }

  void line(String format, Object... args) {
    out.println(String.format(Locale.ROOT, format, args));
  }

  /** Prints the median and range of some rates, and returns the median. */
  double rate(String label, String unit, List<Double> rates) {
    double median = median(rates);
    line(
        "  %-44s %,11.0f %s (%,.0f to %,.0f in %d)",
        label,
        median,
        unit,
        rates.stream().min(Double::compare).orElseThrow(),
        rates.stream().max(Double::compare).orElseThrow(),
        rates.size());
    return median;
  }

  void ratio(String name, double value) {
    ratios.put(name, value);
  }

  void bar(Chart.Bar bar) {
    bars.add(bar);
  }

  List<Chart.Bar> bars() {
    return bars;
  }

  void printRatios() {
    ratios.entrySet().stream()
        .sorted(Comparator.comparingInt(ratio -> HEADLINE.indexOf(ratio.getKey())))
        .forEach(ratio -> line("ratio %s %.2f", ratio.getKey(), ratio.getValue()));
  }
}
