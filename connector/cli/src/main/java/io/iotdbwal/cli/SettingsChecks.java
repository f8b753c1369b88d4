package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.config.RiskySettings;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The doctor's checks of the connector's own settings. */
final class SettingsChecks {
  private static final String TOPIC = "settings";

  private final Findings findings;
  private final Set<String> dropped = new HashSet<>();

  SettingsChecks(Findings findings) {
    this.findings = findings;
  }

  /** Returns the valid settings, for the other checks. Null if a required one is not among them. */
  @Nullable ConnectorConfig run(ConfigOptions options) throws IOException {
    Map<String, String> settings = options.require();
    dropped.addAll(settings.keySet());
    Map<String, SetupException> problems = Settings.problems(settings);
    problems.values().forEach(each -> findings.fail(TOPIC, each, "Correct it"));
    if (problems.isEmpty()) {
      findings.ok(TOPIC, "Every key is known and valid, and errors.tolerance is not all");
    }
    forConnect(settings);
    if (options.misreadByStandalone()) {
      findings.warn(
          TOPIC,
          "A standalone worker reads properties as ISO-8859-1, and would misread this file",
          "Use connector.json, or save it with no byte order mark and with \\uXXXX escapes");
    }
    if (Keys.CONNECTION.stream().anyMatch(problems::containsKey)) {
      findings.unchecked("connection", "Its settings are not valid", "Correct them");
      Keys.CONNECTION.forEach(settings::remove);
      problems = Settings.problems(settings);
    }
    // A setting that falls back to its default can clash with one that was fine before.
    while (!problems.isEmpty() && settings.keySet().removeAll(problems.keySet())) {
      problems = Settings.problems(settings);
    }
    dropped.removeAll(settings.keySet());
    if (!problems.isEmpty()) {
      return null;
    }
    ConnectorConfig config = new ConnectorConfig(settings);
    relativePaths(config);
    return config;
  }

  /** Whether a key was set, but the valid settings have its default instead. */
  boolean hasDropped(String key) {
    return dropped.contains(key);
  }

  private void forConnect(Map<String, String> settings) {
    if (settings.getOrDefault(Settings.NAME, "").isEmpty()) {
      findings.warn(
          TOPIC,
          "There is no name, so the connector's own slot cannot be checked, and pin will not start",
          "Add name, or give --set name=NAME");
    }
    if (!settings.containsKey(Settings.CLASS)) {
      findings.warn(
          TOPIC,
          "There is no connector.class, which Connect needs",
          "Add connector.class=" + Settings.CONNECTOR);
    }
    for (RiskySettings.Risk risk : RiskySettings.in(settings)) {
      if (risk.certain()) {
        findings.fail(TOPIC, risk.problem(), risk.remedy());
      } else {
        findings.warn(TOPIC, risk.problem(), risk.remedy());
      }
    }
  }

  private void relativePaths(ConnectorConfig config) {
    List<String> paths = new ArrayList<>(List.of(config.getString(Keys.DATANODE_DIR)));
    paths.addAll(config.getList(Keys.WAL_DIRS));
    paths.addAll(config.getList(Keys.DATA_DIRS));
    paths.add(Objects.requireNonNullElse(config.getString(Keys.SYSTEM_DIR), ""));
    paths.addAll(config.getList(Keys.SLOT_DIR));
    paths.add(Objects.requireNonNullElse(config.getString(Keys.TRUSTSTORE), ""));
    for (String path : paths) {
      if (!path.isEmpty() && !Path.of(path).isAbsolute()) {
        findings.warn(
            TOPIC,
            Text.quote(path) + " is relative, and the worker has a working directory of its own",
            "Write " + Text.quote(Path.of(path).toAbsolutePath().normalize()));
      }
    }
  }
}
