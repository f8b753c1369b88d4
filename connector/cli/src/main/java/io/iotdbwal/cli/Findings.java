package io.iotdbwal.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What the doctor found. Whatever is not in order comes with the way to mend it. */
final class Findings {
  private static final String LINE = "%-9s  %-11s  %s%n";

  private final List<Finding> all = new ArrayList<>();

  private enum Level {
    OK,
    UNCHECKED,
    WARN,
    FAIL
  }

  private record Finding(Level level, String topic, String text, String mend) {}

  void ok(String topic, String text) {
    all.add(new Finding(Level.OK, topic, text, ""));
  }

  void unchecked(String topic, String why, String mend) {
    all.add(new Finding(Level.UNCHECKED, topic, why, mend));
  }

  void warn(String topic, String text, String mend) {
    all.add(new Finding(Level.WARN, topic, text, mend));
  }

  /** For what would stop the connector or lose data. */
  void fail(String topic, String text, String mend) {
    all.add(new Finding(Level.FAIL, topic, text, mend));
  }

  /** For the connector's own refusals, which go on from the cause to the way out. */
  void failAsTold(String topic, String message, String otherwise) {
    // Full stops inside quotes belong to the user's text.
    boolean quoted = false;
    for (int i = 0; i < message.length(); i++) {
      if (message.charAt(i) == '\\') {
        i++;
      } else if (message.charAt(i) == '"') {
        quoted = !quoted;
      } else if (!quoted && message.startsWith(". ", i)) {
        fail(topic, message.substring(0, i), message.substring(i + 2));
        return;
      }
    }
    fail(topic, message, otherwise);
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
        out.printf(LINE, "", "", "-> " + finding.mend());
      }
    }
    out.printf(
        "%nFailures: %s. Warnings: %s. Unchecked: %s. Kafka and the worker are never checked.%n",
        count(Level.FAIL), count(Level.WARN), count(Level.UNCHECKED));
  }

  private long count(Level level) {
    return all.stream().filter(finding -> finding.level() == level).count();
  }
}
