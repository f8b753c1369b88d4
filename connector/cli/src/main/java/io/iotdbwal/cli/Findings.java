package io.iotdbwal.cli;

import io.iotdbwal.node.SetupException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What {@code doctor} or {@code status} found. Each finding but "ok" comes with a remedy. */
final class Findings {
  private static final String LINE = "%-9s  %-11s  %s%n";

  private final List<Finding> all = new ArrayList<>();

  enum Level {
    OK,
    UNCHECKED,
    WARN,
    FAIL
  }

  record Finding(Level level, String topic, String text, String remedy) {}

  void ok(String topic, String text) {
    all.add(new Finding(Level.OK, topic, text, ""));
  }

  void unchecked(String topic, String why, String remedy) {
    all.add(new Finding(Level.UNCHECKED, topic, why, remedy));
  }

  void warn(String topic, String text, String remedy) {
    all.add(new Finding(Level.WARN, topic, text, remedy));
  }

  /** For what would stop the connector or lose data. */
  void fail(String topic, String text, String remedy) {
    all.add(new Finding(Level.FAIL, topic, text, remedy));
  }

  void failOrWarn(boolean fails, String topic, String text, String remedy) {
    all.add(new Finding(fails ? Level.FAIL : Level.WARN, topic, text, remedy));
  }

  /** For a failure that may come with its own remedy. */
  void fail(String topic, Exception failure, String defaultRemedy) {
    SetupException setup = Failures.asSetupProblem(failure);
    fail(topic, setup.problem(), setup.remedy().orElse(defaultRemedy));
  }

  List<Finding> all() {
    return List.copyOf(all);
  }

  boolean failed() {
    return count(Level.FAIL) > 0;
  }

  void print(PrintWriter out) {
    for (Finding finding : all) {
      Level level = finding.level();
      boolean loud = level == Level.WARN || level == Level.FAIL;
      String label = loud ? level.name() : level.name().toLowerCase(Locale.ROOT);
      out.printf(LINE, label, finding.topic(), finding.text());
      if (level != Level.OK) {
        out.printf(LINE, "", "", "-> " + finding.remedy());
      }
    }
    out.printf(
        "%nFailures: %s. Warnings: %s. Unchecked: %s.%n",
        count(Level.FAIL), count(Level.WARN), count(Level.UNCHECKED));
  }

  private long count(Level level) {
    return all.stream().filter(finding -> finding.level() == level).count();
  }
}
