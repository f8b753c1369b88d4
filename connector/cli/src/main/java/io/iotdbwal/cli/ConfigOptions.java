package io.iotdbwal.cli;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give a command the connector's settings. */
final class ConfigOptions {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The connector's settings, as a properties file or as Connect's REST JSON.")
  private @Nullable Path file;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "One setting, which wins over the file's. May be repeated.")
  private List<String> pairs = new ArrayList<>();

  private boolean misreadByStandalone;

  /** The settings, for a command that needs at least one. */
  Map<String, String> require() throws IOException {
    if (file == null && pairs.isEmpty()) {
      throw new SetupException("Name the connector's settings with --config FILE");
    }
    return read();
  }

  Map<String, String> read() throws IOException {
    Map<String, String> settings = new LinkedHashMap<>();
    if (file != null) {
      ConfigFile read = ConfigFile.read(file);
      settings.putAll(read.settings());
      misreadByStandalone = read.misreadByStandalone();
    }
    Map<String, String> given = new HashMap<>();
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        throw new SetupException("--set takes KEY=VALUE, not " + Text.quote(pair));
      }
      String key = SettingsText.strip(pair.substring(0, equals));
      String value = SettingsText.strip(pair.substring(equals + 1));
      Credentials.refuseOnCommandLine(key, value);
      String earlier = given.put(key, value);
      if (earlier != null && !earlier.equals(value)) {
        throw new SetupException(
            "--set gives " + Text.quote(key) + " two different values", "Remove one");
      }
      settings.put(key, value);
    }
    return settings;
  }

  /** These options again, for a command that is printed to be pasted. */
  String forShell() {
    StringJoiner words = new StringJoiner(" ");
    if (file != null) {
      words.add("--config").add(Owners.shellWord(file));
    }
    pairs.forEach(pair -> words.add("--set").add(Owners.shellWord(pair)));
    return words.toString();
  }

  boolean hasFile() {
    return file != null;
  }

  /** Whether a standalone worker would find other settings in the file that was read. */
  boolean misreadByStandalone() {
    return misreadByStandalone;
  }
}
