package io.iotdbwal.cli;

import io.iotdbwal.connect.IoTDBWalSourceConnector;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.config.Spelling;
import io.iotdbwal.connection.ConnectionSettings;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.SlotSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** Checks a connector's settings more strictly than Connect, which ignores a misspelt key. */
final class Settings {
  static final String NAME = "name";
  static final String CLASS = "connector.class";
  static final String CONNECTOR = IoTDBWalSourceConnector.class.getName();

  private static final String TASKS = "tasks.max";
  private static final Set<String> CONNECT_KEYS =
      Set.of(
          NAME,
          CLASS,
          TASKS,
          "tasks.max.enforce",
          "connector.plugin.version",
          "key.converter",
          "value.converter",
          "header.converter",
          "config.action.reload",
          "transforms",
          "predicates",
          "errors.tolerance",
          "topic.creation.groups",
          "exactly.once.support",
          "transaction.boundary",
          "transaction.boundary.interval.ms",
          "offsets.storage.topic");
  private static final List<String> CONNECT_PREFIXES =
      List.of(
          "key.converter.",
          "value.converter.",
          "header.converter.",
          "transforms.",
          "predicates.",
          "errors.",
          "topic.creation.",
          "producer.override.",
          "consumer.override.",
          "admin.override.",
          "config.providers");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[^}]+:[^}]*}");

  private Settings() {}

  /** Parses settings, or throws with one line for each problem. */
  static ConnectorConfig parse(Map<String, String> settings) {
    Map<String, SetupException> problems = problems(settings);
    if (!problems.isEmpty()) {
      throw new SetupException(
          problems.values().stream().map(Failures::explain).collect(Collectors.joining("\n")));
    }
    return new ConnectorConfig(settings);
  }

  /** The slot's settings, for a command that works on the slot. */
  static SlotSettings requireSlot(Map<String, String> settings, ConnectorConfig config) {
    if (settings.getOrDefault(NAME, "").isEmpty()) {
      throw new SetupException(
          "A slot belongs to a connector's name, and the settings have none",
          "Add name, or give --set name=NAME");
    }
    SlotSettings slot = config.slot();
    if (slot == null) {
      throw new SetupException(
          "With slot.mode=off the connector reads no slot", "Set slot.mode=link");
    }
    return slot;
  }

  /** The connection's settings with their placeholders filled in, or null if there is none. */
  static @Nullable ConnectionSettings connection(ConnectorConfig config) {
    return config.connection() == null
        ? null
        : parse(Credentials.fillIn(config.originalsStrings())).connection();
  }

  /** What is wrong and how to fix it, by key. */
  static Map<String, SetupException> problems(Map<String, String> settings) {
    Map<String, SetupException> problems = unknownKeys(settings);
    Set<String> own = Keys.definition().names();
    settings.forEach(
        (key, value) -> {
          if ((own.contains(key) || key.equals(NAME))
              && !Keys.CREDENTIALS.contains(key)
              && PLACEHOLDER.matcher(value).find()) {
            problems.put(
                key,
                new SetupException(
                    "%s is %s, which only a worker can fill in"
                        .formatted(
                            key, Keys.isShownWhenWrong(key) ? Text.quote(value) : "a placeholder"),
                    "Give the value with --set"));
          }
        });
    if (settings.getOrDefault(Keys.DATANODE_DIR, "").isEmpty()) {
      problems.put(
          Keys.DATANODE_DIR,
          new SetupException(
              Keys.DATANODE_DIR + " is not set",
              "Set it to the folder that holds wal/ and system/"));
    }
    for (ConfigValue value : ConnectorConfig.validate(settings).configValues()) {
      if (!value.errorMessages().isEmpty()) {
        problems.putIfAbsent(value.name(), invalid(value, settings));
      }
    }
    String type = settings.getOrDefault(CLASS, CONNECTOR);
    // Connect also knows a connector by its simple name, with or without "Connector".
    if (!List.of(CONNECTOR, "IoTDBWalSourceConnector", "IoTDBWalSource").contains(type)) {
      problems.put(CLASS, invalid(CLASS, type, "Did you mean " + CONNECTOR + "?"));
    }
    String tasks = settings.getOrDefault(TASKS, "1");
    if (!tasks.matches("\\+?0*[1-9]\\d{0,8}") && !PLACEHOLDER.matcher(tasks).find()) {
      problems.put(TASKS, invalid(TASKS, tasks, "It must be a whole number from 1"));
    }
    return problems;
  }

  /** The keys that neither this release nor, as far as it knows, Connect has. */
  static Map<String, SetupException> unknownKeys(Map<String, String> settings) {
    Map<String, SetupException> unknown = new LinkedHashMap<>();
    Set<String> own = Keys.definition().names();
    for (String key : settings.keySet()) {
      if (!own.contains(key) && !isConnectKey(key)) {
        unknown.put(
            key,
            new SetupException(
                "Unknown key " + Text.quote(key),
                "Did you mean " + nearest(key) + "? If not, remove it"));
      }
    }
    return unknown;
  }

  /** If the value is valid by itself, the message of validation names the conflict. */
  private static SetupException invalid(ConfigValue value, Map<String, String> settings) {
    String text = settings.getOrDefault(value.name(), "");
    if (!settings.containsKey(value.name()) && Keys.CONNECTION.contains(value.name())) {
      return new SetupException(value.name() + " is not set", value.errorMessages().get(0));
    }
    String reason = Keys.problemWith(value.name(), text);
    return invalid(
        value.name(), text, Objects.requireNonNullElse(reason, value.errorMessages().get(0)));
  }

  private static SetupException invalid(String key, String value, String reason) {
    return new SetupException(
        key + (Keys.isShownWhenWrong(key) ? " cannot be " + Text.quote(value) : " is not valid"),
        reason);
  }

  private static boolean isConnectKey(String key) {
    return CONNECT_KEYS.contains(key) || CONNECT_PREFIXES.stream().anyMatch(key::startsWith);
  }

  private static String nearest(String key) {
    Set<String> known = new HashSet<>(Keys.definition().names());
    known.addAll(CONNECT_KEYS);
    List<String> longer = new ArrayList<>(known);
    longer.removeIf(each -> !each.endsWith("." + key));
    if (!longer.isEmpty()) {
      return Spelling.nearest(key, longer);
    }
    // For a misspelt prefix, as in producer.overide.acks, suggest the right one with the same rest.
    for (String prefix : CONNECT_PREFIXES) {
      for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
        if (Spelling.distance(key.substring(0, dot + 1), prefix) <= 2) {
          known.add(prefix + key.substring(dot + 1));
        }
      }
    }
    return Spelling.nearest(key, known);
  }
}
